"""The site, put together."""

import hashlib
import json
import shutil
from itertools import chain
from pathlib import Path

from tablegen.basics.errors import InputError
from tablegen.basics.files import PathLike, make_folder, opened_input, write_file
from tablegen.basics.inputs import Number, whole_number
from tablegen.publish.folder import staged
from tablegen.publish.site import one_rate, pages, shelves, two_rates
from tablegen.publish.standard import save_items

# The data grow as the cube of the first and the fourth power of the second.
MOST_VERDICTS = 300
MOST_VALUES = 60


def write_site(
    folder: PathLike, verdicts: Number = 100, values: Number = 30, booklet: PathLike | None = None
) -> Path:
    """Write the look-up site, and return the path of its first page.

    Parameters
    ----------
    folder : path
        Files of an earlier build are replaced. No other file is changed.
    verdicts : int
        The most runs a side for verdicts, and for the intervals of one rate.
    values : int
        The most runs a side for p-values and max S. They never reach further than `verdicts`.
    booklet : path, optional
        A PDF to offer beside the tables.
    """
    most = whole_number(verdicts, "verdicts", least=1, most=MOST_VERDICTS)
    most_values = min(most, whole_number(values, "values", least=1, most=MOST_VALUES))
    if booklet is not None and not Path(booklet).expanduser().is_file():
        raise InputError(f"There is no booklet at {booklet}. Run make pdf, or leave it out.")

    offers = two_rates.offers(most, most_values)
    with staged(folder, "site", ["index.html"]) as stage:
        # The digest goes into each address, so that no cache mixes the pieces of two builds.
        digest = hashlib.sha256()
        for name, content in chain(two_rates.pieces(offers), one_rate.pieces(most)):
            # A script, because a page opened from a file may not fetch JSON.
            script = f'piece("{name}",{json.dumps(content, separators=(",", ":"))});\n'
            digest.update(script.encode())
            path = stage / "data" / f"{name}.js"
            make_folder(path.parent)
            write_file(path, script)
        for path in sorted(pages.STATIC.iterdir()):
            digest.update(path.read_bytes())
            shutil.copyfile(path, stage / path.name)

        library = shelves.shelves(most)
        save_items(stage / "tables", [item for shelf in library for item in shelf.items])
        if booklet is not None:
            with opened_input(booklet) as stream:
                write_file(stage / "tables" / "booklet.pdf", stream)
        version = digest.hexdigest()[:10]
        for name, page in pages.pages(offers, most, library, booklet is not None, version):
            write_file(stage / name, page)
        # Without it, GitHub Pages runs the folder through Jekyll.
        write_file(stage / ".nojekyll", "")
    return Path(folder) / "index.html"

"""The site, put together."""

import hashlib
import shutil
from itertools import chain
from pathlib import Path

from tablegen.basics.errors import InputError
from tablegen.basics.files import PathLike, opened_input, write_file
from tablegen.basics.inputs import Number, whole_number
from tablegen.publish.folder import staged
from tablegen.publish.site import one_rate, pages, shelves, two_rates
from tablegen.publish.site.runtime import write_runtime
from tablegen.publish.site.store import write_store
from tablegen.publish.site.wheel import WHEEL, wheel
from tablegen.publish.standard import save_items

# The data grow as the cube of the first and the fourth power of the second.
MOST_VERDICTS = 300
MOST_VALUES = 60


def write_site(
    folder: PathLike,
    verdicts: Number = 100,
    values: Number = 30,
    booklet: PathLike | None = None,
    *,
    runtime: bool = True,
) -> Path:
    """Write the look-up site, and return the path of its first page.

    Parameters
    ----------
    folder : path
        Files of an earlier build are replaced. No other file is changed.
    verdicts : int
        The most runs a side for stored verdicts, and for the intervals of one rate.
    values : int
        The most runs a side for stored p-values and max S. They reach no further than `verdicts`.
    booklet : path, optional
        A PDF to offer beside the tables.
    runtime : bool
        Add Python for the browser, to compute what is not stored. It is fetched once, by npm and
        pip. If that fails, a warning is logged and the site is built without it.

    Returns
    -------
    pathlib.Path
        Its index.html.

    Raises
    ------
    InputError
        If a size is past its limit, or the site would replace a file that it did not write.

    Examples
    --------
    >>> write_site("public", verdicts=50).name  # doctest: +SKIP
    'index.html'
    """
    most = whole_number(verdicts, "verdicts", least=1, most=MOST_VERDICTS)
    most_values = min(most, whole_number(values, "values", least=1, most=MOST_VALUES))
    if booklet is not None and not Path(booklet).expanduser().is_file():
        raise InputError(f"There is no booklet at {booklet}. Run make pdf, or leave it out.")

    offers = two_rates.offers(most, most_values)
    with staged(folder, "site", ["index.html"]) as stage:
        write_file(stage / WHEEL, [package := wheel()])
        for path in pages.STATIC.iterdir():
            shutil.copyfile(path, stage / path.name)
        library = shelves.shelves(most)
        items = [item for shelf in library for item in shelf.items]
        save_items(stage / "tables", items)
        if booklet is not None:
            with opened_input(booklet) as stream:
                write_file(stage / "tables" / "booklet.pdf", stream)

        files = dict(shelves.stored_files(stage / "tables", items))
        pieces = chain(
            two_rates.pieces(offers),
            one_rate.pieces(most),
            (("files", key, text) for key, text in enumerate(files.values())),
        )
        site = pages.Site(
            offers=offers,
            shelves=library,
            first_keys=write_store(stage / "data", pieces),
            file_keys={name: key for key, name in enumerate(files)},
            runtime=write_runtime(stage) if runtime else None,
            booklet=booklet is not None,
            # It goes into each address, so that no cache mixes the files of two builds.
            version=hashlib.sha256(package + b"%d %d" % (most, most_values)).hexdigest()[:10],
        )
        for name, page in pages.pages(site):
            write_file(stage / name, page)
        # Without it, GitHub Pages runs the folder through Jekyll.
        write_file(stage / ".nojekyll", "")
    return Path(folder) / "index.html"

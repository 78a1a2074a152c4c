"""Stored pieces, packed into few files that are each small enough for a first answer."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from tablegen.basics.files import make_folder, write_file

# A series, a key that rises within it, and content for JSON. A series comes all in a row.
Piece = tuple[str, int, Any]

# Compressed; as text it is a third more. A first answer loads three bundles and the words.
MOST_BYTES = 28_000


def write_store(folder: Path, pieces: Iterable[Piece]) -> dict[str, list[int]]:
    """Write the bundles, and give the first key of each, by series."""
    first_keys: dict[str, list[int]] = {}
    for series, members in groupby(pieces, itemgetter(0)):
        for first, packed in _bundles(members):
            first_keys.setdefault(series, []).append(first)
            name = f"{series}-{first}"
            # A script, because a page opened from a file may not fetch data.
            script = f'bundle("{name}","{b64encode(packed).decode()}");\n'
            write_file(make_folder(folder) / f"{name}.js", script)
    return first_keys


def _bundles(pieces: Iterable[Piece]) -> Iterator[tuple[int, bytes]]:
    """The first key of each bundle, and its pieces as a compressed JSON object."""
    first, packer, body, bundle = None, zlib.compressobj(), b"", b""
    for _, key, content in pieces:
        entry = f'"{key}":{json.dumps(content, separators=(",", ":"))}'.encode()
        if first is not None:
            body += packer.compress(b"," + entry)
            if len(grown := body + _ending(packer)) <= MOST_BYTES:
                bundle = grown
                continue
            yield first, bundle
        first, packer = key, zlib.compressobj()
        body = packer.compress(b"{" + entry)
        bundle = body + _ending(packer)
    if first is not None:
        yield first, bundle


def _ending(packer: Any) -> bytes:
    closing = packer.copy()
    return closing.compress(b"}") + closing.flush()

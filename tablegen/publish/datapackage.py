"""A Frictionless Data Package that describes a folder's CSV files."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def describe_folder(folder: Path, files: Iterable[tuple[str, str, dict[str, Any]]]) -> str:
    """The text of datapackage.json, for files given as (path, title, the result's schema)."""
    resources = []
    for path, title, schema in files:
        with open(folder / path, "rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        resources.append(
            {
                "name": Path(path).stem,
                "path": path,
                "title": title,
                "profile": "tabular-data-resource",
                "format": "csv",
                "mediatype": "text/csv",
                "encoding": "utf-8",
                "bytes": (folder / path).stat().st_size,
                "hash": f"sha256:{digest}",
                "schema": schema,
            }
        )
    package = {
        "name": "significance-tables",
        "title": "Significance tables, computed by tablegen",
        "profile": "tabular-data-package",
        "resources": resources,
    }
    return json.dumps(package, indent=1, ensure_ascii=False) + "\n"

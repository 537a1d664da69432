"""The change file: a line for each item that is new, changed or deleted."""

import json
import os
from pathlib import Path
from typing import BinaryIO

from crawlpolicy.store.catalog import Catalog, CatalogEntry
from crawlpolicy.store.packing import from_json, to_json


def append_changes(catalog: Catalog, path: Path) -> None:
    """Tell of all that the catalog has gained or lost since a change file was last written."""
    name = str(path.resolve())
    with path.open("a+b", buffering=0) as file:
        with catalog.database.transaction():
            catalog.lock()
            _recover(catalog, file, name)
        batches = catalog.unlogged()
        while True:
            # Under the job's lock, so that two workers never tell of the same change.
            with catalog.database.transaction():
                catalog.lock()
                entries = next(batches, None)
                if entries is None:
                    return
                _write(file, b"".join(map(_line, entries)))
                versions = {
                    each.url: each.version if each.fingerprint else None for each in entries
                }
                catalog.log(versions, to_json([name, _size(file)]))


def _recover(catalog: Catalog, file: BinaryIO, name: str) -> None:
    """Account for the lines that a killed run wrote and the state never heard of."""
    earlier, size = from_json(catalog.change_file() or '["", 0]')
    if earlier == name and size < _size(file):
        file.seek(size)
        tail = file.read()
        # Whole lines may have been read by now, or be another job's, so only a torn one goes.
        whole = tail[: tail.rfind(b"\n") + 1]
        file.truncate(size + len(whole))
        catalog.log(_told(catalog, whole.splitlines()), to_json([name, _size(file)]))
    else:
        catalog.log({}, to_json([name, _size(file)]))


def _told(catalog: Catalog, lines: list[bytes]) -> dict[str, int | None]:
    """What these lines have said of each URL. A version that is no longer current is 0."""
    last = {}
    for line in lines:
        try:
            change = json.loads(line)
            last[change["url"]] = change
        except (ValueError, KeyError, TypeError):
            continue
    versions = {url: None if last[url]["change"] == "deleted" else 0 for url in last}
    for entry in catalog.entries_of(last):
        if entry.fingerprint and json.loads(_line(entry))["item"] == last[entry.url].get("item"):
            versions[entry.url] = entry.version
    return versions


def _line(entry: CatalogEntry) -> bytes:
    change = "deleted" if not entry.fingerprint else "new" if entry.logged is None else "changed"
    line: dict[str, object] = {
        "change": change,
        "url": entry.url,
        "round": entry.round,
        "fingerprint": entry.fingerprint,
    }
    if entry.fingerprint:
        line["item"] = entry.fields()
    return json.dumps(line).encode() + b"\n"


def _write(file: BinaryIO, data: bytes) -> None:
    size = _size(file)
    try:
        while data:
            data = data[file.write(data) :]
        os.fsync(file.fileno())
    except OSError:
        file.truncate(size)
        raise


def _size(file: BinaryIO) -> int:
    return file.seek(0, os.SEEK_END)

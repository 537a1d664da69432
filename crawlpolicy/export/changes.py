"""The change file: what is new, changed or deleted, as JSON Lines or as CSV.

Each batch of lines is put into the state before it is written, and taken out again afterwards.
So after a kill, the next run finds which of them the file lacks.
"""

import codecs
import csv
import io
import json
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from crawlpolicy.export import TABLE_EXPORTERS
from crawlpolicy.export.csv import cell
from crawlpolicy.policy.changes import UNCOMPARED, WISHES, has_value, previous_values
from crawlpolicy.store import jobs
from crawlpolicy.store.catalog import CatalogEntry
from crawlpolicy.store.packing import pack, unpack
from crawlpolicy.store.tables import Tables

_COLUMNS = ("round", "change", "key", "url", "field", "old", "new")

Change = dict[str, Any]


class ChangeFile:
    """Tells of all that the catalog has gained or lost since a change file was last written."""

    def __init__(self, path: Path, watch: Collection[str] = ()) -> None:
        self._path, self._watch = path, watch
        self._is_csv = path.suffix.lower() == ".csv"

    def check(self) -> None:
        """Raise ValueError if adding to the file would spoil it."""
        if (ending := self._path.suffix.lower()[1:]) in (*TABLE_EXPORTERS, "xls", "ods", "xml"):
            raise ValueError(f"cannot be written as {ending}; name a .jsonl or .csv file")
        if self._is_csv and self._path.is_file():
            with self._path.open(encoding="utf-8-sig", errors="replace") as file:
                header = file.readline(200).strip().replace('"', "")
            # A kill may have cut it short.
            if not ",".join(_COLUMNS).startswith(header):
                raise ValueError("has other columns than a change file; name a new file")

    def append(self, tables: Tables) -> None:
        database, last = tables.database, ""
        with self._path.open("a+b", buffering=0) as file:
            while True:
                # Under the job's lock, so that two workers never tell of the same change.
                with database.transaction():
                    database.lock(tables.job)
                    if outbox := jobs.outbox_of(database, tables.job):
                        self._write(file, *unpack(outbox))
                    entries = tables.catalog.unlogged(after=last)
                    tables.catalog.mark_logged([entry.key for entry in entries])
                    outbox = pack([_size(file), list(map(_change, entries))]) if entries else None
                    jobs.put_outbox(database, tables.job, outbox)
                    if not entries:
                        self._write(file, _size(file), [])
                        return
                last = entries[-1].key

    def _write(self, file: BinaryIO, start: int, changes: list[Change]) -> None:
        """Write those lines that the file does not have after *start*."""
        lines = [line for change in changes for line in self._lines(change)]
        file.seek(start)
        tail = file.read()
        missing = [line for line in lines if line not in tail]
        if missing:
            _cut_torn_line(file, tail, missing[0])
        if self._is_csv and not _size(file):
            missing.insert(0, codecs.BOM_UTF8 + _row(*_COLUMNS))
        _write_whole(file, b"".join(missing))

    def _lines(self, change: Change) -> Iterator[bytes]:
        if not self._is_csv:
            yield json.dumps(change).encode() + b"\n"
            return
        start = [change[name] for name in _COLUMNS[:4]]
        for name, old, new in self._differences(change) or [(None, None, None)]:
            yield _row(*start, name, old, new)

    def _differences(self, change: Change) -> list[tuple[str | None, Any, Any]]:
        item = change.get("item", {})
        previous = change.get("previous")
        if previous is None:
            names = (name for name in item if name != "url" and name not in UNCOMPARED)
            previous = dict.fromkeys(name for name in names if has_value(item[name]))
        is_new = change["change"] == "new"
        return [
            (name, old, item.get(name))
            for name, old in previous.items()
            if not self._watch or name in self._watch or (name in WISHES and not is_new)
        ]


def _change(entry: CatalogEntry) -> Change:
    kind = "deleted" if not entry.fingerprint else "new" if entry.logged is None else "changed"
    item = entry.fields()
    change: Change = {
        "change": kind,
        "url": item.get("url", entry.url),
        "key": entry.key,
        "round": entry.round,
        "fingerprint": entry.fingerprint,
    }
    if entry.fingerprint:
        change["item"] = item
    if kind == "changed":
        values = entry.values()
        change["previous"] = (
            previous_values(unpack(entry.previous), values) if entry.previous else {}
        )
    return change


def _row(*values: object) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(map(cell, values))
    return text.getvalue().encode(errors="replace")


def _cut_torn_line(file: BinaryIO, tail: bytes, due: bytes) -> None:
    """Whole lines may have been read by now, or be another job's, so only a torn one goes."""
    size = _size(file)
    # A cell may hold line ends, so the torn line can begin after any of the last few.
    for start in range(max(0, len(tail) - len(due)), len(tail)):
        if (start == 0 or tail[start - 1] == ord("\n")) and due.startswith(tail[start:]):
            file.truncate(size - len(tail) + start)
            return
    if size:
        file.seek(size - 1)
        if file.read(1) != b"\n":
            file.write(b"\n")


def _write_whole(file: BinaryIO, data: bytes) -> None:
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

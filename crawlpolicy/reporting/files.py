"""The ledger as a file."""

import csv
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from crawlpolicy.reporting.spreadsheet import cell
from crawlpolicy.store.reading import JobReader, LedgerEntry


def write_report(reader: JobReader, path: Path) -> None:
    """Write the format that the name ends in. After an OSError, an older file is still whole."""
    write = WRITERS[path.suffix.lower().removeprefix(".")]
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        write(reader, file)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if all goes well."""
    if path.exists() and not path.is_file():
        # A pipe or a device must stay what it is.
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}.part")
    try:
        yield draft
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _csv(reader: JobReader, file: TextIO) -> None:
    rows = csv.writer(file)
    rows.writerow(LedgerEntry._fields)
    rows.writerows(map(cell, entry) for entry in reader.ledger())


def _json_lines(reader: JobReader, file: TextIO) -> None:
    file.writelines(json.dumps(entry._asdict()) + "\n" for entry in reader.ledger())


def _html(reader: JobReader, file: TextIO) -> None:
    from crawlpolicy.reporting.html import render

    file.writelines(render(reader))


WRITERS = {"csv": _csv, "jsonl": _json_lines, "html": _html}

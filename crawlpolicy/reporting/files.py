"""The ledger as a file."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from crawlpolicy.export.csv import cell
from crawlpolicy.export.output import Output
from crawlpolicy.store.reader import JobReader, LedgerEntry


def write_report(reader: JobReader, path: Path) -> None:
    """Write the format that the name ends in. After an OSError, an older file is still whole."""
    write_ledger(reader, Output(path, path.suffix.lower().removeprefix(".")))


def write_ledger(reader: JobReader, output: Output, *, running: bool = False) -> None:
    if output.format == "html":
        from crawlpolicy.reporting.html import render

        pieces = render(reader, running=running)
    else:
        pieces = _ROWS[output.format](reader.ledger())
    with output.open() as file:
        file.writelines(piece.encode(errors="replace") for piece in pieces)


class _Echo:
    """Makes a CSV writer return each line."""

    def write(self, line: str) -> str:
        return line


def _csv(entries: Iterable[LedgerEntry]) -> Iterator[str]:
    line = csv.writer(_Echo()).writerow
    yield line(LedgerEntry._fields)
    for entry in entries:
        yield line(map(cell, entry))


def _json_lines(entries: Iterable[LedgerEntry]) -> Iterator[str]:
    return (json.dumps(entry._asdict()) + "\n" for entry in entries)


_ROWS: dict[str, Callable[[Iterable[LedgerEntry]], Iterator[str]]] = {
    "csv": _csv,
    "jsonl": _json_lines,
}
FORMATS = (*_ROWS, "html")

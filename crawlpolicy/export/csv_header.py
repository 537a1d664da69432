"""The header of a CSV file that is added to, which a person may have saved from a spreadsheet."""

import codecs
import csv
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from crawlpolicy.job import ArgumentError

_SAMPLE = 64 * 1024
# A title or notes may stand above the header.
_LINES = 20
_DELIMITERS = ",;\t|"
_LINE_END = re.compile(r"\r\n?|\n")


class Header(NamedTuple):
    """How further rows must be written to fit a file."""

    #: The field for each of its columns.
    fields: list[str]
    #: The fields that it has no column for.
    lacking: list[str]
    delimiter: str
    line_end: str
    is_last_line_open: bool


def read_header(
    path: Path, encoding: str, labels: Mapping[str, str], delimiter: str | None = None
) -> Header | None:
    """*labels* has the column name of each field. None for a file with only empty lines."""
    with path.open("rb") as file:
        head = file.read(_SAMPLE)
        file.seek(max(0, file.seek(0, os.SEEK_END) - 4))
        tail = file.read()
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(head).removeprefix("\ufeff")
    except UnicodeError:
        raise ArgumentError(
            f"{path} is not in {encoding}; save it so, or name its encoding in FEED_EXPORT_ENCODING"
        ) from None
    if not text.strip():
        return None
    known = {_key(label): name for name, label in labels.items()}
    readings = (
        (next(csv.reader([line], delimiter=each, skipinitialspace=True)), each)
        for line in _LINE_END.split(text)[:_LINES]
        for each in (delimiter or "") + _DELIMITERS
    )
    cells, delimiter = max(readings, key=lambda row: len(known.keys() & map(_key, row[0])))
    if known.keys().isdisjoint(map(_key, cells)):
        raise ArgumentError(
            f"{path} has no header with a column such as {next(iter(labels.values()))}; "
            "use -O to write it anew, or name another file"
        )
    exact = {label: name for name, label in labels.items()}
    # A site's column URL beside our url is a field of its own.
    known = {key: name for key, name in known.items() if labels[name] not in cells}
    fields = [exact.get(cell) or known.get(_key(cell), _name(cell)) for cell in cells]
    line_end = [*_LINE_END.findall(text), "\r\n"][0]
    # In UTF-16 and UTF-32, zeros follow the line end.
    is_open = not tail.rstrip(b"\0").endswith((b"\n", b"\r"))
    lacking = [name for name in labels if name not in fields]
    return Header(fields, lacking, delimiter, line_end, is_open)


def _name(label: str) -> str:
    return label.strip().removeprefix("'")


def _key(label: str) -> str:
    return re.sub(r"[\s_-]+", " ", _name(label)).casefold()

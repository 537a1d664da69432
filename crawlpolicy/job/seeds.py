"""Seed files, streamed: plain lists and spreadsheets' exports."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from crawlpolicy.job.documents import unreadable
from crawlpolicy.job.errors import ArgumentError, quoted, redacted
from crawlpolicy.job.layout import detect_layout
from crawlpolicy.job.urls import absolute_url, without_credentials

_SAMPLED_ROWS = 200
_LINES_IN_A_CELL = 200
_BLANK_OR_COMMENT = re.compile(r"""[\s,;"]*$|\s*(?:"?#|```)""")
_OPENS_CELL = re.compile(r'(?:^|[,;\t]) *"(?:[^"]|"")*+$')
_CLOSES_CELL = re.compile(r'(?:[^"]|"")*+" *(?:[,;\t]|$)')


class SeedLine(NamedTuple):
    text: str
    """What the file says, without any password."""
    url: str | None
    """None if the line holds no URL."""
    number: int


class SeedSummary(NamedTuple):
    digest: str
    first_url: str
    """First in sorted order, so that like the digest it ignores the order of the lines."""


def read_seeds(path: str | os.PathLike[str]) -> Iterator[SeedLine]:
    """Yield the file's seeds and its bad lines, but no title, header, comment or blank row."""
    path = Path(path)
    try:
        with path.open(encoding="utf-8-sig") as file:
            rows = _rows(file)
            sample = list(islice(rows, _SAMPLED_ROWS))
            layout = detect_layout([row for _, row in sample], path.suffix.lower())
            for number, row in chain(sample[layout.first_row :], rows):
                for text in layout.entries(row):
                    url = absolute_url(text)
                    if url is None or ("@" in url and url != without_credentials(url)):
                        text = redacted(text)
                    yield SeedLine(text, url, number)
    except (OSError, UnicodeError) as error:
        raise ArgumentError(f"seeds_file: {unreadable(path, error)}") from None


def summarise_seeds(path: Path) -> SeedSummary:
    if path.is_fifo() or path.is_char_device():
        raise ArgumentError(f"seeds_file: {quoted(path)} must be a file, as it is read twice")
    # A sum, so that sorting the file does not make it another job.
    total = 0
    first = ""
    for line in read_seeds(path):
        if line.url:
            url = without_credentials(line.url)
            total += int.from_bytes(hashlib.blake2b(url.encode(), digest_size=16).digest())
            first = min(first or url, url)
    if not first:
        raise ArgumentError(
            f"seeds_file: {quoted(path)} holds no URL; "
            "expected one URL a line, or a CSV with a column of URLs"
        )
    return SeedSummary(f"{total % 2**128:032x}", first)


def _rows(file: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Number the rows that say something.

    A quoted cell may span lines. `csv.reader` would let one stray quote swallow the rest of the
    file, so lines are joined only if the quote is seen to close.
    """
    lines = enumerate(file, 1)
    ahead: deque[tuple[int, str]] = deque()
    while entry := ahead.popleft() if ahead else next(lines, None):
        number, row = entry
        if '"' in row and not row.startswith("#"):
            while row.count('"') % 2 and _OPENS_CELL.search(row):
                ahead.extend(islice(lines, _LINES_IN_A_CELL - len(ahead)))
                if not (length := _rest_of_cell(ahead)):
                    break
                row += "".join(ahead.popleft()[1] for _ in range(length))
        if not _BLANK_OR_COMMENT.match(row):
            yield number, row.rstrip("\n")


def _rest_of_cell(lines: Iterable[tuple[int, str]]) -> int:
    """How many lines it takes to close an open quote, or 0 if they do not close it."""
    for length, (_, line) in enumerate(lines, 1):
        if '"' in line.replace('""', ""):
            return length if _CLOSES_CELL.match(line) else 0
    return 0

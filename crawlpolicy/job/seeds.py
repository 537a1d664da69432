"""Seed files, streamed: plain lists, spreadsheets' exports and workbooks."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from crawlpolicy.document.urls import origin_of, without_credentials, without_route
from crawlpolicy.job import workbooks
from crawlpolicy.job.documents import read_lines, unreadable
from crawlpolicy.job.errors import ArgumentError, quoted, redacted
from crawlpolicy.job.layout import Layout, PlainList, detect_layout
from crawlpolicy.job.urls import absolute_url, are_normal

#: Rows of text, each with the number of its first line.
Rows = list[tuple[int, str]]

_SAMPLED_ROWS = 200
_ROWS_AT_ONCE = 1000
_LINES_IN_A_CELL = 200
_BLANK_OR_COMMENT = re.compile(r"""[\s,;"]*$|\s*(?:"?#|```)""")
_JSON_LIST = re.compile(r"""\s*\[\s*["'{]""")
_OPENS_CELL = re.compile(r'(?:^|[,;\t]) *"(?:[^"]|"")*+$')
_CLOSES_CELL = re.compile(r'(?:[^"]|"")*+" *(?:[,;\t]|$)')


class SeedLine(NamedTuple):
    """One entry of a seed file."""

    text: str
    """What the file says, without any password."""
    url: str | None
    """None if the line holds no URL."""
    number: int
    input: dict[str, str | None] | None = None
    """The other cells of its row, if they were asked for."""


class SeedSummary(NamedTuple):
    """What a job needs to know of its seeds without holding them."""

    digest: str
    first_url: str
    """First in sorted order, so that like the digest it ignores the order of the lines."""
    roots: frozenset[str]
    """The root URL of each origin, with the credentials that its seeds have."""


def read_seeds(path: str | os.PathLike[str], *, with_input: bool = False) -> Iterator[SeedLine]:
    """Yield the file's seeds and its bad lines, but no title, header, comment or blank row."""
    for layout, rows in _batches(Path(path)):
        if _are_urls(layout, rows):
            yield from (SeedLine(row, row, number) for number, row in rows)
        else:
            yield from _lines(layout, rows, with_input=with_input)


def summarise_seeds(path: Path) -> SeedSummary:
    if path.is_fifo() or path.is_char_device():
        raise ArgumentError(f"seeds_file: {quoted(path)} must be a file, as it is read twice")
    # A sum, so that sorting the file does not make it another job.
    total = 0
    firsts: list[str] = []
    roots: set[str] = set()
    for layout, rows in _batches(path):
        if _are_urls(layout, rows):
            urls = public = [row for _, row in rows]
        else:
            urls = [line.url for line in _lines(layout, rows) if line.url]
            public = [without_route(without_credentials(url)) for url in urls]
        total += sum(map(crc32, map(str.encode, public)))
        firsts += nsmallest(1, public)
        roots.update(f"{origin_of(url)}/" for url in urls)
    if not firsts:
        raise ArgumentError(
            f"seeds_file: {quoted(path)} holds no URL; "
            "expected one URL a line, or a CSV with a column of URLs"
        )
    return SeedSummary(f"{total:x}", min(firsts), frozenset(roots))


def _batches(path: Path) -> Iterator[tuple[Layout, Rows]]:
    try:
        rows = _rows_of(path)
        sample = list(islice(rows, _SAMPLED_ROWS))
        if sample and _JSON_LIST.match(sample[0][1]):
            raise ArgumentError(
                f"seeds_file: {quoted(path)} is JSON; expected one URL a line, or a CSV"
            )
        layout = detect_layout([row for _, row in sample], path.suffix.lower())
        yield layout, sample[layout.first_row :]
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            yield layout, batch
    except (OSError, UnicodeError) as error:
        raise ArgumentError(f"seeds_file: {unreadable(path, error)}") from None


def _rows_of(path: Path) -> Iterator[tuple[int, str]]:
    if path.suffix.lower() in workbooks.SUFFIXES:
        return (each for each in workbooks.read_rows(path) if not _BLANK_OR_COMMENT.match(each[1]))
    return _rows(read_lines(path))


def _are_urls(layout: Layout, rows: Rows) -> bool:
    """A long list is mostly a program's work, and need not be parsed line by line."""
    return isinstance(layout, PlainList) and are_normal([row for _, row in rows])


def _lines(layout: Layout, rows: Rows, *, with_input: bool = False) -> Iterator[SeedLine]:
    for number, row in rows:
        for text in layout.entries(row):
            url = absolute_url(text, routes=True)
            if url is None or ("@" in url and url != without_credentials(url)):
                text = redacted(text)
            yield SeedLine(text, url, number, layout.other_cells(row) if with_input else None)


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
        if row.startswith("http") or not _BLANK_OR_COMMENT.match(row):
            yield number, row.rstrip("\n")


def _rest_of_cell(lines: Iterable[tuple[int, str]]) -> int:
    """How many lines it takes to close an open quote, or 0 if they do not close it."""
    for length, (_, line) in enumerate(lines, 1):
        if '"' in line.replace('""', ""):
            return length if _CLOSES_CELL.match(line) else 0
    return 0

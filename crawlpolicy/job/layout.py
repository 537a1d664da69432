"""Where a seed file keeps its URLs, judged from its first rows.

`csv.Sniffer` cannot tell: commas and semicolons are legal in URLs, and it takes a plain list of
them for a table.
"""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from crawlpolicy.job.urls import absolute_url

_DELIMITERS = "\t;,|"
_PADDING = " \t\n\xa0\u200b\ufeff"
_QUOTES = {'"': '"', "'": "'", "<": ">", "“": "”", "‘": "’"}
_URL_HEADER = re.compile(
    r"(?:(?:page|seed|start|web)[ _-]?)?(?:ur[li]|link|seed|site|address|domain|homepage|loc)s?",
    re.IGNORECASE,
)
_SIDE_HEADER = re.compile(r"image|img|logo|photo|thumb|icon|parent|referr?er|mail", re.IGNORECASE)
_ATTEMPTED_URL = re.compile(r"\S*:/|(?:https?|mailto|javascript):|www\.", re.IGNORECASE)
# In a plain list, what follows these is a remark and no part of the URL.
_REMARK = re.compile(r"\s+#|\t|[,;][^,;\s]*\s|\s[,;]|[,;]+$|(?<=/),")
_NEXT_URL = re.compile(r"[,;]?\s+(?=https?://)")
_UNUSUAL = re.compile(r"""[\s,;"'<“‘\u200b\ufeff]""")


@dataclass(frozen=True)
class PlainList:
    """A file of URLs with no columns."""

    first_row: int

    def entries(self, row: str) -> list[str]:
        if not _UNUSUAL.search(row):
            return [row]
        row = re.split(r"\s+#", row.strip(_PADDING))[0]
        return [_without_remark(text) for text in _NEXT_URL.split(row)]

    def other_cells(self, row: str) -> dict[str, str | None]:
        return {}


@dataclass(frozen=True)
class Table:
    """A file with columns, one of which holds the URLs."""

    first_row: int
    delimiter: str
    width: int
    column: int
    header: str | None
    #: The heading of each column, if it has them.
    headings: tuple[str, ...]

    def entries(self, row: str) -> list[str]:
        cells = _cells(row, self.delimiter)
        if len(cells) <= self.column:
            # A row that someone added by hand, or a note under the table.
            return PlainList(0).entries(row)
        text = cells[self.column]
        if self._has_bare_url(cells, row):
            text = _without_remark(row.split(self.delimiter, self.column)[-1])
        return [text] if text and text != self.header else []

    def other_cells(self, row: str) -> dict[str, str | None]:
        """By their headings. A column with none, or with another's, is named by its number."""
        cells = [cell.strip(_PADDING) for cell in _split(row, self.delimiter)]
        if self._has_bare_url(cells, row):
            del cells[self.width :]
        found: dict[str, str | None] = {}
        for number, (name, cell) in enumerate(zip_longest(self.headings, cells)):
            if number != self.column and (name or cell):
                key = f"{name or 'column'} {number + 1}" if not name or name in found else name
                found[key] = cell or None
        return found

    def _has_bare_url(self, cells: list[str], row: str) -> bool:
        """Written without quotes, a URL in the last column keeps its own commas."""
        return self.column == self.width - 1 and len(cells) > self.width and '"' not in row


Layout = PlainList | Table


def detect_layout(rows: list[str], suffix: str) -> Layout:
    tables = [table for each in _DELIMITERS if (table := _table(rows, each, suffix))]
    if tables:
        return max(tables, key=lambda table: _url_count(table, rows))
    plain = PlainList(0)
    starts = (
        number
        for number, row in enumerate(rows)
        if any(absolute_url(text) or _ATTEMPTED_URL.match(text) for text in plain.entries(row))
    )
    return PlainList(next(starts, 0))


def _table(rows: list[str], delimiter: str, suffix: str) -> Table | None:
    """The table that `delimiter` makes of the rows, if they are one."""
    grid = [_cells(row, delimiter) for row in rows]
    data = [number for number, cells in enumerate(grid) if any(map(absolute_url, cells))]
    if not data:
        return None
    widths = Counter(len(grid[number]) for number in data)
    width = widths.most_common(1)[0][0]
    header_row = _header_row(grid[: data[0]])
    header = [] if header_row is None else grid[header_row]
    named = any(map(_URL_HEADER.fullmatch, header))
    if named:
        width = len(header)
    if width < 2:
        return None

    def merit(column: int) -> tuple[bool, bool, bool, int]:
        cells = [grid[number][column] for number in data if column < len(grid[number])]
        score = sum(2 if "://" in cell else 1 for cell in cells if absolute_url(cell))
        name = header[column] if column < len(header) else ""
        return score > 0, bool(_URL_HEADER.fullmatch(name)), not _SIDE_HEADER.search(name), score

    column = max(range(width), key=merit)
    if len(header) != width and delimiter != "\t":
        # With no header to vouch for the columns, rows that are URLs as they stand are just that.
        exported = suffix in (".csv", ".tsv") and len(widths) == 1
        if not exported and all(_is_one_url(rows[n]) for n in data if len(grid[n]) > 1):
            return None
    name = header[column] if column < len(header) else None
    first_row = header_row + 1 if header_row is not None else 0
    return Table(first_row, delimiter, width, column, name, tuple(header))


def _is_one_url(row: str) -> bool:
    row = row.strip(_PADDING)
    return absolute_url(row) is not None and not re.search(r'[\s"]|/,', row)


def _header_row(grid: list[list[str]]) -> int | None:
    """Which of the rows above the first URL is the header. Those before it are titles."""
    rows = [n for n, cells in enumerate(grid) if not any(map(_ATTEMPTED_URL.match, cells))]
    named = [number for number in rows if any(map(_URL_HEADER.fullmatch, grid[number]))]
    return max(named or rows, default=None)


def _url_count(table: Table, rows: list[str]) -> tuple[int, bool]:
    texts = (text for row in rows[table.first_row :] for text in table.entries(row))
    return sum(absolute_url(text) is not None for text in texts), bool(table.header)


def _cells(row: str, delimiter: str) -> list[str]:
    return [_unquoted(cell) for cell in _split(row, delimiter)]


def _split(row: str, delimiter: str) -> list[str]:
    cells = row.split(delimiter)
    if '"' in row:
        try:
            cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            cells = [row]
    return cells


def _unquoted(text: str) -> str:
    text = text.strip(_PADDING)
    if len(text) > 1 and _QUOTES.get(text[0]) == text[-1]:
        return text[1:-1].strip(_PADDING)
    return text


def _without_remark(text: str) -> str:
    if text.startswith('"') and (end := text.find('"', 1)) > 0:
        return text[1:end].strip(_PADDING)
    url = _unquoted(_REMARK.split(_unquoted(text))[0])
    if absolute_url(url):
        return url
    # A delimiter cannot be part of a host.
    host = re.split(r"[,;]", url)[0]
    return host if absolute_url(host) else text.strip(_PADDING)

"""Tables that show only in how their words line up."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from crawlpolicy.extraction.files.pdf.direction import is_right_to_left
from crawlpolicy.extraction.files.pdf.lines import LEADER, MARKER, text_of
from crawlpolicy.extraction.files.pdf.model import MONOSPACED, Row, Table

#: A gap of this many times the type's size is more than a space.
CELL_GAP = 0.8

_NUMBER = re.compile(r"[^\w]*\d[\d\W]*[a-z]?|[-–—‡†#*]+")
_LABEL = re.compile(r"\W*\w{0,3}(?:\.\d+)*\W*|\[.*\]")
# How many rows of one part, such as a wrapped label, may stand between those of a table.
_MOST_BETWEEN = 3

#: The left and right edge of a column.
Span = tuple[float, float]


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def with_aligned_tables(rows: list[Row]) -> Iterator[Row | Table]:
    """The *rows* of one column of text, with a table in place of those that make one."""
    parted = list(map(_cells_of, rows))
    start = 0
    while start < len(rows):
        end = _end_of_run(rows, parted, start)
        table = _table(parted[start:end]) if end - start > 2 else None
        yield from [table] if table else rows[start:end]
        start = end


def _cells_of(row: Row) -> list[Row]:
    parts = row.parts(CELL_GAP)
    if len(parts) == 1 or (len(parts) == 2 and MARKER.fullmatch(text_of(parts[0]))):
        return [row]
    return parts if is_number(row.words[-1].text) or not _is_justified(row, parts) else [row]


def _is_justified(row: Row, parts: list[Row]) -> bool:
    """Such text has wide spaces too: all of them alike, or one after a sentence."""
    gaps = [b.left - a.right for a, b in pairwise(row.words)]
    if len(gaps) > 3 and max(gaps) < min(median(gaps) * 1.8, row.size * 1.5):
        return True
    ends_sentences = all(part.words[-1].text.endswith(".") for part in parts[:-1])
    return ends_sentences and len(gaps) > 8 and max(gaps) < row.size * 3


def _end_of_run(rows: list[Row], parted: list[list[Row]], start: int) -> int:
    """The end of the rows in parts that follow one another from *start*."""
    end = start + 1
    if len(parted[start]) < 2:
        return end
    second = parted[start][1].left
    right = rows[start].right
    left = rows[start].left
    for index in range(start + 1, len(rows)):
        row = rows[index]
        if row.middle - rows[index - 1].middle > row.size * 3.5 or index - end > _MOST_BETWEEN:
            break
        if len(parted[index]) > 1:
            end, second = index + 1, parted[index][1].left
            left, right = min(left, row.left), max(right, row.right)
        elif row.left < second - row.size and row.right > max(second, left + (right - left) * 0.6):
            break
    # The last cell may run on for some lines.
    while end < len(rows) and len(parted[end]) == 1 and _hangs(rows[end - 1], rows[end], second):
        end += 1
    return end


def _hangs(above: Row, row: Row, second: float) -> bool:
    return row.left > second - 1 and row.middle - above.middle < row.size * 1.4


def _table(parted: list[list[Row]]) -> Table | None:
    full = [cells for cells in parted if len(cells) > 1]
    if len(full) < 3 or _is_other_matter(full):
        return None
    columns = _columns(full)
    if not _keep_to(columns, full):
        return None
    rows = _unwrapped([_placed(cells, columns) for cells in parted], parted)
    if is_right_to_left([word for cells in full for cell in cells for word in cell.words]):
        rows = [row[::-1] for row in rows]
    return Table(rows, columns[0][0], columns[-1][1], parted[0][0].middle)


def _is_other_matter(full: list[list[Row]]) -> bool:
    """Code, equations, a table of contents, and a list with its labels also line up."""
    cells = [cell for row in full for cell in row]
    texts = list(map(text_of, cells))
    if sum(bool(cell.words[0].style & MONOSPACED) for cell in cells) > len(cells) * 0.8:
        return True
    if sum(any(word.text == "=" for cell in row for word in cell.words) for row in full) * 2 > len(
        full
    ):
        return True
    if median(map(len, full)) > 3:
        return False
    if sum(LEADER.search(text) is not None for text in texts) > len(full) * 0.3:
        return True
    labels = [row for row in full if len(row) == 2 and _LABEL.fullmatch(text_of(row[0]))]
    return sum(len(row[1].words) > 4 for row in labels) > len(full) * 0.5


def _columns(full: list[list[Row]]) -> list[Span]:
    """From the rows with the most cells first, so that a heading over two columns joins none."""
    columns: list[Span] = []
    for cells in sorted(full, key=len, reverse=True):
        for cell in cells:
            met = [each for each in columns if _reaches(cell, each)]
            if not met:
                columns.append((cell.left, cell.right))
            elif len(met) == 1:
                columns[columns.index(met[0])] = (
                    min(met[0][0], cell.left),
                    max(met[0][1], cell.right),
                )
    columns.sort()
    # A heading that is not above its figures makes a column of its own, which no row shares.
    merged = columns[:1]
    for column in columns[1:]:
        used = [
            {n for n, cells in enumerate(full) if _is_used(each, cells)}
            for each in (merged[-1], column)
        ]
        if used[0].isdisjoint(used[1]):
            merged[-1] = merged[-1][0], column[1]
        else:
            merged.append(column)
    return merged


def _is_used(column: Span, cells: list[Row]) -> bool:
    return any(column[0] <= cell.left and cell.right <= column[1] for cell in cells)


def _keep_to(columns: list[Span], full: list[list[Row]]) -> bool:
    """Whether most rows have each cell in one column of its own, and fill many of them."""
    if len(columns) < 2 or sum(map(len, full)) < len(full) * len(columns) * 0.5:
        return False
    in_line = 0
    for cells in full:
        reached = [n for cell in cells for n, each in enumerate(columns) if _reaches(cell, each)]
        in_line += len(reached) == len(set(reached)) == len(cells)
    return in_line >= max(len(full) * 0.6, 2)


def _reaches(cell: Row, column: Span) -> bool:
    return column[0] < cell.right and cell.left < column[1]


def _placed(cells: list[Row], columns: list[Span]) -> list[list[str]]:
    """Each cell goes in the first column that it reaches."""
    row: list[list[str]] = [[] for _ in columns]
    for cell in cells:
        index = next((n for n, each in enumerate(columns) if cell.left < each[1]), -1)
        row[index].append(text_of(cell))
    return row


def _unwrapped(placed: list[list[list[str]]], parted: list[list[Row]]) -> list[list[list[str]]]:
    """A line that only continues the cells above it joins their row."""
    rows = placed[:1]
    for index in range(1, len(placed)):
        row, above, line = placed[index], rows[-1], parted[index][0]
        is_close = line.middle - parted[index - 1][0].middle < line.size * 1.45
        if is_close and _continues(above, row):
            for cell, more in zip(above, row, strict=True):
                cell += more
        else:
            rows.append(row)
    return rows


def _continues(above: list[list[str]], row: list[list[str]]) -> bool:
    has_numbers = any(is_number(text) for cell in row[1:] for text in cell)
    had_numbers = any(is_number(text) for cell in above[1:] for text in cell)
    if not row[0]:
        return not has_numbers
    if not (above[0] or has_numbers or had_numbers):
        return True  # The last line of a header.
    # A label of two lines has its figures beside one of them.
    return row[0][0][:1].islower() and not (any(row[1:]) and any(above[1:]))

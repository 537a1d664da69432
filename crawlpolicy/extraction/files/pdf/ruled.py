"""Tables that are drawn with lines."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from crawlpolicy.extraction.files.pdf.aligned import CELL_GAP, is_number
from crawlpolicy.extraction.files.pdf.direction import is_right_to_left
from crawlpolicy.extraction.files.pdf.lines import text_of
from crawlpolicy.extraction.files.pdf.model import Page, Row, Rule, Table, Word, rows_of

# Lines this near to each other touch, or are one.
_NEAR = 3
# More lines than this make a drawing.
_MOST_RULES = 500

#: The rows of text in each cell, by the cell's row and column.
Cells = dict[tuple[int, int], list[Row]]


def take_ruled_tables(page: Page) -> list[Table]:
    """Their words leave the page."""
    across, down = list(page.across), list(page.down)
    for left, top, right, bottom in _shaded_cells(page):
        across += Rule(top, left, right), Rule(bottom, left, right)
        down += Rule(left, top, bottom), Rule(right, top, bottom)
    across, down = _joined(across), _joined(down)
    if max(len(across), len(down)) > _MOST_RULES:
        return []
    tables = []
    for grid in sorted(_grids(across, down), key=lambda each: each.area):
        words = list(filter(grid.holds, page.words + page.turned))
        cells = grid.cells(words)
        if _is_table(cells):
            rows = _rows(cells)
            if is_right_to_left(words):
                rows = [row[::-1] for row in rows]
            tables.append(Table(rows, grid.xs[0], grid.xs[-1], grid.ys[0]))
            page.words = [word for word in page.words if not grid.holds(word)]
            page.turned = [word for word in page.turned if not grid.holds(word)]
    return tables


class _Grid:
    """Lines that touch one another. Where one is missing between two places, they are one cell."""

    def __init__(self, across: list[Rule], down: list[Rule]) -> None:
        self._across, self._down = across, down
        self.xs, self.ys = _edges(down, across), _edges(across, down)
        self.area = (self.xs[-1] - self.xs[0]) * (self.ys[-1] - self.ys[0])

    def holds(self, word: Word) -> bool:
        x = (word.left + word.right) / 2
        return self.xs[0] < x < self.xs[-1] and self.ys[0] < word.middle < self.ys[-1]

    def cells(self, words: list[Word]) -> Cells:
        places = defaultdict(list)
        for word in words:
            x = (word.left + word.right) / 2
            places[bisect(self.ys, word.middle) - 1, bisect(self.xs, x) - 1].append(word)
        cells: dict[tuple[int, int], list[Word]] = defaultdict(list)
        for place, inside in places.items():
            cells[self._origin(*place)] += inside
        return {place: rows_of(inside) for place, inside in cells.items()}

    def _origin(self, row: int, column: int) -> tuple[int, int]:
        xs, ys = self.xs, self.ys
        x, y = (xs[column] + xs[column + 1]) / 2, (ys[row] + ys[row + 1]) / 2
        while column and not _is_drawn(self._down, xs[column], y):
            column -= 1
        while row and not _is_drawn(self._across, ys[row], x):
            row -= 1
        return row, column


def _shaded_cells(page: Page) -> list[tuple[float, float, float, float]]:
    """Word shades a cell, and then each line in it again. A larger area is a background."""
    shades = [each for each in set(page.shades) if each[3] - each[1] < page.height / 4]
    if len(shades) > _MOST_RULES:
        return []
    outer: list[tuple[float, float, float, float]] = []
    for box in sorted(shades, key=lambda each: (each[0] - each[2]) * (each[3] - each[1])):
        x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        if not any(left < x < right and top < y < bottom for left, top, right, bottom in outer):
            outer.append(box)
    return outer


def _is_drawn(rules: list[Rule], position: float, at: float) -> bool:
    return any(
        abs(each.position - position) <= _NEAR and each.start < at < each.end for each in rules
    )


def _joined(rules: list[Rule]) -> list[Rule]:
    """A line is often drawn a cell at a time."""
    levelled = []
    level = -1e9
    for rule in sorted(rules):
        if rule.position - level > _NEAR:
            level = rule.position
        levelled.append(rule._replace(position=level))
    joined: list[Rule] = []
    for rule in sorted(levelled):
        if joined and joined[-1].position == rule.position and rule.start <= joined[-1].end + _NEAR:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, rule.end))
        else:
            joined.append(rule)
    return joined


def _grids(across: list[Rule], down: list[Rule]) -> Iterator[_Grid]:
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for rule in down:
        met, uprights = {each for each in across if _touch(each, rule)}, [rule]
        for group in [each for each in groups if not met.isdisjoint(each[0])]:
            groups.remove(group)
            met |= group[0]
            uprights += group[1]
        if met:
            groups.append((met, uprights))
    return (_Grid(list(met), uprights) for met, uprights in groups if len(met) > 1)


def _touch(one: Rule, other: Rule) -> bool:
    is_within = one.start - _NEAR <= other.position <= one.end + _NEAR
    return is_within and other.start - _NEAR <= one.position <= other.end + _NEAR


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """Where the *rules* are, and where a table without a frame ends."""
    edges = sorted({rule.position for rule in rules})
    start, end = min(each.start for each in crossing), max(each.end for each in crossing)
    return [start] * (start < edges[0] - _NEAR) + edges + [end] * (end > edges[-1] + _NEAR)


def _is_table(cells: Cells) -> bool:
    """Not a frame or a chart, nor a table whose lines leave most of its columns unparted."""
    rows, columns = ({place[axis] for place in cells} for axis in (0, 1))
    if min(len(rows), len(columns)) < 2 or len(cells) < max(len(rows) * len(columns) * 0.3, 4):
        return False
    lines = [line for cell in cells.values() for line in cell]
    unparted = [line for line in lines if _has_columns(line)]
    return len(unparted) < len(lines) * 0.2


def _has_columns(line: Row) -> bool:
    return sum(is_number(text_of(part)) for part in line.parts(CELL_GAP)[1:]) > (
        len(line.words[0].text) == 1
    )


def _rows(cells: Cells) -> list[list[list[str]]]:
    columns = sorted({column for _, column in cells})
    rows = []
    lines = sum(map(len, cells.values()))
    for number in sorted({row for row, _ in cells}):
        row = [cells.get((number, column), []) for column in columns]
        for top, bottom in pairwise([-1e9, *_unruled_breaks(row, lines), 1e9]):
            rows.append([[text_of(x) for x in cell if top <= x.middle < bottom] for cell in row])
    return rows


def _unruled_breaks(row: list[list[Row]], all_lines: int) -> list[float]:
    """Where rows begin that no line parts, as a cell with a stack of numbers or names shows."""
    stacks = [cell for cell in row if sum(is_number(text_of(x)) for x in cell) > len(cell) * 0.7]
    first = next(filter(None, row))
    is_body = sum(map(len, row)) > all_lines * 0.7
    if is_body and len(first) > 2 and all(len(line.words) < 3 for line in first):
        stacks.append(first)
    stack = max(stacks, key=len, default=[])
    if len(stack) < 2 or len(first) < len(stack) or sum(len(cell) > 1 for cell in row) < 2:
        return []
    return [line.middle - line.size / 2 for line in stack[1:]]

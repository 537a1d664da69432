"""A page's lines and tables in the order in which they are read, column by column."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from crawlpolicy.extraction.files.pdf.aligned import with_aligned_tables
from crawlpolicy.extraction.files.pdf.direction import is_right_to_left
from crawlpolicy.extraction.files.pdf.lines import Line
from crawlpolicy.extraction.files.pdf.model import MONOSPACED, Page, Row, Table, rows_of
from crawlpolicy.extraction.files.pdf.ruled import take_ruled_tables

# In times the type's size.
_NARROWEST_GUTTER = 0.8
_NARROWEST_COLUMN = 8
# The share of a page's height, at its top and its foot, in which running headers stand.
_MARGIN = 0.14
_MOST_COLUMNS = 8

Band = Row | Table


class _Gutter(NamedTuple):
    """White space just left of `x`, in the bands from `start` up to `end`."""

    x: float
    start: int
    end: int


def lay_out(page: Page) -> list[Line | Table]:
    bands: list[Band] = [*take_ruled_tables(page)]
    bands = sorted([*bands, *rows_of(page.words)], key=lambda band: band.middle)
    top = _in_margin(bands, lambda row: row.middle < page.height * _MARGIN)
    foot = _in_margin(bands[len(top) :][::-1], lambda row: row.middle > page.height * (1 - _MARGIN))
    body = list(_in_order(bands[len(top) : len(bands) - len(foot)], _MOST_COLUMNS))
    if page.turned:
        body.append(Line.of(Row(page.turned), 0, page.height * 2))
    left = min((band.left for band in bands), default=0)
    right = max((band.right for band in bands), default=0)
    margins = [replace(Line.of(row, left, right), is_in_margin=True) for row in top + foot[::-1]]
    return [*margins[: len(top)], *body, *margins[len(top) :]]


def _in_margin(bands: Sequence[Band], is_outer: Callable[[Row], bool]) -> list[Row]:
    """The one or two outermost rows, if a gap parts them from the rest."""
    rows = []
    for row, inner in pairwise(bands[:3]):
        if not isinstance(row, Row) or not is_outer(row):
            break
        rows.append(row)
        if abs(inner.middle - row.middle) > row.size * 1.7:
            return rows
    return []


def _in_order(bands: list[Band], depth: int) -> Iterator[Line | Table]:
    gutter = _gutter(bands) if depth else None
    if gutter is None:
        yield from _column(bands)
        return
    between = bands[gutter.start : gutter.end]
    sides = [_side(between, gutter.x, is_left) for is_left in (True, False)]
    words = [word for band in between if isinstance(band, Row) for word in band.words]
    if is_right_to_left(words):
        sides.reverse()
    for part in bands[: gutter.start], *sides, bands[gutter.end :]:
        yield from _in_order(part, depth - 1)


def _column(bands: list[Band]) -> Iterator[Line | Table]:
    if not bands:
        return
    left = min(band.left for band in bands)
    # A few lines may stick out, as a long URL does.
    right = sorted(band.right for band in bands)[len(bands) * 9 // 10]
    for is_text, group in groupby(bands, lambda band: isinstance(band, Row)):
        parts = list(group)
        rows = [each for each in parts if isinstance(each, Row)]
        for each in with_aligned_tables(rows) if is_text else parts:
            yield Line.of(each, left, right) if isinstance(each, Row) else each


def _side(bands: list[Band], x: float, is_left: bool) -> list[Band]:
    """Its rows are made anew, since those of two columns need not be level."""
    tables = [band for band in bands if isinstance(band, Table) and (band.left < x) == is_left]
    words = (word for band in bands if isinstance(band, Row) for word in band.words)
    rows = rows_of(word for word in words if (word.left < x) == is_left)
    return sorted([*tables, *rows], key=lambda band: band.middle)


def _gutter(bands: list[Band]) -> _Gutter | None:
    """The tallest strip of white space that parts two columns of text."""
    parted: list[Sequence[Band]] = [
        band.parts(_NARROWEST_GUTTER) if isinstance(band, Row) else [band] for band in bands
    ]
    if not parted:
        return None
    leftmost = min(band.left for band in bands)
    starts = Counter(round(part.left) for parts in parted for part in parts)
    ends = Counter(round(part.right) for parts in parted for part in parts)
    # Text lines up at a column's left edge or, if it runs from right to left, at its right edge.
    places = {x - 2 for x, _ in starts.most_common(30) if x > leftmost + 50}
    places |= {x + 2 for x, count in ends.most_common(4) if count > 2}
    gutters = [gutter for x in sorted(places) for gutter in _strips(parted, x)]
    gutters.sort(key=lambda each: each.start - each.end)
    return next((_trimmed(bands, each) for each in gutters if _parts_text(parted, each)), None)


def _strips(parted: list[Sequence[Band]], x: float) -> Iterator[_Gutter]:
    start = 0
    is_crossed = [any(part.left < x < part.right for part in parts) for parts in parted]
    for index, crossed in enumerate([*is_crossed, True]):
        if crossed:
            if index - start > 1:
                yield _Gutter(x, start, index)
            start = index + 1


def _parts_text(parted: list[Sequence[Band]], gutter: _Gutter) -> bool:
    """Whether there is running text on both sides, or on one with other lines beside it."""
    left: list[Band] = []
    right: list[Band] = []
    level = 0
    for parts in parted[gutter.start : gutter.end]:
        count = sum(part.left < gutter.x for part in parts)
        left += parts[max(count - 1, 0) : count]
        right += parts[count : count + 1]
        level += 0 < count < len(parts) and abs(parts[count - 1].middle - parts[count].middle) < 1
    if not (left and right) or not _are_side_by_side(left, right):
        return False
    sides = _is_prose(left) + _is_prose(right)
    fewest = min(len(left), len(right))
    if any(isinstance(each, Table) for each in left + right):
        return sides > 0
    return sides == 2 or (sides == 1 and fewest > 3 and level < fewest * 0.5)


def _are_side_by_side(left: list[Band], right: list[Band]) -> bool:
    return max(left[0].middle, right[0].middle) < min(left[-1].middle, right[-1].middle) + 20


def _is_prose(parts: list[Band]) -> bool:
    """Whether most lines are about as long as the column is wide, and made of words."""
    rows = [part for part in parts if isinstance(part, Row)]
    if len(rows) < 2:
        return False
    widths = sorted(row.right - row.left for row in rows)
    usual = widths[len(widths) * 3 // 4]
    full = [row for row in rows if row.right - row.left > usual * 0.75]
    if usual < median(row.size for row in rows) * _NARROWEST_COLUMN or len(full) < len(rows) * 0.45:
        return False
    text = "".join([word.text for row in full for word in row.words if not word.style & MONOSPACED])
    return sum(map(str.isalpha, text)) > 0.7 * sum(len(w.text) for row in full for w in row.words)


def _trimmed(bands: list[Band], gutter: _Gutter) -> _Gutter:
    """A short heading under the columns does not cross the gutter, but belongs to what follows."""
    last, before = bands[gutter.end - 1], bands[gutter.end - 2]
    is_one_sided = last.right < gutter.x or last.left > gutter.x
    is_apart = isinstance(last, Row) and last.middle - before.middle > last.size * 1.5
    if gutter.end < len(bands) and is_one_sided and is_apart:
        return gutter._replace(end=gutter.end - 1)
    return gutter

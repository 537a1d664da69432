"""What stands on a PDF's page. Lengths are in points, from the top left of the upright text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median_high
from typing import NamedTuple

#: With `inline`'s BOLD and ITALIC, a bit of a word's style.
MONOSPACED = 8
# Type that is this many times as large may span several rows, as an initial does.
_INITIAL = 1.8


class Word(NamedTuple):
    """Text between spaces. In a right-to-left script, its letters are as they stand on the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    style: int = 0
    url: str | None = None

    @property
    def middle(self) -> float:
        return self.baseline - self.size * 0.3


class Rule(NamedTuple):
    """A drawn line, which runs from `start` to `end` across or down the page."""

    position: float
    start: float
    end: float


@dataclass(slots=True, kw_only=True)
class Page:
    """A page's words and lines, in no order."""

    height: float
    words: list[Word] = field(default_factory=list)
    #: Words that run in another direction than most, such as a stamp in the margin.
    turned: list[Word] = field(default_factory=list)
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    #: The left, top, right and bottom of each area that is filled with a colour.
    shades: list[tuple[float, float, float, float]] = field(default_factory=list)


class Table(NamedTuple):
    """Rows of cells, each with its lines of text."""

    rows: list[list[list[str]]]
    left: float
    right: float
    middle: float


class Row:
    """Words side by side, from left to right."""

    __slots__ = ("left", "middle", "right", "size", "words")

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left, self.right = words[0].left, max([word.right for word in words])
        self.size = median_high([word.size for word in words])
        self.middle = median_high([word.middle for word in words])

    def parts(self, gap: float) -> list["Row"]:
        """What stands apart in it by more than *gap* times the size of its type."""
        parts = [[self.words[0]]]
        right = self.words[0].right
        for word in self.words[1:]:
            if word.left - right > gap * self.size:
                parts.append([])
            parts[-1].append(word)
            right = max(right, word.right)
        return [self] if len(parts) == 1 else list(map(Row, parts))


def rows_of(words: Iterable[Word]) -> list[Row]:
    """From the top down. A raised or lowered word stays in its row."""
    rows: list[list[Word]] = []
    first = None
    for word in sorted(words, key=lambda each: each.middle):
        if first is None or not _is_level(first, word):
            rows.append([])
            first = word
        elif first.size < word.size < first.size * _INITIAL or first.size > word.size * _INITIAL:
            first = word
        rows[-1].append(word)
    return [Row(sorted(row, key=lambda each: each.left)) for row in rows]


def _is_level(one: Word, other: Word) -> bool:
    small, large = sorted((one.size, other.size))
    return other.middle - one.middle <= min(large * 0.5, small * 0.75)

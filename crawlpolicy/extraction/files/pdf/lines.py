"""A row of words as a line of text."""

import re
import unicodedata
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import Self

from crawlpolicy.extraction.files.pdf.direction import as_read, is_right_to_left
from crawlpolicy.extraction.files.pdf.model import MONOSPACED, Row, Word
from crawlpolicy.extraction.markdown.inline import Kind, Run

#: A bullet or a number that starts an item. Fonts of symbols put theirs in the private area.
MARKER = re.compile(r"[•◦▪■□●○‣·➢►✓*–\uf000-\uf0ff-]|(\d{1,3})[.)]")
#: Dots that lead the eye to a number.
LEADER = re.compile(r"(?:[.·…] ?){4,}")
# Ligatures and the joined forms of Arabic letters, which stand for ordinary letters.
_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
_RAISED_WORDS = ("st", "nd", "rd", "th", "er", "TM")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True, kw_only=True, eq=False)
class Line:
    """A line in its column, with what shows whether it runs on into the next."""

    runs: list[Run]
    text: str
    #: The style that all of it has.
    style: int
    size: float
    middle: float
    #: How far it starts from the edge of its column, and ends before the other.
    indent: float
    room: float
    #: The width of the column.
    measure: float
    first_word: float
    #: It stands apart at the top or the foot of its page.
    is_in_margin: bool = False

    @classmethod
    def of(cls, row: Row, left: float, right: float) -> Self:
        style = reduce(and_, [word.style for word in row.words])
        if not style & MONOSPACED:  # Code in a bold line is seldom bold itself.
            style = reduce(and_, [word.style for word in row.words if not word.style & MONOSPACED])
        runs = _runs(as_read(row.words), keeps_gaps=bool(style & MONOSPACED))
        indent, room, first = row.left - left, right - row.right, row.words[0]
        if is_right_to_left(row.words):
            indent, room, first = room, indent, row.words[-1]
        return cls(
            runs=runs,
            text="".join([run.text for run in runs]),
            style=style,
            size=row.size,
            middle=row.middle,
            indent=indent,
            room=room,
            measure=right - left,
            first_word=first.right - first.left,
        )


def text_of(row: Row) -> str:
    return "".join([run.text for run in _runs(as_read(row.words), keeps_gaps=False)])


def _runs(words: list[Word], *, keeps_gaps: bool) -> list[Run]:
    runs: list[Run] = []
    before = words[0]
    for word in words:
        gap = _gap(before, word, keeps_gaps) if runs else ""
        if runs and (word.style, word.url) == (before.style, before.url):
            runs[-1] = Run(runs[-1].text + gap + word.text, *runs[-1][1:])
        else:
            kind = Kind.CODE if word.style & MONOSPACED else Kind.TEXT
            runs.append(Run(gap + word.text, kind, word.style & ~MONOSPACED, word.url))
        before = word
    return [run if run.text.isascii() else run._replace(text=_plain(run.text)) for run in runs]


def _gap(before: Word, word: Word, keeps_gaps: bool) -> str:
    distance = word.left - before.right
    if keeps_gaps:
        pitch = max((word.right - word.left) / len(word.text), 1)
        return " " * min(max(round(distance / pitch), 1), 80)
    if abs(distance) > before.size * 0.12 or abs(word.size - before.size) < 1:
        return " "
    rise = (before.baseline - word.baseline) / max(word.size, before.size)
    if word.size > before.size:  # After a note's number, or an index.
        return " " if rise < -0.2 and word.text[0].isalnum() else ""
    is_exponent = rise > 0.2 and word.text[-1].isalnum() and word.text not in _RAISED_WORDS
    return "^" if is_exponent else ""


def _plain(text: str) -> str:
    if _SURROGATE.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)

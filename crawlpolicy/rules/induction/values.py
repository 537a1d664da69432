"""Values as people type them, and where they stand in a page's text."""

import html
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cache, lru_cache
from itertools import accumulate

from price_parser.parser import parse_number

from crawlpolicy.document.json_ld import entries_of
from crawlpolicy.document.text import squeeze

_LOOK_ALIKES = str.maketrans("‘’‚‛′`´“”„‟″«»‐‑‒–—−", "'''''''\"\"\"\"\"\"\"------")
NUMBER = r"\d+(?:[.,'’]\d+|\s\d{3}(?!\d))*"
_NUMBER = re.compile(rf"(?:(?<!\w)[-−])?{NUMBER}")
# Inside a word or a number. Scripts from Thai onwards mostly put no spaces between words.
_INSIDE = re.compile(
    r"(?<=\d)\d|(?<=\d[.,])\d|(?<=\d)[.,]\d|(?<=[^\W\d_])(?=[^\W\d_])[\0-\u0dff\u1e00-\u1fff]"
)
_SHOWN_LENGTH = 100
_MAX_STARTS = 20


class ExampleValue:
    """One string or number that an example gives."""

    def __init__(self, typed: str | int | float) -> None:
        self.text = squeeze(str(typed))
        self._number = None
        if not isinstance(typed, str):
            self._number = Decimal(self.text)
        # A value that was copied from the page's source still has its entities.
        self._spellings = dict.fromkeys(
            filter(None, map(fold, (self.text, html.unescape(self.text))))
        )

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """The start and end of each place where *text* shows the value."""
        if self._number is not None:
            for match in _NUMBER.finditer(text):
                if self._number in _readings(match[0]):
                    yield match.span()
            return
        folded = fold(text)
        for spelling in self._spellings:
            if spelling not in folded:
                continue
            origins = [index for index, letter in enumerate(text) for _ in _fold_letter(letter)]
            for match in re.finditer(re.escape(spelling), folded):
                start, end = origins[match.start()], origins[match.end() - 1] + 1
                if not _splits_word(text, start) and not _splits_word(text, end):
                    yield start, end

    def may_be_in(self, text: str) -> bool:
        """A quick test that is true of all markup whose text, run together, holds the value."""
        if self._number is not None:
            return str(abs(self._number))[0] in text
        return self.is_in_folded(fold(text))

    def is_in_folded(self, folded: str) -> bool:
        return any(spelling in folded for spelling in self._spellings)

    def matching_lines(self, lines: Sequence[str]) -> tuple[list[str], str]:
        """The whole lines that spell most of the value, in order, and the words left after them."""
        wanted, folded = fold(self.text), list(map(fold, lines))
        best: list[str] = []
        longest = 0
        starts = [index for index, line in enumerate(folded) if line and wanted.startswith(line)]
        for start in starts[:_MAX_STARTS]:
            taken, length = [], 0
            for line, letters in zip(lines[start:], folded[start:], strict=True):
                if letters and wanted.startswith(letters, length):
                    taken.append(line)
                    length += len(letters)
            if length > longest:
                best, longest = taken, length
        ends = accumulate(len(_fold_letter(letter)) for letter in self.text)
        return best, self.text[sum(end <= longest for end in ends) :]

    def nearest(self, texts: Iterable[str]) -> str:
        """The passage of *texts* that is most like the value."""
        wanted = self.text[:_SHOWN_LENGTH]
        size = len(wanted.split())
        matcher = SequenceMatcher(b=wanted.lower(), autojunk=False)
        best, best_ratio = "", -1.0
        for text in texts:
            words = text.split()
            passages = [" ".join(words[start : start + size]) for start in range(len(words))]
            for passage in (" ".join(words), *passages):
                matcher.set_seq1(passage[:_SHOWN_LENGTH].lower())
                if matcher.quick_ratio() > best_ratio and matcher.ratio() > best_ratio:
                    best, best_ratio = passage, matcher.ratio()
        return best


class _FoldTable(dict[int, str]):
    """A table for `str.translate` that is filled as characters are met."""

    def __missing__(self, code: int) -> str:
        self[code] = _fold_letter(chr(code))
        return self[code]


_FOLD_TABLE = _FoldTable()


def example_values(typed: object) -> list[ExampleValue]:
    """A field's value, or those of its list. Raises ValueError for anything else."""
    values = []
    for item in entries_of(typed):
        if item is None or (isinstance(item, str) and not fold(item)):
            continue
        is_number = type(item) is int or (type(item) is float and math.isfinite(item))
        if not is_number and not isinstance(item, str):
            raise ValueError(f"expected text, a number or a list of them, not {quoted(item)}")
        values.append(ExampleValue(item))
    return values


def fold(text: str) -> str:
    """*text* without what a typist cannot see or copy: case, white space, the style of a quote."""
    return text.translate(_FOLD_TABLE)


def quoted(value: object) -> str:
    """*value* for a message: short, on one line, and with no control characters."""
    text = repr(value)
    if len(text) > _SHOWN_LENGTH:
        return text[:_SHOWN_LENGTH] + "…"
    return text


@lru_cache(maxsize=8192)
def similarity(text: str, example: str) -> float:
    """From 0 to 1, how much *text* is written like *example*, whatever the two say."""
    form = SequenceMatcher(a=_form(text), b=_form(example), autojunk=False).ratio()
    short, long = sorted((len(text) + 8, len(example) + 8))
    flaws = ("\n" in text) != ("\n" in example)
    return (0.6 * form + 0.4 * short / long) * (1 - 0.3 * flaws)


def _form(text: str) -> str:
    """`$1,299.00 a year` gives `$9 a`."""
    text = re.sub(r"\d+(?:[.,]\d+)*", "9", text[:200])
    return re.sub(r"[^\W\d_]+(?:[ '’-]+[^\W\d_]+)*", "a", text)


@cache
def _fold_letter(letter: str) -> str:
    if unicodedata.category(letter) in ("Cf", "Cc"):
        return ""
    return "".join(unicodedata.normalize("NFKD", letter.translate(_LOOK_ALIKES)).casefold().split())


def _splits_word(text: str, index: int) -> bool:
    # Elements that only a style sheet sets apart run together as in "BrandAcme".
    if text[index - 1 : index].islower() and text[index : index + 1].isupper():
        return False
    return _INSIDE.match(text, index) is not None


def _readings(number: str) -> set[Decimal]:
    """`1.250` is a thousand and a quarter to some readers, and one and a quarter to others."""
    digits = re.sub(r"[^\d.,]", "", number)
    amounts = {parse_number(digits)}
    if digits.count(".") == 1 and "," not in digits:
        amounts.add(Decimal(digits))
    if number[0] in "-−":
        return {-amount for amount in amounts if amount is not None}
    return {amount for amount in amounts if amount is not None}

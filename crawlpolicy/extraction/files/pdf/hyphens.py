"""Lines joined into a paragraph. A hyphen at a line's end breaks a word, or belongs to it."""

import re
from collections.abc import Iterable

from crawlpolicy.document.text import words

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(\w-)?(\w+)[-\u2010]$")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
# The halves of English compounds that are seldom syllables of one word.
_OPENERS = words(
    """well self non ill half full long short high low third first second cross real open user
    large small two three twenty thirty forty fifty so e"""
)
_CLOSERS = words("based known term free friendly specific related driven level scale party old")


class Joiner:
    """Knows how the document itself spells its words."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._known: set[str] = set()
        is_broken = False
        for line in lines:
            found = _WORD.findall(line.lower())
            start, is_broken = is_broken, line.endswith(("-", "\u2010", "\xad"))
            self._known.update(found[start : len(found) - is_broken])

    def seam(self, before: str, after: str) -> tuple[str, str]:
        """The line *before* as it should end, and what stands between it and the line *after*."""
        if before.endswith("\xad"):
            return before[:-1], ""
        if broken := _BROKEN.search(before[-60:]):
            is_compound = broken[1] or self._is_compound(broken[2], after)
            if after.startswith(("and ", "or ", "und ", "oder ")):
                return before, " "
            return before if is_compound else before[:-1], ""
        return before, "" if _UNSPACED.match(before[-1:]) and _UNSPACED.match(after) else " "

    def joined(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces:
                pieces[-1:] = self.seam(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces)

    def _is_compound(self, start: str, after: str) -> bool:
        following = _WORD.match(after)
        if following is None or not start.isalpha():
            return True
        first, second = start.lower(), following[0].lower()
        if first + second in self._known:
            return False
        if f"{first}-{second}" in self._known or start.isupper() != following[0].isupper():
            return True
        if following[0].istitle() or first in _OPENERS or second in _CLOSERS:
            return True
        return "-" in second or (
            min(len(first), len(second)) > 3 and {first, second} <= self._known
        )

"""The patterns of RFC 9309: path prefixes in which ``*`` matches anything and a last ``$`` the end.

robots.txt, Content-Usage and TDMRep all name paths this way.
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from string import ascii_letters, digits

_ORIGIN = re.compile(r"^[^:/?]+://[^/?]*")
# An escape of one of these means the character itself. One of a delimiter, such as %2F, does not.
_PLAIN = frozenset(ascii_letters + digits + "-._~!'(),:@")
_RESPELLED = re.compile(r"%[0-9A-Fa-f]{2}|[^\w.~!'(),:@/?&=+;-]", re.ASCII)

_KEY_LENGTH = 4
_FEW_PATTERNS = 32
# A quick search reads no more characters of patterns than this, which takes about 0.2 ms.
_QUICK_CHARACTERS = 4000
_QUICK_PATTERNS = 400
_QUICK_PATH = 500


class SlowSearch(Exception):
    """A search that had to be quick has too many patterns to try."""


def path_of(url: str) -> str:
    """Return the path and query of *url*, spelled as patterns are."""
    path = _respelled(_ORIGIN.sub("", url.partition("#")[0]))
    return path if path.startswith("/") else "/" + path


def pattern_of(written: str) -> str:
    parts = written.removesuffix("$").split("*")
    return "*".join(map(_respelled, parts)) + ("$" if written.endswith("$") else "")


class Strings:
    """Many strings in one, which takes a fraction of the memory of a list."""

    __slots__ = ("_starts", "_text")

    def __init__(self, strings: Sequence[str]) -> None:
        self._text = "".join(strings)
        self._starts = array("I", accumulate(map(len, strings), initial=0))

    def __getitem__(self, number: int) -> str:
        return self._text[self._starts[number] : self._starts[number + 1]]

    def __len__(self) -> int:
        return len(self._starts) - 1


class PatternList(Strings):
    """Patterns, each filed under a rare piece of its text that a path must hold to match it."""

    __slots__ = ("_keys", "_numbers")

    def __init__(self, patterns: Sequence[str]) -> None:
        super().__init__(patterns)
        filed = sorted(_filed(patterns)) if len(patterns) > _FEW_PATTERNS else ()
        self._keys = array("q", (key for key, _ in filed))
        self._numbers = array("I", (number for _, number in filed))

    def matching(self, path: str, *, quickly: bool = False) -> Iterator[int]:
        """The numbers of the patterns that match, in order. *quickly* may raise `SlowSearch`."""
        text, starts, effort = self._text, self._starts, 0
        for number in self._candidates(path, quickly=quickly):
            pattern = text[starts[number] : starts[number + 1]]
            effort += len(pattern)
            if quickly and effort > _QUICK_CHARACTERS:
                raise SlowSearch
            if _matches(pattern, path):
                yield number

    def _candidates(self, path: str, *, quickly: bool) -> Sequence[int]:
        keys, found = self._keys, array("I")
        if not keys:
            return range(len(self))
        if quickly and len(path) > _QUICK_PATH:
            raise SlowSearch
        for key in map(hash, {"", *_pieces(path)}):
            start = bisect_left(keys, key)
            if start < len(keys) and keys[start] == key:
                found += self._numbers[start : bisect_right(keys, key, start)]
        if quickly and len(found) > _QUICK_PATTERNS:
            raise SlowSearch
        return sorted(found)


def _matches(pattern: str, path: str) -> bool:
    if pattern.endswith("$"):
        # In a path a real dollar sign is escaped, so this one can only mark the end.
        path += "$"
    if "*" not in pattern:
        return path.startswith(pattern)
    first, *parts = pattern.split("*")
    if not path.startswith(first):
        return False
    # The leftmost place of each part leaves most room for the rest: no backtracking is needed.
    position = len(first)
    for part in parts:
        position = path.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return True


def _filed(patterns: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Each pattern's key and number. Those under the empty string are tried on every path."""
    uses: Counter[str] = Counter()
    for number, pattern in enumerate(patterns):
        pieces = [piece for part in pattern.rstrip("$").split("*") for piece in _pieces(part)]
        # Patterns tend to share their starts, and then so do the site's URLs.
        rarest = min(reversed(pieces), key=uses.__getitem__, default="")
        uses[rarest] += 1
        yield hash(rarest), number


def _pieces(text: str) -> list[str]:
    return [text[start : start + _KEY_LENGTH] for start in range(len(text) - _KEY_LENGTH + 1)]


def _respelled(text: str) -> str:
    return _RESPELLED.sub(_spelling, text)


def _spelling(match: re.Match[str]) -> str:
    text = match[0]
    if len(text) == 1:
        return "".join(f"%{byte:02X}" for byte in text.encode("utf-8", "surrogateescape"))
    character = chr(int(text[1:], 16))
    return character if character in _PLAIN else text.upper()

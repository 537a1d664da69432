"""How a wrong argument is told to the user: in one line, and without secrets."""

import re
from collections.abc import Iterable

_LONGEST = 2000
_SHOWN = 120
_LIKELY = 0.7
# Wider than a URL's own syntax: a URL is often wrong because of what its password holds.
_CREDENTIALS = re.compile(r"(?<=//)[^/\s]*@|(?<![^\s/,;\"'])[^\s/:]+:(?!//).*@")
_CUT_CREDENTIALS = re.compile(r"(//[^/\s:@\[]+:)(?!\d+(?:[/?#\s]|$))[^/\s]+")


class ArgumentError(Exception):
    """An argument that the crawl cannot start with."""

    def __str__(self) -> str:
        return " ".join(super().__str__().splitlines())


def redacted(text: str) -> str:
    """`text` with whatever may be a URL's user name and password blanked out."""
    return _CUT_CREDENTIALS.sub(r"\1***", _CREDENTIALS.sub("***@", text[:_LONGEST]))


def quoted(value: object) -> str:
    """A user's value, fit to appear in a message."""
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list"
    text = redacted(str(value))
    text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    # A path's end says more than its middle.
    return f"'{text}'" if len(text) <= _SHOWN else f"'{text[:40]}...{text[-80:]}'"


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that *word* is likely to be a misspelling of."""
    from difflib import get_close_matches

    spellings = {choice.lower(): choice for choice in choices}
    found = get_close_matches(word.lower(), spellings, n=1, cutoff=_LIKELY)
    return spellings[found[0]] if found else None


def suggestion(choice: str | None) -> str:
    return f"; did you mean {choice}?" if choice else ""

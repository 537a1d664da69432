"""When two pages' items say the same."""

import re
from collections.abc import Mapping
from typing import Any

_WORD = re.compile(r"\w+")
_SHINGLE = 3
_LEAST_SHARED = 0.85
_NOT_CONTENT = ("html", "links", "markdown")


def nearly_same(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Compare the `text` or, where there is none, every field. Losing a page is the worse error."""
    if "type" in one and (one.get("text") or other.get("text")):
        ours, theirs = (
            _shingles(str(one.get("text") or "")),
            _shingles(str(other.get("text") or "")),
        )
        return len(ours & theirs) >= _LEAST_SHARED * len(ours | theirs)
    content = _content(one)
    return "type" not in one and any(content.values()) and content == _content(other)


def _content(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in _NOT_CONTENT}


def _shingles(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    starts = range(max(1, len(words) - _SHINGLE + 1))
    return {tuple(words[start : start + _SHINGLE]) for start in starts}

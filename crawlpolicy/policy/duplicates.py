"""When two pages' items say the same."""

import json
import re
from collections.abc import Mapping
from typing import Any

_WORD = re.compile(r"\w+")
_SHINGLE = 3
_LEAST_SHARED = 0.85
_TRACKING = re.compile(
    r"(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|[gd]clid|[gw]braid|gad_\w+|srsltid|"
    r"fbclid|msclkid|yclid|twclid|ttclid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok|ref_src)=",
    re.IGNORECASE,
)
_URL = re.compile(r"""https?://[^\s"'<>()\\]+""")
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


def plain_url(url: str) -> str:
    """A URL without its scheme, `www.` and tracking parameters."""
    document, mark, fragment = url.partition("://")[2].removeprefix("www.").partition("#")
    address, _, query = document.partition("?")
    kept = [each for each in query.split("&") if each and not _TRACKING.match(each)]
    if kept:
        address += f"?{'&'.join(kept)}"
    return address + mark + fragment


def same_fields(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Whether two items are equal, once the URLs in them are plain and their markup is left out."""
    ours, theirs = (
        _URL.sub(lambda url: plain_url(url[0]), json.dumps({**each, "html": None}, sort_keys=True))
        for each in (one, other)
    )
    return ours == theirs


def _content(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in _NOT_CONTENT}


def _shingles(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    starts = range(max(1, len(words) - _SHINGLE + 1))
    return {tuple(words[start : start + _SHINGLE]) for start in starts}

"""When two pages' items say the same."""

import json
import re
from collections.abc import Container, Mapping
from typing import Any

from crawlpolicy.policy.changes import has_value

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
_CODES = ("sku", "gtin", "mpn")
_TELLING = ("name", "price", *_CODES)


def same_thing(one: Mapping[str, Any], other: Mapping[str, Any], automatic: Container[str]) -> bool:
    """Whether an item adds nothing to *other*, that of its canonical URL.

    A field that is not *automatic* is the user's own. Losing a page is the worse error.
    """
    if "type" not in one:
        return any(_content(one).values()) and _content(one) == _content(other)
    telling = (name for name in _content(one) if name in _TELLING or name not in automatic)
    if any(has_value(one[name]) and one[name] != other.get(name) for name in telling):
        return False
    if one.get("name") and any(one.get(code) for code in _CODES):
        return True
    if not (one.get("text") or other.get("text")):
        return False
    ours, theirs = (_shingles(str(item.get("text") or "")) for item in (one, other))
    return len(ours & theirs) >= _LEAST_SHARED * len(ours | theirs)


def spellings_of(url: str) -> list[str]:
    """The URL without tracking parameters, under each scheme and with and without `www.`."""
    plain = plain_url(url)
    return [f"{scheme}://{www}{plain}" for scheme in ("https", "http") for www in ("", "www.")]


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

"""The entries of JSON data, and what it says of its next page and its total."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.references import absolute
from crawlpolicy.extraction.records.draft import Draft
from crawlpolicy.extraction.records.names import ID_NAME, distinct_names
from crawlpolicy.rules.json_path import decoded

Entry = dict[str, Any]

_MAIN = re.compile(r"data|results?|items|rows|hits|edges|nodes|records|entries|docs|values?|list")
_BESIDE = re.compile(
    r".*(?:facet|filter|aggregation|breadcrumb|menu|navigation|footer|header|locale|language).*"
    r"|links|included|errors|warnings|columns|fields|meta|metadata|pag(?:ing|ination)|sort.*|nav"
)
_LINK_NAMES = ("htmlurl", "weburl", "permalink", "url", "link", "href", "uri", "absoluteurl", "@id")
_OWN_LINK = re.compile(r"(?:product|item|detail|page|canonical|job|post|article)s?(?:url|link)")
_NEXT = re.compile(r"(?:odata)?next(?:page|records)?(?:url|uri|link|href|path)?")
_TOTAL = re.compile(
    r"total(?:count|results?|items|records|rows|hits|elements|entries|size|products)?|nbhits"
    r"|numfound|(?:odata|filteredtablerows)count|records(?:filtered|total)"
)
_REFERENCE = re.compile(r"(?:https?://|\.{0,2}/|\?)\S*|[\w./-]+\?\S+=\S*")
_DEEPEST = 12


def json_in(document: Document) -> object:
    """Servers also send JSON as plain text, or as HTML."""
    is_json = document.body.removeprefix(b"\xef\xbb\xbf").lstrip()[:1] in (b"{", b"[")
    return decoded(document.text.lstrip("\ufeff")) if is_json else None


def sole_entry(data: object) -> Entry | None:
    """The object that the answer for one record holds, perhaps in an envelope."""
    if not isinstance(data, dict):
        return None
    inner = [(key, value) for key, value in data.items() if isinstance(value, dict)]
    wrapped = (value for key, value in inner if len(data) == 1 or _MAIN.fullmatch(_bare(key)))
    return data if "id" in data else next(wrapped, data)


def main_array(data: object) -> list[Entry]:
    """The outermost array of objects that holds the most. Those inside its entries are theirs."""
    best, most = [], -1.0
    for name, holder, array in _arrays(data):
        entries = _entries(holder, array)
        size = len(entries) * max(map(len, entries), default=0)
        score = (size + 1) * (10 if _MAIN.fullmatch(name) else bool(entries))
        if score > most:
            best, most = entries, score
    return best


def all_arrays(data: object, depth: int = 0) -> Iterator[list[Entry]]:
    """Also those inside a few entries, since frameworks keep their cached queries in an array."""
    for _, holder, array in _arrays(data) if depth < _DEEPEST else ():
        yield _entries(holder, array)
        for entry in array[:20]:
            yield from all_arrays(entry, depth + 1)


def read_entries(entries: Sequence[Entry], base: str) -> list[Draft]:
    drafts = []
    for entry in entries:
        names = distinct_names(map(_writable, entry))
        fields = dict(zip(names, map(_writable, entry.values()), strict=True))
        ids = (
            f"{name}={value}"
            for name, value in fields.items()
            if ID_NAME.fullmatch(name) and isinstance(value, str | int) and value != ""
        )
        id = min(ids, key=lambda each: not each.startswith("id="), default=None)
        drafts.append(Draft(fields=fields, link=_link_of(entry, base), id=id, source=entry))
    return drafts


def next_page_of(data: object, url: str) -> str | None:
    for name, value in _members(data):
        if isinstance(value, list):
            links = (each for each in value if isinstance(each, dict))
            name, value = "next", next((each for each in links if each.get("rel") == "next"), None)
        if isinstance(value, dict):
            value = value.get("href") or value.get("url") or value.get("link")
        if _NEXT.fullmatch(name) and _is_reference(value):
            following = absolute(url, _writable(value))
            return following if following != url else None
    return None


def total_of(data: object, found: int) -> int | None:
    """A bare `count` may be that of this page alone, and so counts only if it is more."""
    counts = [(name, value) for name, value in _members(data) if type(value) is int]
    totals = {value for name, value in counts if _TOTAL.fullmatch(name)}
    totals = totals or {value for name, value in counts if name == "count" and value > found}
    if not totals and isinstance(data, dict) and "next" in data and data.get("count") == found:
        return found
    return totals.pop() if len(totals) == 1 and min(totals) >= found else None


def _arrays(data: object, depth: int = 0) -> Iterator[tuple[str, Entry, list[Any]]]:
    if isinstance(data, list):
        yield "data", {}, data
    elif isinstance(data, dict) and depth < _DEEPEST:
        for key, value in data.items():
            name = _bare(key)
            if _BESIDE.fullmatch(name):
                continue
            if isinstance(value, list):
                yield name, data, value
            else:
                yield from _arrays(value, depth + 1)


def _entries(holder: Entry, array: list[Any]) -> list[Entry]:
    columns = holder.get("columns")
    if isinstance(columns, list) and all(isinstance(each, str) for each in columns):
        array = [
            dict(zip(columns, each, strict=False)) if isinstance(each, list) else each
            for each in array
        ]
    entries = [each for each in array if isinstance(each, dict) and each]
    # GraphQL wraps each entry in an edge.
    return [
        each["node"]
        if each.keys() <= {"node", "cursor"} and isinstance(each.get("node"), dict)
        else each
        for each in entries
    ]


def _members(data: object, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """The members that describe the answer as a whole, the outermost first."""
    if isinstance(data, dict) and depth < 4:
        yield from ((_bare(key), value) for key, value in data.items())
        for key, value in data.items():
            if not re.search("facet|aggregation|shards", key):
                yield from _members(value, depth + 1)


def _link_of(entry: Entry, base: str) -> str | None:
    values = {_bare(key): value for key, value in entry.items()}
    for name in (*_LINK_NAMES, *filter(_OWN_LINK.fullmatch, values)):
        value = values.get(name)
        if _is_reference(value):
            return absolute(base, _writable(value))
    return None


def _is_reference(value: object) -> bool:
    if not isinstance(value, str) or not _REFERENCE.fullmatch(value):
        return False
    # A cursor in base 64 may begin with a slash.
    return "?" in value or not value.endswith("=")


def _bare(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower()) if key != "@id" else key


def _writable(value: Any) -> Any:
    """Python's reader lets through what no feed could write: NaN, and half a character."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, list):
        return [_writable(each) for each in value]
    if isinstance(value, dict):
        return {_writable(key): _writable(each) for key, each in value.items()}
    return value

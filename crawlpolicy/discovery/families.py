"""Families of URLs: those that are spelt alike, and so probably lead to one kind of page."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from crawlpolicy.discovery.shapes import ROUTING, is_paging, is_plain, section_of, split

_NAMESPACE = re.compile(r"[^:=]{2,30}?(?::|%3A)(?=[^/_ ])", re.I)
_FIXED_FOLDER = re.compile(r"[A-Za-z]{1,15}(?:[-_.][A-Za-z]{1,15})?")
_SCRIPT = re.compile(r"[\w-]{1,30}\.(?:php|aspx?|jsp|cfm|cgi|pl|do)", re.I)
_DIGITS = re.compile(r"\d+")
_MOST_FOLDERS = 3
_MOST_SEGMENTS = 5
_MOST_KEYS = 4
_LONGEST_PART = 40


class _Spelling(NamedTuple):
    """A family's name around the last segment, which only the site can show to be fixed."""

    before: str
    last: str
    masked: str
    query: str


def family_of(url: str, fixed_words: Container[str] = ()) -> str:
    """Such as `/tag/*`, `/wiki/*/edit`, `/wiki/Special:Cite/*` or `/w.php?action=edit`."""
    before, last, masked, query = _spelling(url)
    if last in fixed_words:
        return before + last + query
    return before + masked + query


@lru_cache(maxsize=4096)
def _spelling(url: str) -> _Spelling:
    segments, parameters = split(url)
    *folders, last = segments
    if is_plain(url):
        # Pages with such URLs are many, so only the first folder may tell them apart.
        kept = [section_of(segments), *map(_masked, folders[1:_MOST_SEGMENTS])][: len(folders)]
    else:
        kept = [_folder(each) for each in folders[:_MOST_FOLDERS]]
        kept += ["**"] * (len(folders) > _MOST_FOLDERS)
    before = "".join(f"/{each}" for each in kept) + "/"
    masked = _masked(last)
    if parameters and _SCRIPT.fullmatch(last):
        masked = last
    elif parameters or _NAMESPACE.search(before):
        # A view is the same whatever the namespace of the page that it shows.
        masked = masked[-1]
    return _Spelling(before, last, masked, _query(parameters))


def _folder(segment: str) -> str:
    if _FIXED_FOLDER.fullmatch(segment) or _NAMESPACE.match(segment):
        return segment[:_LONGEST_PART]
    return _masked(segment)


def _masked(segment: str) -> str:
    if segment.isdigit():
        return "#"
    return namespace_of(segment) + "*"


def _query(parameters: list[str]) -> str:
    names = set()
    for parameter in parameters:
        key, _, value = parameter.partition("=")
        if key in ROUTING:
            key = parameter
        elif is_paging(key):
            key = "page"
        elif len(parameters) == 1 and (namespace := namespace_of(value)):
            key = f"{key}={namespace}*"
        names.add(_DIGITS.sub("#", key)[:_LONGEST_PART])
    if not names:
        return ""
    return "?" + "&".join(sorted(names)[:_MOST_KEYS])


def namespace_of(name: str) -> str:
    """As `Talk:` in a wiki. Names in lower case, as in `garden:roses`, are mere folders."""
    found = _NAMESPACE.match(name)
    if found is None or found[0][0].islower():
        return ""
    return found[0]

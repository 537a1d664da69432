"""Families of URLs: those that are spelt alike, and so probably lead to one kind of page.

Cutting what never pays, `survey` and `render=auto` all go by these.
"""

import re
from collections.abc import Container
from functools import lru_cache

from crawlpolicy.discovery.urls.shapes import ROUTING, is_paging, is_plain, split

_NAMESPACE = re.compile(r"[^:=]{2,30}?(?::|%3A)(?=[^/_ ])", re.I)
_WORD = re.compile(r"[A-Za-z]{1,15}(?:[-_.][A-Za-z]{1,15})?")
_SCRIPT = re.compile(r"[\w-]{1,30}\.(?:php|aspx?|jsp|cfm|cgi|pl|do)", re.I)
_DIGITS = re.compile(r"\d+")
_MOST_FOLDERS = 3
_MOST_SEGMENTS = 5
_MOST_KEYS = 4
_LONGEST_PART = 40


def family_of(url: str, fixed_words: Container[str] = ()) -> str:
    """Such as `/tag/*`, `/wiki/*/edit`, `/wiki/Special:Cite/*` or `/w.php?action=edit`.

    *fixed_words* are last segments that the site has shown to be no page's own name.
    """
    family, last, as_view = _spellings(url)
    if last in fixed_words:
        return as_view
    return family


@lru_cache(maxsize=4096)
def _spellings(url: str) -> tuple[str, str, str]:
    """The family, the last segment, and the family if that is a fixed word."""
    segments, parameters = split(url)
    *folders, last = segments
    query = _query(parameters)
    if is_plain(url):
        # Pages with such URLs are many, so fewer folders may tell them apart.
        kept = [*map(_folder, folders[:2]), *map(_masked, folders[2:_MOST_SEGMENTS])]
    else:
        kept = [_folder(each) for each in folders[:_MOST_FOLDERS]]
        kept += ["**"] * (len(folders) > _MOST_FOLDERS)
    name = namespace_of(last) + "*"
    if not last or (parameters and _SCRIPT.fullmatch(last)):
        name = last
    elif parameters or any(map(_NAMESPACE.match, folders)):
        # A view is the same whatever the namespace of the page that it shows.
        name = "*"
    # A fixed word follows the name of the page that it is a view of.
    above = [*kept[:-1], "*"] if kept else []
    return "/".join(["", *kept, name]) + query, last, "/".join(["", *above, last]) + query


def _folder(segment: str) -> str:
    if _WORD.fullmatch(segment) or _NAMESPACE.match(segment):
        return segment[:_LONGEST_PART]
    return _masked(segment)


def _masked(segment: str) -> str:
    if segment.isdigit():
        return "#"
    return namespace_of(segment) + "*"


def _query(parameters: list[str]) -> str:
    names = set()
    for parameter in parameters:
        key, sign, value = parameter.partition("=")
        if not (sign or _WORD.fullmatch(key)):
            key = "*"
        elif key in ROUTING:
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

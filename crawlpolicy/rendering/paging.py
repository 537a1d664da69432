"""Whether a request asks for the next part of a list, which is all that a guessed press may do."""

import re
from collections.abc import Iterable

from crawlpolicy.policy.posts import fields_of, is_query
from crawlpolicy.rendering.resources import ResourceRequest
from crawlpolicy.rendering.words import WORDS

_PAGING, _RISKY = (re.compile(WORDS[name], re.IGNORECASE) for name in ("paging", "risky"))
_NUMBER = re.compile(r"\d+")


def asks_for_more(ask: ResourceRequest, earlier: Iterable[ResourceRequest]) -> bool:
    """It has a page's number or a cursor, or differs from an *earlier* one only in its numbers."""
    path = "/" + ask.url.split("/", 3)[3]
    if _RISKY.search(path.replace("_", " ")):
        return False
    if is_query(ask.url, ask.body) if ask.method == "POST" else _PAGING.search(path):
        return True
    return any(each.key != ask.key and _form_of(each) == _form_of(ask) for each in earlier)


def _form_of(ask: ResourceRequest) -> tuple[str, str]:
    fields = fields_of(ask.url, ask.body)
    return ask.method, _NUMBER.sub("", f"{ask.url.partition('?')[0]} {fields}")

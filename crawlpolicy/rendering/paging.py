"""Whether the request that follows a press asks for the next part of a list, or for an action."""

import re
from collections.abc import Iterable

from crawlpolicy.policy.posts import fields_of, is_query
from crawlpolicy.rendering.resources import ResourceRequest
from crawlpolicy.rendering.words import says

_NUMBER = re.compile(r"\d+")


def asks_for_more(ask: ResourceRequest, earlier: Iterable[ResourceRequest]) -> bool:
    """It has a page's number or a cursor, or differs from an *earlier* one only in its numbers."""
    if _sounds_risky(ask):
        return False
    if _is_paged(ask):
        return True
    return any(each.key != ask.key and _form_of(each) == _form_of(ask) for each in earlier)


def looks_like_an_action(ask: ResourceRequest) -> bool:
    """Such as what "Next" asks for in a shop's checkout."""
    return _sounds_risky(ask) and not _is_paged(ask)


def _sounds_risky(ask: ResourceRequest) -> bool:
    return says("risky", _path_of(ask).replace("_", " "))


def _is_paged(ask: ResourceRequest) -> bool:
    if ask.method == "POST":
        return is_query(ask.url, ask.body)
    return says("paging", _path_of(ask))


def _path_of(ask: ResourceRequest) -> str:
    return "/" + ask.url.split("/", 3)[3]


def _form_of(ask: ResourceRequest) -> tuple[str, str]:
    fields = fields_of(ask.url, ask.body)
    return ask.method, _NUMBER.sub("", f"{ask.url.partition('?')[0]} {fields}")

"""Which of the links in a record may be its own."""

import re
from functools import lru_cache
from itertools import filterfalse
from urllib.parse import unquote, urlsplit

from turbohtml import Element

from crawlpolicy.extraction.page.outlined import OutlinedPage

_ACTION = re.compile(
    r"add[-_]?to[-_]?(?:cart|wish|basket|compare)|wishlist|quick-?view"
    r"|^\?page=\d+$"
    r"|[/=](?:cart|basket|compare|login|signin|sharer?|intent|pin/create)(?![\w-])"
)
#: Links that the markup calls the title of what they lead to.
TITLE_LINKS = (
    'a:is([class*="title" i], [class*="name" i], [class*="subject" i], :has(h2, h3, h4, h5)), '
    ':is(h2, h3, h4, h5) a, :is([class*="title" i], [class*="subject" i]) > a'
)
_WITH_ADDRESS = re.compile(r"=(?:/|%2[fF]|http)")
_SCRIPTED = '[data-href], [data-url], [onclick*="location"]'
_ON_CLICK = re.compile(r"""location(?:\.href)?\s*=\s*['"]([^'"]+)""")
#: Where a record's author, tag or category leads. Other records may well have the same.
_GROUPING = re.compile(
    r"[/?&](?:tags?|categor(?:y|ies)|authors?|users?|members?|profiles?|brands?|labels?)[/=.]",
    re.IGNORECASE,
)


def links_in(page: OutlinedPage, element: Element) -> dict[str, list[Element]]:
    """By URL, the links in or around *element* that lead to another page, and do nothing else."""
    around = element.closest("a[href]")
    anchors = [around] if around else element.select("a[href]")[:60]
    # Such as the terms under an enquiry.
    if any(form.select_one("textarea") for form in element.select("form")):
        anchors = [each for each in anchors if not each.closest("form:has(textarea)")]
    by_href: dict[str, list[Element]] = {}
    for link in anchors:
        by_href.setdefault(link.attr("href") or "#", []).append(link)
    links: dict[str, list[Element]] = {}
    for href, same in by_href.items():
        is_route = href.startswith(("#/", "#!"))
        if (href[0] == "#" and not is_route) or _ACTION.search(href.lower()):
            continue
        url = page.absolute(href)
        if url and (is_route or url.partition("#")[0] != page.url):
            links.setdefault(_without_way_back(url, page), []).extend(same)
    if not links and (
        holder := element if element.matches(_SCRIPTED) else element.select_one(_SCRIPTED)
    ):
        target = _ON_CLICK.search(holder.attr("onclick") or "")
        url = page.absolute(
            target[1] if target else holder.attr("data-href") or holder.attr("data-url")
        )
        if url and url != page.url and not _ACTION.search(url):
            links[url] = [holder]
    return links


def _without_way_back(url: str, page: OutlinedPage) -> str:
    """A parameter that leads back to the listing changes when the record moves to its next page."""
    if not _WITH_ADDRESS.search(url):
        return url
    listing, parts = page.url.partition("?")[0], urlsplit(url)

    def leads_back(parameter: str) -> bool:
        value = unquote(parameter.partition("=")[2]).partition("?")[0]
        return value.startswith(("/", "http")) and value != "/" and page.absolute(value) == listing

    return parts._replace(query="&".join(filterfalse(leads_back, parts.query.split("&")))).geturl()


@lru_cache(maxsize=1024)
def is_grouping(url: str) -> bool:
    return _GROUPING.search(url) is not None


@lru_cache(maxsize=1024)
def shape_of(url: str) -> tuple[str, int, str, frozenset[str]]:
    """What the links of a listing's records have in common."""
    parts = urlsplit(url)
    *folders, _ = parts.path.strip("/").split("/")
    names = frozenset(each.partition("=")[0] for each in parts.query.split("&"))
    return parts.netloc, len(folders), re.sub(r"\d+", "", "".join(folders[:1])), names

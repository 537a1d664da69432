"""One quick pass over an HTML response, for its links and its meta tags."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from cmarkgfm.cmark import Options, github_flavored_markdown_to_html  # type: ignore[import-untyped]
from turbohtml import Element

from crawlpolicy.document.headings import HeadingLinks
from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.places import anchor_text_of, place_of
from crawlpolicy.document.references import base_among
from crawlpolicy.document.text import title_of
from crawlpolicy.document.urls import LONGEST_URL, Resolver, fit_to_show, resolve, without_route

_READ = ("a", "area", "base", "iframe", "link", "meta")
_REFRESH = re.compile(
    r"""\s*([\d.]++)(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(["']?)(.*)""", re.I | re.S
)
# A long <base> would be repeated in every link.
_LONGEST_BROKEN = 2000
# In bytes, of which a link takes about 100 beside its text.
_MOST_LINKS, _LINK_OVERHEAD = 32 * 2**20, 100
# A tree takes many times the size of its page.
_LARGEST_KEPT = 2**19


@dataclass(slots=True, kw_only=True)
class Scan:
    """What a page says to a crawler. It holds the page's tree until it is released."""

    links: list[str]
    """Absolute http(s) URLs that may be followed, once each, in document order."""
    nofollow: list[str]
    """URLs that the page links to only with rel=nofollow."""
    broken: list[str]
    """Links meant as http(s) that a browser could not follow, and the start of overlong ones."""
    alternates: list[str]
    """The page in other languages, as ``<link hreflang>`` names them."""
    canonical: str | None
    meta: list[tuple[str, str]]
    """The name, in lower case, and the content of every ``<meta name>``."""
    title: str
    refresh: str | None
    """Where a meta refresh leads at once, if that is another URL. It is among the links too."""
    is_cut: bool
    """The page has so many links that the last ones were not read."""
    page: ParsedPage = field(repr=False, compare=False)
    _elements: dict[str, Element] = field(repr=False, compare=False)

    def contexts(self, urls: Iterable[str]) -> list[tuple[str, str]]:
        """Return the place and the anchor text of each URL; both are empty if it is no link."""
        elements = map(self._elements.get, urls)
        return [(place_of(link), anchor_text_of(link)) if link else ("", "") for link in elements]

    def release(self, *, keep_tree: bool = False) -> None:
        """Let go of the links' contexts, and of the tree unless it is yet to be taken."""
        self._elements.clear()
        if not keep_tree or len(self.page.body) > _LARGEST_KEPT:
            self.page.release()


def scan(page: ParsedPage, *, obeys_nofollow: bool = True, routes: bool = False) -> Scan:
    """With *routes*, a link keeps a fragment that starts with `/` or `!`."""
    tree, url = page.tree, page.url
    elements = list(tree.iter_elements(_READ))
    base = base_among([each for each in elements if each.tag == "base"], url)
    url_of = Resolver(base, page.encoding, routes=routes).resolve
    headings = HeadingLinks(tree, url) if routes else None
    links: dict[str, Element] = {}
    nofollow: dict[str, None] = {}
    broken: dict[str, None] = {}
    canonical = refresh = None
    meta, alternates = [], []
    room, is_cut = _MOST_LINKS, False

    for element in elements:
        tag = element.tag
        rel = element.attr("rel")
        relations = rel.lower().replace(",", " ").split() if rel else ()
        if tag == "a" or tag == "area":
            href = element.attr("href")
        elif tag == "link":
            href = element.attr("href")
            if canonical is None and href and "canonical" in relations:
                with suppress(ValueError):
                    canonical = url_of(href)
            if href and "alternate" in relations and element.attr("hreflang"):
                with suppress(ValueError):
                    alternates.append(None if "nofollow" in relations else url_of(href))
            if "next" not in relations:
                continue
        elif tag == "meta":
            if name := element.attr("name"):
                meta.append((name.strip().lower(), element.attr("content") or ""))
            href, is_immediate = _refresh_of(element)
        else:
            href = (tag == "iframe" and element.attr("src")) or None
        if href is None:
            continue
        if room < 0:
            is_cut = True
            continue

        try:
            target = url_of(href)
        except ValueError:
            broken[fit_to_show(href)[:_LONGEST_BROKEN]] = None
            room -= _LINK_OVERHEAD
            continue
        if target is None:
            continue
        if headings:
            target = headings.page_of(target)
        if len(target) > LONGEST_URL:
            if (start := f"{target[:_LONGEST_BROKEN]}…") not in broken:
                broken[start] = None
                room -= _LONGEST_BROKEN + _LINK_OVERHEAD
            continue
        if tag == "meta" and is_immediate and refresh is None:
            # A session id stays, if it is all that the refresh adds.
            ways = target, resolve(href, base) or target
            refresh = next((each for each in ways if _leaves(each, url)), None)
        if obeys_nofollow and "nofollow" in relations:
            if target not in nofollow:
                nofollow[target] = None
                room -= len(target) + _LINK_OVERHEAD
        elif target not in links or "next" in relations:
            links[target] = element
            room -= len(target) + _LINK_OVERHEAD

    if headings and headings.page_of(url) != url:
        canonical = headings.page_of(url)
    return Scan(
        links=list(links),
        nofollow=[target for target in nofollow if target not in links],
        broken=list(broken),
        alternates=list(filter(None, alternates)),
        canonical=canonical,
        meta=meta,
        title=title_of(tree),
        refresh=refresh,
        is_cut=is_cut,
        _elements=links,
        page=page,
    )


def scan_markdown(text: str, url: str, *, obeys_nofollow: bool = True) -> Scan:
    """Its links, as GitHub reads them. Meta tags in it say nothing to a crawler."""
    markup = github_flavored_markdown_to_html(text, Options.CMARK_OPT_UNSAFE)
    found = scan(ParsedPage(markup.encode(), url), obeys_nofollow=obeys_nofollow)
    return replace(found, canonical=None, meta=[], refresh=None)


def _leaves(target: str, url: str) -> bool:
    return without_route(target) != without_route(url)


def is_shortened(broken: str) -> bool:
    """Whether one of a scan's broken links is the start of an overlong one."""
    return len(broken) > _LONGEST_BROKEN


def _refresh_of(meta: Element) -> tuple[str | None, bool]:
    """The target of a meta refresh, and whether a browser that runs scripts goes there at once."""
    if (meta.attr("http-equiv") or "").strip().lower() != "refresh":
        return None, False
    target, is_immediate = read_refresh(meta.attr("content") or "")
    return target, is_immediate and not meta.closest("noscript, template")


def read_refresh(value: str) -> tuple[str | None, bool]:
    """The target of a Refresh header or tag, and whether it has no delay."""
    match = _REFRESH.match(value)
    if not match:
        return None, False
    delay, quote, target = match.groups()
    if quote:
        target = target.partition(quote)[0]
    # Browsers ignore the fraction of a second.
    is_delayed = delay.partition(".")[0].strip("0")
    return target or None, not is_delayed

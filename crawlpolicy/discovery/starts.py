"""Where to begin when the user gave only a pattern or an example."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from crawlpolicy.discovery.urls.template import folders_of
from crawlpolicy.document.urls import origin_of, resolve, without_credentials
from crawlpolicy.policy.patterns import Wildcard
from crawlpolicy.policy.scope import pattern_site

#: How many remembered URLs of a site are looked at, and how many of each kind are taken.
REMEMBERED_CANDIDATES = 20_000
_REMEMBERED_MATCHES = 1000
_REMEMBERED_OTHERS = 100


def guesses(pattern: Wildcard) -> list[str]:
    """The site's root, then the literal path and each of its parents."""
    if (site := pattern_site(pattern)) is None:
        return []
    origin = f"{pattern.scheme or 'https'}://{site}"
    path = pattern.literal_path.rstrip("/")
    if pattern.literal_path.endswith(("-", "_", ".", "=")):
        # No page is called `/item-`.
        path = path.rpartition("/")[0]
    return _root_and_parents(origin, path)


def guesses_around(example: str) -> list[str]:
    """The example itself, the site's root, and the folders between them."""
    url = without_credentials(example)
    return list(dict.fromkeys([example, *_root_and_parents(origin_of(url), folders_of(url))]))


def _root_and_parents(origin: str, path: str) -> list[str]:
    urls = [f"{origin}/"]
    while path:
        urls.append(origin + path)
        path = path.rpartition("/")[0]
    return _resolved(urls)


def sitemaps_of(origin: str, named: Iterable[str]) -> list[str]:
    """The sitemaps that robots.txt names, or else the usual one."""
    return _resolved(named, f"{origin}/robots.txt") or [f"{origin}/sitemap.xml"]


def remembered_sample(urls: Iterable[str], is_wanted: Callable[[str], bool]) -> list[str]:
    """Matches first, then the other URLs nearest to the root, which are likeliest to be lists."""
    matches: list[str] = []
    others: list[str] = []
    for url in urls:
        (matches if is_wanted(url) else others).append(url)
    return matches[:_REMEMBERED_MATCHES] + sorted(others, key=len)[:_REMEMBERED_OTHERS]


def _resolved(hrefs: Iterable[str], base: str | None = None) -> list[str]:
    urls: dict[str, None] = {}
    for href in hrefs:
        with suppress(ValueError):
            if url := resolve(href, base):
                urls[url] = None
    return list(urls)

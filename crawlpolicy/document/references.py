"""URLs found in a page, made absolute."""

import re
from collections.abc import Iterable
from contextlib import suppress

from ada_url import join_url
from turbohtml import Document, Element

from crawlpolicy.document.urls import LONGEST_URL, WEB_SCHEMES, without_credentials, without_session

# What the parser, which is slow to call, would give back unchanged. Most images' URLs are so.
_ALREADY_ABSOLUTE = re.compile(
    r"https?://(?:(?!xn--)[a-z0-9-]+\.)+[a-z]+(?:/(?!\.)[\w.,=+~-]*)+(?:\?[\w.,=+~&%/:-]*)?",
    re.ASCII,
)


def absolute(base: str, reference: str | None) -> str | None:
    """Resolve *reference* as a browser does, less any session id. None unless it is http(s)."""
    if not reference or reference.isspace() or reference.startswith("data:"):
        return None
    if _ALREADY_ABSOLUTE.fullmatch(reference):
        return without_session(reference)
    try:
        url = join_url(base, reference)
    except ValueError:
        return None
    return without_session(without_credentials(url)) if url.startswith(WEB_SCHEMES) else None


def base_of(tree: Document, url: str) -> str:
    """What the references of the page at *url* are relative to."""
    return base_among(tree.select("base"), url)


def base_among(bases: Iterable[Element], url: str) -> str:
    """The same, for a caller that has found the page's `base` elements already."""
    for element in bases:
        if (reference := element.attr("href")) is None or element.closest("template"):
            continue
        with suppress(ValueError):
            base = join_url(url, reference)
            if not base.startswith(("data:", "javascript:")):
                return _shortened(base) if len(base) > LONGEST_URL else base
        break
    return url


def _shortened(base: str) -> str:
    """A base that is quick to resolve against. What it made too long stays too long."""
    path, mark, query = base.partition("#")[0].partition("?")
    path = "/".join(segment[:LONGEST_URL] for segment in path.split("/"))
    if len(path) > 4 * LONGEST_URL:
        path = path[: 4 * LONGEST_URL] + "/"
    return path + mark + query[:LONGEST_URL]

"""URLs found in a page, made absolute."""

import re

from ada_url import join_url
from turbohtml import Document

from crawlpolicy.document.urls import WEB_SCHEMES, without_credentials, without_session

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
    base = tree.select_one("base[href]")
    return (base and absolute(url, base.attr("href"))) or url

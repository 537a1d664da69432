"""URLs found in a page, made absolute."""

import re

from ada_url import join_url
from turbohtml import Document

_CREDENTIALS = re.compile(r"^(https?://)[^/]*@")


def absolute(base: str, reference: str | None) -> str | None:
    """Resolve *reference* as a browser does; None unless that gives an http(s) URL."""
    if not reference or reference.isspace() or reference.startswith("data:"):
        return None
    try:
        url = join_url(base, reference)
    except ValueError:
        return None
    if not url.startswith(("https://", "http://")):
        return None
    return _CREDENTIALS.sub(r"\1", url) if "@" in url else url


def base_of(tree: Document, url: str) -> str:
    base = tree.select_one("base[href]")
    return (base and absolute(url, base.attr("href"))) or url

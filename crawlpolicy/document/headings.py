"""Routes that link to a heading, as `#/guide?id=install` does since their `#` is taken."""

import re
from urllib.parse import unquote

from turbohtml import Document

from crawlpolicy.document.urls import with_route, without_route

_WITH_ID = re.compile(r"([^#]*)#([^?]*)\?id=([^&]+)")


class HeadingLinks:
    """Tells whether a page's router means a heading by `?id=`, where others mean a record."""

    def __init__(self, tree: Document, url: str) -> None:
        self._document = without_route(url)
        self._are_used = False
        for heading in tree.select(":is(h1, h2, h3, h4, h5, h6)[id]"):
            link = heading.select_one("a[href]")
            match = _WITH_ID.fullmatch(link.attr("href") or "") if link else None
            if match and unquote(match[3]) == heading.attr("id"):
                self._are_used = True
                break

    def page_of(self, url: str) -> str:
        """The URL without the heading that it may name."""
        match = _WITH_ID.fullmatch(url) if self._are_used else None
        if match and match[1] == self._document:
            return with_route(match[1], match[2])
        return url

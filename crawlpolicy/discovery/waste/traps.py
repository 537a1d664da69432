"""The settings for traps, and the traps that a URL's spelling gives away at once."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from crawlpolicy.discovery.urls.links import nesting_links
from crawlpolicy.discovery.urls.template import target_of

_PARTS = re.compile(r"[^/?&;]+")
# Numbers recur by chance, as in `/2001/01/01/01`.
_NUMBER_ALLOWANCE = 3


@dataclass(frozen=True, slots=True)
class Traps:
    """How much repetition a crawl puts up with. Zero allows any."""

    #: How often one segment may occur in a URL, and how many near-duplicates may come in a row.
    repeats: int = 5
    pages: int = 1000

    def repeat_reason(self, url: str) -> str | None:
        if not self.repeats or url.count("/") + url.count("&") + url.count(";") < self.repeats + 3:
            return None
        for part, count in Counter(_PARTS.findall(target_of(url))).items():
            if count > self.repeats * (_NUMBER_ALLOWANCE if part.isdigit() else 1):
                return self.reason(f"repeats the segment {part[:40]}")
        return None

    def nesting(self, url: str, links: Sequence[str], *, near_duplicate: bool) -> list[str]:
        """The relative links to cut. A page with content gets a level more, and keeps new names."""
        if not self.repeats:
            return []
        found = nesting_links(url, links, max(2, self.repeats - 2 - near_duplicate))
        return [link for link, repeats in found.items() if repeats or near_duplicate]

    def reason(self, repetition: str) -> str:
        return f"{repetition} (CRAWLPOLICY_TRAP_REPEATS={self.repeats})"

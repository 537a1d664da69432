"""Which lane a URL joins, and which lanes are fetched from next."""

from collections.abc import Mapping
from typing import NamedTuple

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.lanes import Lanes

_TIERS = (
    lanes.NEXT, lanes.HIGH, lanes.STARTS, lanes.MAIN, lanes.SITEMAPS, lanes.SPARE, lanes.LOW,
    lanes.RETURNED,
)  # fmt: skip


class Candidate(NamedTuple):
    """A URL that is about to be queued."""

    url: str
    source: str
    wanted: bool
    is_sitemap: bool
    priority: int
    #: Where its link stood on the page, and what it said.
    context: tuple[str, str]


class Order:
    def __init__(self, name: str) -> None:
        self._deepest_first = name == "depth"

    def lane(self, host: Lanes, link: Candidate) -> str:
        if link.source == "redirect":
            return lanes.NEXT
        if link.is_sitemap:
            return lanes.SITEMAPS
        if link.priority:
            return lanes.HIGH if link.priority > 0 else lanes.LOW
        if link.source in ("seed", "guess"):
            return lanes.STARTS
        if link.source in ("sitemap", "known") and not link.wanted:
            return lanes.SPARE
        return lanes.MAIN

    def rank(self, hop: int, serial: int) -> int:
        return ((-hop if self._deepest_first else hop) << 40) + serial

    def choose(
        self, host: Lanes, busy: Mapping[str, int], most: int, capacity: int
    ) -> dict[str, int]:
        """How many URLs to take from which lanes, given how many of each are taken already."""
        for name in _TIERS:
            if name in host and (free := host[name].queued - busy.get(name, 0)) > 0:
                one_by_one = self._deepest_first or name != lanes.MAIN
                return {name: min(free, most, capacity if one_by_one else most)}
        return {}

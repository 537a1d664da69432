"""What a fetched page teaches the order and the traps, and how it shows each of its links."""

from crawlpolicy.discovery.order.ordering import NO_CONTEXT, LinkContext
from crawlpolicy.discovery.order.traits import PageWorth
from crawlpolicy.discovery.urls.links import adds_filter, is_neighbour, original_of
from crawlpolicy.discovery.urls.template import UrlTemplate
from crawlpolicy.discovery.waste.families import Space
from crawlpolicy.document.urls import host_of
from crawlpolicy.ledger.messages import Links
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.ledger.waste import count_links, family_in
from crawlpolicy.store.records import Flag, Row, Source

_NESTS = "is one of the relative links that repeat the same segments ever deeper"


class PageFeedback:
    """One page's effect on discovery. It is made before the links are met, to see which are new."""

    def __init__(self, work: UnitOfWork, row: Row, links: Links, lane: str = "") -> None:
        """`lane` is where the page was taken from. A stored page, read again, has none."""
        self._config, self._work, self._row, self._links = work.config, work, row, links
        self._host = work.queues.lanes(row.host)
        self._lane = lane
        found = [url for url in links.wanted if is_new(work, url)]
        self._found = sum(not self._is_copy(url) for url in found)
        self._near_duplicate = bool(links.near_duplicate) and not (
            any(map(self._is_protected, found)) or self._leads_on()
        )
        origin = PageWorth.WANTED if row.flags & Flag.PROCESS else PageWorth.NOTHING
        self._usual = LinkContext(
            origin=PageWorth.FRUITFUL if self._found else origin,
            feeder=lane,
            vouches=bool(lane) and not self._near_duplicate,
        )
        self._unmet: list[str] = []
        # A page that may give an item, in a family that does, has nothing to prove by its links.
        if not (row.flags & Flag.PROCESS and family_in(work, row).is_paying):
            urls = filter(None, (*links.followed, links.canonical))
            self._unmet = [url for url in urls if is_new(work, url, Flag.ROLES)]
        self._is_usual = not (self._near_duplicate or links.contexts or links.nesting)

    def learn(self) -> None:
        config, row, lane = self._config, self._row, self._lane
        config.order.learn(self._host, lane, self._found)
        if self._links.near_duplicate is None:
            return
        # The links of a family may all redirect to another.
        url = row.parent if row.source == Source.REDIRECT and row.parent else row.url
        Space(self._host, url, lane).count(config.traps.pages, near_duplicate=self._near_duplicate)

    def count_new_links(self) -> None:
        """Call when the links have been met."""
        if self._unmet:
            count_links(self._work, self._row, filter(None, map(self._work.get, self._unmet)))

    def context(self, url: str) -> LinkContext:
        links, traps, usual = self._links, self._config.traps, self._usual
        if self._is_usual:
            return usual
        if url in links.nesting:
            return LinkContext(trap=traps.reason(_NESTS))
        if self._near_duplicate and self._is_own(url) and not self._is_protected(url):
            space = Space(self._host, url)
            if space.stats.doubted:
                return LinkContext(doubt=space.lane)
        place, anchor = links.contexts.get(url, ("", ""))
        return usual._replace(place=place, anchor=anchor, is_next=url == links.next_page)

    def canonical_context(self) -> LinkContext:
        """A canonical URL adds no hop, so nothing else ends a run of ever new ones."""
        traps = self._config.traps
        row: Row | None = self._row
        for _ in range(most := 2 * traps.repeats):
            if row is None or row.source != Source.CANONICAL or row.parent is None:
                return NO_CONTEXT
            row = self._work.get(row.parent)
        reason = traps.reason(f"follows {most} canonical URLs that each name another")
        return LinkContext(trap=reason if most else None)

    def _is_copy(self, url: str) -> bool:
        """Other views of a wanted page may match the process rule, and yet are no find."""
        own = self._row.url.partition("?")[0]
        return (
            bool(self._row.flags & Flag.PROCESS) and url.startswith(own) and original_of(url) == own
        )

    def _is_protected(self, url: str) -> bool:
        """A wanted URL is no trap, unless it is a date or filter variant of the linking page."""
        return url in self._links.wanted and not (
            self._row.flags & Flag.PROCESS
            and (UrlTemplate.of(url).is_dated or adds_filter(url, self._row.url))
        )

    def _leads_on(self) -> bool:
        """Whether it lists new pages of another kind, which are likely to be real."""
        own = Space(self._host, self._row.url).lane
        return any(
            (space := Space(self._host, url)).lane != own
            and not is_neighbour(url, self._row.url)
            and (UrlTemplate.of(url).is_plain or space.stats.has_content)
            for url in self._links.followed
            if self._is_own(url) and not self._work.get(url)
        )

    def _is_own(self, url: str) -> bool:
        return len(url) <= self._config.longest_url and host_of(url) == self._row.host


def is_new(work: UnitOfWork, url: str, roles: int = Flag.PROCESS) -> bool:
    """Whether a URL was not known to have any of these roles."""
    if len(url) > work.config.longest_url:
        return False
    return not ((row := work.get(url)) and row.flags & roles)

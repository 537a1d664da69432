"""What a fetched page teaches the order and the traps, and how it shows each of its links."""

from crawlpolicy.discovery import lanes, shapes
from crawlpolicy.discovery.order import UNSEEN, Sighting
from crawlpolicy.discovery.traits import Origin
from crawlpolicy.discovery.traps import SESSIONS
from crawlpolicy.document.urls import host_of
from crawlpolicy.frontier.keeping.books import Books
from crawlpolicy.frontier.keeping.terms import Terms
from crawlpolicy.frontier.visit import Links
from crawlpolicy.store.records import Flag, Row, Source


class Lesson:
    """Made before the page's links are met, while it can be told which of them are new."""

    def __init__(self, terms: Terms, books: Books, row: Row, links: Links, lane: str = "") -> None:
        """`lane` is where the page was taken from. A stored page, read again, has none."""
        self._terms, self._books, self._row, self._links = terms, books, row, links
        self._host = books.queues.lanes(row.host)
        self._lane = lane
        found = [
            url
            for url in links.wanted
            if url not in links.twins and is_news(books, url, terms.longest_url)
        ]
        self._found = len(found)
        self._dull = bool(links.dull) and not (
            any(map(self._is_protected, found)) or self._leads_on()
        )
        origin = Origin.WANTED if row.flags & Flag.PROCESS else Origin.NOTHING
        self._usual = Sighting(
            origin=Origin.FRUITFUL if found else origin,
            feeder=lane,
            vouches=bool(lane) and not self._dull,
        )
        self._is_usual = not (self._dull or links.contexts or links.echoes or links.twins)

    def learn(self) -> None:
        terms, row, lane = self._terms, self._row, self._lane
        terms.order.learn(self._host, lane, self._found)
        if self._links.dull is None:
            return
        # The links of a family may all redirect to another.
        url = row.parent if row.source == Source.REDIRECT and row.parent else row.url
        family = lane if lane.startswith(lanes.DOUBTED) else terms.traps.family(self._host, url)
        terms.traps.count(self._host, family, url, dull=self._dull)

    def sighting(self, url: str) -> Sighting:
        links, traps, usual = self._links, self._terms.traps, self._usual
        if self._is_usual:
            return usual
        if url in links.echoes:
            return Sighting(trap=traps.echo_reason())
        if url in links.twins:
            return Sighting(doubt=SESSIONS)
        if self._dull and self._is_own(url) and not self._is_protected(url):
            family = traps.family(self._host, url)
            if traps.is_doubted(self._host, family):
                return Sighting(doubt=family)
        context = links.contexts.get(url)
        return usual._replace(place=context[0], anchor=context[1]) if context else usual

    def canonical_sighting(self) -> Sighting:
        """A canonical URL adds no hop, so nothing else ends a run of ever new ones."""
        row: Row | None = self._row
        for _ in range(self._terms.traps.canonicals):
            if row is None or row.source != Source.CANONICAL or row.parent is None:
                return UNSEEN
            row = self._books.get(row.parent)
        return Sighting(trap=self._terms.traps.canonical_reason())

    def _is_protected(self, url: str) -> bool:
        """A wanted URL is no trap, unless it is a date or filter that its own kind brings forth."""
        return url in self._links.wanted and not (
            self._row.flags & Flag.PROCESS
            and (shapes.is_dated(url) or shapes.is_variant(url, self._row.url))
        )

    def _leads_on(self) -> bool:
        """Whether it lists new pages of another kind, which are likely to be real."""
        traps, host = self._terms.traps, self._host
        own = traps.family(host, self._row.url)
        return any(
            (family := traps.family(host, url)) != own
            and not shapes.is_neighbour(url, self._row.url)
            and (shapes.is_plain(url) or traps.has_content(host, family))
            for url in self._links.followed
            if self._is_own(url) and url not in self._links.twins and not self._books.get(url)
        )

    def _is_own(self, url: str) -> bool:
        return len(url) <= self._terms.longest_url and host_of(url) == self._row.host


def is_news(books: Books, url: str, longest: int) -> bool:
    """Whether a wanted URL was not known as one."""
    return len(url) <= longest and not ((row := books.get(url)) and row.flags & Flag.PROCESS)

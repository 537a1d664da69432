"""The events that wait for their commit."""

from collections.abc import Iterator

from crawlpolicy.ledger.messages import (
    CrawlTask,
    DraftPassed,
    Event,
    HostStopped,
    LinksFound,
    RobotsFetched,
    SitemapEntries,
    TaskDone,
)

# A transaction holds a row for each of its links, and no host is served while it lasts.
_LINKS_IN_A_BATCH = 2500
_FEW_LINKS = 250
_MOST_LINKS = 20_000
_MOST_PAGES = 64
_WITH_LINKS = (LinksFound, SitemapEntries, RobotsFetched)


class PendingEvents:
    """Cuts the waiting events into batches of bounded size."""

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._links = 0
        self._pages: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._events)

    @property
    def is_long(self) -> bool:
        return self._links > _MOST_LINKS

    @property
    def is_overfull(self) -> bool:
        """Whether downloads must wait for the store. A few huge pages do not stop all hosts."""
        return self.is_long and len(self._pages) > _MOST_PAGES

    def append(self, event: Event) -> None:
        self._events.append(event)
        if isinstance(event, _WITH_LINKS) and (links := _links_in(event)):
            self._links += links
            self._pages.add(event.task.url)

    def take(self) -> list[Event]:
        """The oldest events, then other hosts' small ones. One host's events keep their order."""
        events, taken, room = self._events, [], _LINKS_IN_A_BATCH
        passing = _LINKS_IN_A_BATCH
        behind: set[str] = set()
        self.clear()
        for event in events:
            links = _links_in(event)
            host = _host_of(event)
            if room > 0:
                room -= links
                taken.append(event)
            elif host not in behind and links <= min(passing, _FEW_LINKS):
                passing -= links
                taken.append(event)
            else:
                behind.add(host)
                self.append(event)
        return taken

    def finished(self) -> Iterator[CrawlTask]:
        """The tasks whose end the ledger has yet to hear of."""
        return (event.task for event in self._events if type(event) is TaskDone)

    def clear(self) -> None:
        self._events = []
        self._links = 0
        self._pages.clear()


def _host_of(event: Event) -> str:
    if isinstance(event, HostStopped):
        return event.host
    if isinstance(event, DraftPassed):
        return ""
    return event.task.host if event.task else ""


def _links_in(event: Event) -> int:
    if type(event) is LinksFound:
        return event.links.size
    if type(event) is RobotsFetched:
        return len(event.sitemaps)
    return len(event.entries) + len(event.broken) if type(event) is SitemapEntries else 0

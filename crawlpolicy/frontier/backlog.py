"""The events that wait for their commit."""

from collections import deque
from collections.abc import Iterator

from crawlpolicy.frontier.messages import Done, Event, Listed, Read
from crawlpolicy.frontier.visit import Visit

# A transaction holds a row for each of its links, and no host is served while it lasts.
_LINKS_IN_A_BATCH = 5000
# Beyond this, downloads pause until the store has caught up.
_MOST_LINKS = 20_000


class Backlog:
    def __init__(self) -> None:
        self._events: deque[Event] = deque()
        self._links = 0

    def __bool__(self) -> bool:
        return bool(self._events)

    @property
    def is_overfull(self) -> bool:
        return self._links > _MOST_LINKS

    def append(self, event: Event) -> None:
        self._events.append(event)
        self._links += _links_in(event)

    def take(self) -> list[Event]:
        """The oldest events, as many as one batch may have."""
        events, floor = [], self._links - _LINKS_IN_A_BATCH
        while self._events and (self._links > floor or not _links_in(self._events[0])):
            events.append(event := self._events.popleft())
            self._links -= _links_in(event)
        return events

    def finished(self) -> Iterator[Visit]:
        """The visits whose end the store has yet to hear of."""
        return (event.visit for event in self._events if type(event) is Done)

    def clear(self) -> None:
        self._events.clear()
        self._links = 0


def _links_in(event: Event) -> int:
    if type(event) is Read:
        return len(event.links.followed) + len(event.links.nofollow)
    return len(event.entries) if type(event) is Listed else 0

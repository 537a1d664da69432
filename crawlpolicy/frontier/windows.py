"""The part of each host's queue that is in memory, and which hosts are due."""

import asyncio
from collections import deque
from collections.abc import Callable
from itertools import islice
from time import monotonic

from scrapy import Request

from crawlpolicy.frontier.messages import Want
from crawlpolicy.frontier.visit import Visit
from crawlpolicy.network.hosts import Host

#: The longest that an event waits for its commit.
COMMIT_DELAY = 0.1

# A window is filled this long before its host is due, so that one batch serves many hosts.
_LEAD = 1.5 * COMMIT_DELAY
_LEAST_SIZE = 32
_MOST_READY = 512


class Window:
    __slots__ = ("busy", "closed", "fresh", "host", "out", "queued", "ready", "timer", "waiting")

    def __init__(self, host: Host) -> None:
        self.host = host
        #: Visits that are taken from the store and not yet reported done.
        self.busy: dict[str, Visit] = {}
        #: Those among them that wait to be sent, each with its request if it is a retry.
        self.waiting: list[tuple[Visit, Request | None]] = []
        #: How many are being fetched or read.
        self.out = 0
        #: The store's count of its queued URLs, and whether uncommitted links may add to it.
        self.queued = 0
        self.fresh = False
        #: It only finishes the visits that have begun, as its host is being handed over.
        self.closed = False
        self.ready = False
        self.timer: asyncio.TimerHandle | None = None


class Windows(dict[str, Window]):
    """A URL is handed out only when its host is due, so waiting takes no room in the downloader."""

    def __init__(
        self,
        *,
        on_ready: Callable[[], None],
        on_hungry: Callable[[float], None],
        on_dropped: Callable[[Visit], None],
    ) -> None:
        self._on_ready = on_ready
        self._on_hungry = on_hungry
        self._on_dropped = on_dropped
        self._ready: deque[Window] = deque()
        self._hungry: dict[Window, None] = {}

    @property
    def is_hungry(self) -> bool:
        return bool(self._hungry)

    def pop_due(self) -> tuple[Visit, Request | None] | None:
        """Hosts that are due take turns."""
        while self._ready:
            window = self._ready.popleft()
            window.ready = False
            host = window.host
            if window.waiting and window.out < host.capacity and host.pace.ready_at <= monotonic():
                entry = window.waiting.pop(0)
                entry[0].out = True
                window.out += 1
                self.review(window)
                return entry
            self.review(window)
        return None

    def take_back(self, visit: Visit, retry: Request | None = None) -> None:
        """A visit has been read, or wants another attempt."""
        if visit.out:
            visit.out = False
            window = self[visit.host]
            window.out -= 1
            if retry:
                window.waiting.insert(0, (visit, retry))
            else:
                window.fresh = True
            self.review(window)

    def wants(self) -> list[Want]:
        wants = []
        for window in list(islice(self._hungry, max(0, _MOST_READY - len(self._ready)))):
            window.fresh = False
            host = window.host
            paced = host.pace.gap or not host.answered
            most = 1 if paced else max(_LEAST_SIZE, 4 * host.capacity)
            wants.append(Want(host.name, most, host.capacity, list(window.busy.values())))
        return wants

    def fill(self, window: Window, visits: list[Visit]) -> None:
        window.busy.update((visit.url, visit) for visit in visits)
        window.waiting += ((visit, None) for visit in visits)
        self._hungry.pop(window, None)

    def drop(self, window: Window, keep: int = 0) -> None:
        """Give back visits that have not begun, so that they reserve nothing."""
        dropped, window.waiting = window.waiting[keep:], window.waiting[:keep]
        for visit, _ in dropped:
            self._on_dropped(visit)

    def review(self, window: Window) -> None:
        """Work out what a window is waiting for: its host, the store, or the engine."""
        if window.timer:
            window.timer.cancel()
            window.timer = None
        host = window.host
        # A URL whose retries were cut short at each turn would never be done with.
        retrying = window.waiting and window.waiting[0][1]
        if host.stopped or not host.held or (window.closed and not retrying):
            self._hungry.pop(window, None)
            self.drop(window)
            return
        capacity = host.capacity
        if capacity == 1 and len(window.waiting) > 1 and host.pace.gap:
            # A retry that was given back would begin its count anew.
            self.drop(window, keep=sum(1 for _, retry in window.waiting if retry) or 1)
        wait = host.pace.ready_at - monotonic()
        if window.waiting and window.out < capacity:
            if wait > 0:
                self._review_in(window, wait)
            elif not window.ready:
                window.ready = True
                self._ready.append(window)
                self._on_ready()
        # One at a time, the next URLs are chosen only when the last page is read. That makes the
        # order repeatable.
        low = (
            len(window.waiting) < 2 * capacity
            if capacity > 1
            else not (window.waiting or window.out)
        )
        if window.closed or not (low and (window.fresh or window.queued > len(window.busy))):
            self._hungry.pop(window, None)
        elif wait > _LEAD:
            self._hungry.pop(window, None)
            self._review_in(window, wait - _LEAD)
        elif window.fresh or window not in self._hungry:
            self._hungry[window] = None
            plenty = (
                not window.queued > len(window.busy)
                and len(window.waiting) + window.out >= capacity
            )
            self._on_hungry(COMMIT_DELAY if plenty else max(0.0, wait - COMMIT_DELAY / 2))

    def _review_in(self, window: Window, seconds: float) -> None:
        if window.timer is None:
            window.timer = asyncio.get_running_loop().call_later(
                seconds + 0.001, self.review, window
            )

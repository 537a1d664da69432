"""The part of each host's queue that is in memory, and which hosts are due."""

import asyncio
from collections import deque
from collections.abc import Callable
from itertools import islice
from time import monotonic

from scrapy import Request

from crawlpolicy.frontier.task import CrawlTask
from crawlpolicy.ledger.messages import RefillRequest
from crawlpolicy.network.hosts import Host

#: The longest that an event waits for its commit.
COMMIT_DELAY = 0.1

# A window is filled this long before its host is due, so that one batch serves many hosts.
_LEAD = 1.5 * COMMIT_DELAY
_LEAST_SIZE = 32
_MOST_READY = 512


class HostBuffer:
    __slots__ = ("busy", "closed", "fresh", "host", "out", "queued", "ready", "timer", "waiting")

    def __init__(self, host: Host) -> None:
        self.host = host
        #: Visits that are taken from the store and not yet reported done.
        self.busy: dict[str, CrawlTask] = {}
        #: Those among them that wait to be sent, each with its request if it is a retry.
        self.waiting: list[tuple[CrawlTask, Request | None]] = []
        #: How many are being fetched or read.
        self.out = 0
        #: The store's count of its queued URLs, and whether uncommitted links may add to it.
        self.queued = 0
        self.fresh = False
        #: It only finishes the visits that have begun, as its host is being handed over.
        self.closed = False
        self.ready = False
        self.timer: asyncio.TimerHandle | None = None


class HostBuffers(dict[str, HostBuffer]):
    """A URL is handed out only when its host is due, so waiting takes no room in the downloader."""

    def __init__(
        self,
        *,
        on_ready: Callable[[], None],
        on_needs_refill: Callable[[float], None],
        on_dropped: Callable[[CrawlTask], None],
    ) -> None:
        self._on_ready = on_ready
        self._on_needs_refill = on_needs_refill
        self._on_dropped = on_dropped
        self._ready: deque[HostBuffer] = deque()
        self._needing_refill: dict[HostBuffer, None] = {}

    @property
    def needs_refill(self) -> bool:
        return bool(self._needing_refill)

    def pop_due(self) -> tuple[CrawlTask, Request | None] | None:
        """Hosts that are due take turns."""
        while self._ready:
            buffer = self._ready.popleft()
            buffer.ready = False
            host = buffer.host
            if buffer.waiting and buffer.out < host.capacity and host.pace.ready_at <= monotonic():
                entry = buffer.waiting.pop(0)
                entry[0].out = True
                buffer.out += 1
                self.review(buffer)
                return entry
            self.review(buffer)
        return None

    def take_back(self, task: CrawlTask, retry: Request | None = None) -> None:
        """A visit has been read, or wants another attempt."""
        if task.out:
            task.out = False
            buffer = self[task.host]
            buffer.out -= 1
            if retry:
                buffer.waiting.insert(0, (task, retry))
            else:
                buffer.fresh = True
            self.review(buffer)

    def refills(self) -> list[RefillRequest]:
        refills = []
        for buffer in list(islice(self._needing_refill, max(0, _MOST_READY - len(self._ready)))):
            buffer.fresh = False
            host = buffer.host
            paced = host.pace.gap or not host.answered
            most = 1 if paced else max(_LEAST_SIZE, 4 * host.capacity)
            refills.append(
                RefillRequest(host.name, most, host.capacity, list(buffer.busy.values()))
            )
        return refills

    def fill(self, buffer: HostBuffer, tasks: list[CrawlTask]) -> None:
        buffer.busy.update((task.url, task) for task in tasks)
        buffer.waiting += ((task, None) for task in tasks)
        self._needing_refill.pop(buffer, None)

    def drop(self, buffer: HostBuffer, keep: int = 0) -> None:
        """Give back visits that have not begun, so that they reserve nothing."""
        dropped, buffer.waiting = buffer.waiting[keep:], buffer.waiting[:keep]
        for task, _ in dropped:
            self._on_dropped(task)

    def review(self, buffer: HostBuffer) -> None:
        """Work out what a window is waiting for: its host, the store, or the engine."""
        if buffer.timer:
            buffer.timer.cancel()
            buffer.timer = None
        host = buffer.host
        # A URL whose retries were cut short at each turn would never be done with.
        retrying = buffer.waiting and buffer.waiting[0][1]
        if host.stopped or not host.held or (buffer.closed and not retrying):
            self._needing_refill.pop(buffer, None)
            self.drop(buffer)
            return
        capacity = host.capacity
        if capacity == 1 and len(buffer.waiting) > 1 and host.pace.gap:
            # A retry that was given back would begin its count anew.
            self.drop(buffer, keep=sum(1 for _, retry in buffer.waiting if retry) or 1)
        wait = host.pace.ready_at - monotonic()
        if buffer.waiting and buffer.out < capacity:
            if wait > 0:
                self._review_in(buffer, wait)
            elif not buffer.ready:
                buffer.ready = True
                self._ready.append(buffer)
                self._on_ready()
        # One at a time, the next URLs are chosen only when the last page is read. That makes the
        # order repeatable.
        low = (
            len(buffer.waiting) < 2 * capacity
            if capacity > 1
            else not (buffer.waiting or buffer.out)
        )
        if buffer.closed or not (low and (buffer.fresh or buffer.queued > len(buffer.busy))):
            self._needing_refill.pop(buffer, None)
        elif wait > _LEAD:
            self._needing_refill.pop(buffer, None)
            self._review_in(buffer, wait - _LEAD)
        elif buffer.fresh or buffer not in self._needing_refill:
            self._needing_refill[buffer] = None
            plenty = (
                not buffer.queued > len(buffer.busy)
                and len(buffer.waiting) + buffer.out >= capacity
            )
            self._on_needs_refill(COMMIT_DELAY if plenty else max(0.0, wait - COMMIT_DELAY / 2))

    def _review_in(self, buffer: HostBuffer, seconds: float) -> None:
        if buffer.timer is None:
            buffer.timer = asyncio.get_running_loop().call_later(
                seconds + 0.001, self.review, buffer
            )

"""The part of each host's queue that is in memory, and which hosts are due."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from crawlpolicy.frontier.task import LONG_WAIT, TaskState
from crawlpolicy.ledger.messages import CrawlTask, RefillRequest
from crawlpolicy.network.clock import Clock
from crawlpolicy.network.hosts import Host

#: The longest that an event waits for its commit.
COMMIT_DELAY = 0.1

# A buffer is filled this long before its host is due, so that one batch serves many hosts.
_LEAD = 1.5 * COMMIT_DELAY
_LEAST_SIZE = 32
_MOST_READY = 512


@dataclass(slots=True, eq=False)
class HostBuffer:
    """The tasks that one host has been given."""

    host: Host
    #: Those that are not yet reported done, by URL, and those among them that wait to be sent.
    busy: dict[str, TaskState] = field(default_factory=dict)
    waiting: list[TaskState] = field(default_factory=list)
    #: How many are being fetched or read.
    in_flight: int = 0
    #: The ledger's count of its queued URLs, and whether uncommitted links may add to it.
    queued: int = 0
    may_grow: bool = False
    #: It only finishes the tasks that have begun, as its host is being handed over.
    closed: bool = False
    is_ready: bool = False
    timer: asyncio.TimerHandle | None = None

    @property
    def can_send(self) -> bool:
        """Tasks with no reservation stand last."""
        has_task = bool(self.waiting) and self.waiting[0].is_reserved
        return has_task and self.in_flight < self.host.capacity


class HostBuffers:
    """Hands out a task only when its host is due, so that waiting takes no room in Scrapy."""

    def __init__(
        self,
        clock: Clock,
        *,
        on_ready: Callable[[], None],
        on_needs_refill: Callable[[float], None],
        on_dropped: Callable[[TaskState], None],
    ) -> None:
        self._clock = clock
        self._on_ready = on_ready
        self._on_needs_refill = on_needs_refill
        self._on_dropped = on_dropped
        self._buffers: dict[str, HostBuffer] = {}
        self._ready: deque[HostBuffer] = deque()
        self._needing_refill: dict[HostBuffer, None] = {}
        #: The tasks that are being fetched or read.
        self.in_flight: set[TaskState] = set()

    @property
    def needs_refill(self) -> bool:
        return bool(self._needing_refill)

    def hosts_with_queue(self) -> list[Host]:
        return [buffer.host for buffer in self._buffers.values() if buffer.queued]

    def has_queue(self, name: str) -> bool:
        return self._buffers[name].queued > 0

    def has_tasks(self, name: str, *, unsent: bool = False) -> bool:
        buffer = self._buffers[name]
        return bool(buffer.waiting if unsent else buffer.busy)

    def open(self, host: Host) -> None:
        self._buffers.setdefault(host.name, HostBuffer(host)).closed = False

    def close(self, name: str) -> None:
        self._buffers[name].closed = True
        self.review(name)

    def forget(self, name: str) -> bool:
        """Remove a host's buffer, if nothing is left in it."""
        if self._buffers[name].busy or self._buffers[name].in_flight:
            return False
        del self._buffers[name]
        return True

    def pop_due(self) -> TaskState | None:
        """Hosts that are due take turns."""
        state = None
        while self._ready and state is None:
            buffer = self._ready.popleft()
            domain = buffer.host.domain
            if domain and domain.is_crowded(partial(self._make_ready, buffer)):
                continue
            buffer.is_ready = False
            if buffer.can_send and buffer.host.pace.ready_at <= self._clock.now():
                state = buffer.waiting.pop(0)
                self.in_flight.add(state)
                buffer.in_flight += 1
            self._review(buffer)
        return state

    def take_back(self, state: TaskState, *, retry: bool = False) -> None:
        """A task has been read, or wants another attempt."""
        if state in self.in_flight:
            self.in_flight.remove(state)
            buffer = self._buffers[state.host]
            buffer.in_flight -= 1
            if retry:
                buffer.waiting.insert(0, state)
            else:
                buffer.may_grow = True
            self._review(buffer)

    def remove(self, name: str, url: str, *, done: bool) -> None:
        self._buffers[name].busy.pop(url, None)
        self._buffers[name].queued -= done

    def refills(self) -> list[RefillRequest]:
        refills = []
        for buffer in islice(self._needing_refill, max(0, _MOST_READY - len(self._ready))):
            buffer.may_grow = False
            host = buffer.host
            paced = host.pace.gap or not host.answered
            most = 1 if paced else max(_LEAST_SIZE, 4 * host.capacity)
            unreserved = [state for state in buffer.waiting if not state.is_reserved]
            states = [state for state in buffer.busy.values() if state not in unreserved]
            refills.append(
                RefillRequest(
                    host.name,
                    most,
                    host.capacity,
                    busy=[state.task for state in states],
                    unread=[state.task for state in states if not state.is_read],
                    unreserved=[state.task for state in unreserved],
                )
            )
        return refills

    def fill(self, name: str, tasks: Iterable[CrawlTask]) -> list[TaskState]:
        """Take the tasks that the ledger has reserved room for. Return the new ones."""
        buffer, new = self._buffers[name], []
        for task in tasks:
            if state := buffer.busy.get(task.url):
                state.is_reserved = True
            else:
                state = buffer.busy[task.url] = TaskState.of(task)
                new.append(state)
        buffer.waiting = sorted(buffer.waiting + new, key=lambda state: not state.is_reserved)
        self._needing_refill.pop(buffer, None)
        return new

    def set_queued(self, name: str, queued: int) -> None:
        buffer = self._buffers.get(name)
        if buffer and buffer.host.held:
            buffer.queued = queued
            if not queued:
                self._drop(buffer)
            self._review(buffer)

    def drop_all(self) -> None:
        """Give back every task that has not begun, and ask for no more."""
        for buffer in self._buffers.values():
            buffer.queued = 0
            self._drop(buffer)

    def clear(self) -> None:
        for buffer in self._buffers.values():
            buffer.waiting.clear()
            buffer.busy.clear()

    def review(self, name: str) -> None:
        if name in self._buffers:
            self._review(self._buffers[name])

    def _drop(self, buffer: HostBuffer, keep: Sequence[TaskState] = ()) -> None:
        """Give back tasks that have not begun, so that they reserve nothing."""
        dropped = [state for state in buffer.waiting if state not in keep]
        buffer.waiting = list(keep)
        for state in dropped:
            self._on_dropped(state)

    def _review(self, buffer: HostBuffer) -> None:
        """Work out what a buffer is waiting for: its host, the ledger, or the engine."""
        if buffer.timer:
            buffer.timer.cancel()
            buffer.timer = None
        host = buffer.host
        if not host.held:
            buffer.queued = 0
        # A URL whose retries were cut short at each turn would never be done with.
        retrying = buffer.waiting and buffer.waiting[0].retry
        if host.stopped or not host.held or (buffer.closed and not retrying):
            self._needing_refill.pop(buffer, None)
            self._drop(buffer)
            return
        wait = host.pace.ready_at - self._clock.now()
        if buffer.waiting and wait > LONG_WAIT:
            self._give_way(buffer)
        elif len(buffer.waiting) > 1 and host.pace.gap:
            self._drop(buffer, keep=_retries(buffer) or buffer.waiting[:1])
        if buffer.can_send:
            if wait > 0:
                self._review_in(buffer, wait)
            elif not buffer.is_ready:
                self._make_ready(buffer)
        self._ask_for_refill(buffer, wait)

    def _give_way(self, buffer: HostBuffer) -> None:
        """Leave what the limits allow to the hosts that can use it now."""
        self._drop(buffer, keep=_retries(buffer))
        for state in buffer.waiting:
            if state.is_reserved:
                state.is_reserved = False
                self._on_needs_refill(COMMIT_DELAY)

    def _make_ready(self, buffer: HostBuffer) -> None:
        buffer.is_ready = True
        self._ready.append(buffer)
        self._on_ready()

    def _ask_for_refill(self, buffer: HostBuffer, wait: float) -> None:
        capacity, has_more = buffer.host.capacity, buffer.queued > len(buffer.busy)
        is_low = len(buffer.waiting) < 2 * capacity
        is_open = not buffer.closed
        if buffer.waiting and not buffer.waiting[-1].is_reserved:
            is_low = not buffer.waiting[0].is_reserved and buffer.in_flight < capacity
            is_open = has_more = True
        elif capacity == 1:
            # The next URL is chosen only when the last page is read, so the order is repeatable.
            is_low = not (buffer.waiting or buffer.in_flight)
        if not (is_open and is_low and (buffer.may_grow or has_more)):
            self._needing_refill.pop(buffer, None)
        elif wait > _LEAD:
            self._needing_refill.pop(buffer, None)
            self._review_in(buffer, wait - _LEAD)
        elif buffer.may_grow or buffer not in self._needing_refill:
            self._needing_refill[buffer] = None
            plenty = not has_more and len(buffer.waiting) + buffer.in_flight >= capacity
            self._on_needs_refill(COMMIT_DELAY if plenty else max(0.0, wait - COMMIT_DELAY / 2))

    def _review_in(self, buffer: HostBuffer, seconds: float) -> None:
        if buffer.timer is None:
            buffer.timer = self._clock.call_later(seconds, partial(self._review, buffer))


def _retries(buffer: HostBuffer) -> list[TaskState]:
    """These must stay in the buffer, since the queue does not keep their count of attempts."""
    return [state for state in buffer.waiting if state.retry]

"""Where the crawl meets the store: events go in by the batch, and visits come out."""

import asyncio
import logging
import os
from math import inf
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler

from crawlpolicy.cluster.leases import HostLeases
from crawlpolicy.frontier.backlog import Backlog
from crawlpolicy.frontier.buffers import COMMIT_DELAY, HostBuffers
from crawlpolicy.frontier.delivery import Delivery, Fields
from crawlpolicy.frontier.task import CrawlTask, Links
from crawlpolicy.ledger.messages import (
    Batch,
    HostStopped,
    LinksFound,
    Result,
    RobotsFetched,
    SitemapEntries,
    TaskDone,
)
from crawlpolicy.ledger.thread import LedgerThread
from crawlpolicy.network import engine
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED, Host
from crawlpolicy.store.records import Flag

logger = logging.getLogger(__name__)

_HEARTBEAT = 0.5
# Downloads pause at this many pages in extraction. More would only be more to redo after a crash.
_MOST_EXTRACTING = 16 + 4 * (os.cpu_count() or 1)


class Frontier:
    def __init__(self, crawler: Crawler, store: LedgerThread) -> None:
        self._crawler = crawler
        self._store = store
        self._network = network = Network.of(crawler)
        self.buffers = HostBuffers(
            on_ready=self._wake, on_needs_refill=self._sync_in, on_dropped=self._drop
        )
        lease = store.writer.assigner.leases.seconds if store.writer.database.shared else None
        self.leases = HostLeases(network, self.buffers, lease)
        self.delivery = Delivery(crawler)
        self.counts = store.writer.start.record.counts
        self.round = store.writer.start.record.round
        #: Nothing is left to fetch.
        self.over = False
        self._events = Backlog()
        self._taken: set[CrawlTask] = set()
        self._extracting: set[CrawlTask] = set()
        self._arrived: set[str] = set()
        self._stopped: set[str] = set()
        # Sitemaps whose next entries wait for the store.
        self._readers: list[asyncio.Future[None]] = []
        self._due = asyncio.Event()
        self._deadline = inf
        self._timer: asyncio.TimerHandle | None = None
        #: Rises when the store forgets what it was told, so that caches of what it knows can too.
        self.epoch = 0
        network.hosts.on_needed = self._need
        network.hosts.on_change = self._host_changed
        network.hosts.on_waiting = self._wake

    def next_visit(self) -> tuple[CrawlTask, Request | None] | None:
        behind = len(self._extracting) >= _MOST_EXTRACTING or self._events.is_overfull
        return None if behind else self.buffers.pop_due()

    def retry(self, task: CrawlTask, request: Request) -> None:
        self.buffers.take_back(task, None if task.closed else request)

    def read(self, task: CrawlTask, links: Links) -> None:
        """A page's links are known, so its host may go on while it is extracted."""
        if not task.closed:
            self._events.append(LinksFound(task, links))
            self._extracting.add(task)
        self._leave_window(task)

    async def list_entries(self, listed: SitemapEntries) -> bool:
        """Store some of a sitemap's entries. Return whether to go on with it."""
        task = listed.task
        if task.closed:
            return False
        self._events.append(listed)
        self._readers.append(turn := asyncio.get_running_loop().create_future())
        self._sync_in(0)
        await turn
        return not (task.closed or engine.is_closing(self._crawler))

    def finish(self, done: TaskDone) -> None:
        task = done.task
        self._leave_window(task)
        if len(self._extracting) == _MOST_EXTRACTING:
            self._wake()
        self._extracting.discard(task)
        if not task.closed:
            task.closed = True
            self._events.append(done)
            self._taken.discard(task)
            self._sync_in(COMMIT_DELAY if self._taken else 0)

    async def commit(self, done: TaskDone) -> Fields | None:
        """Finish a visit that has an item. Return its provenance, if it is to be exported now."""
        promise = None if done.task.closed else self.delivery.promise(done.task.url)
        self.finish(done)
        return await promise if promise else None

    async def sync(self, *, closing: bool) -> Result:
        """Wait until a batch is due, then commit it and act on the result."""
        await self._due.wait()
        self._due.clear()
        self._deadline = inf
        was_overfull = self._events.is_overfull
        batch = self._batch(closing)
        asked_at, cut_short = monotonic(), bool(self._events)
        result = await self._store.run(self._store.writer.commit, batch)
        if not self._events.is_long:
            self._read_on()
        self._apply(result)
        if not result.over:
            self.leases.renewed(asked_at)
        done = (event.task.url for event in batch.events if type(event) is TaskDone)
        await self.delivery.hand_out(result.given, done)
        if was_overfull:
            self._wake()
        self._sync_in(0 if cut_short or (result.unfinished and not closing) else _HEARTBEAT)
        return result

    def start(self) -> None:
        self._due.set()

    def wind_down(self) -> bool:
        """Give back what has not begun. Return whether all the rest has been committed."""
        for buffer in self.buffers.values():
            self.buffers.drop(buffer)
        self._sync_in(COMMIT_DELAY)
        return not (self._taken or self._events)

    def abandon(self) -> None:
        """Nothing that is under way may be reported any more."""
        for task in self._taken:
            task.closed = True
        for buffer in self.buffers.values():
            buffer.waiting.clear()
            buffer.busy.clear()
        self._taken.clear()
        self._events.clear()
        self._arrived.clear()
        self._stopped.clear()
        self.epoch += 1
        self.delivery.abandon()
        self._read_on()

    def _read_on(self) -> None:
        while self._readers:
            self._readers.pop().set_result(None)

    def _batch(self, closing: bool) -> Batch:
        events = self._events.take()
        under_way = [*self._taken, *self._events.finished()]
        for event in events:
            if type(event) is TaskDone:
                buffer = self.buffers[event.task.host]
                buffer.busy.pop(event.task.url, None)
                buffer.queued -= 1
                self.leases.used(buffer.host)
        reports, released = self.leases.handover()
        return Batch(
            events=events,
            refills=() if closing else self.buffers.refills(),
            pages=len(under_way),
            items=sum(1 for task in under_way if task.flags & Flag.PROCESS),
            reports=reports,
            needed=self.leases.still_needed(),
            released=released,
            exported=self.delivery.exported(),
            closing=closing,
        )

    def _apply(self, result: Result) -> None:
        self.counts, self.over = result.counts, result.over
        for warning in result.warnings:
            logger.warning("%s", warning)
        if result.evicted:
            if self.leases.holds_any:
                logger.warning("This worker was away for too long, and others took its hosts.")
            self.abandon()
            self.leases.evicted()
        for name, lease in result.leases.items():
            self._stopped.discard(name)
            # The store may not know that it is stopped, and would wait for its queue for ever.
            if (host := self.leases.adopt(name, lease).host).stopped:
                self._host_changed(host)
        for name, tasks in result.tasks.items():
            self._taken.update(tasks)
            self.buffers.fill(self.buffers[name], tasks)
        for name, queued in result.queued.items():
            if (buffer := self.buffers.get(name)) and buffer.host.held:
                buffer.queued = queued
                if not queued:
                    self.buffers.drop(buffer)
                self.buffers.review(buffer)
        for buffer in self.buffers.values() if result.limited else ():
            buffer.queued = 0
            self.buffers.drop(buffer)
        for name in result.recalled:
            self.leases.recall(name)
        # Hosts that were left out of this batch for lack of room come next.
        if result.tasks and self.buffers.needs_refill:
            self._sync_in(COMMIT_DELAY)

    def _leave_window(self, task: CrawlTask) -> None:
        if task.out and task.flags & Flag.START and not task.closed:
            self._arrive(task)
        self.buffers.take_back(task)

    def _arrive(self, task: CrawlTask) -> None:
        site = self._network.origins.get(task.origin)
        if site and not site.failure and task.origin not in self._arrived:
            if len(self._arrived) > 10_000:
                self._arrived.clear()
            self._arrived.add(task.origin)
            self._events.append(RobotsFetched(task, site.robots.sitemaps))

    def _drop(self, task: CrawlTask) -> None:
        if task.attempts:
            self.finish(TaskDone(task=task, verdict=INTERRUPTED))
        else:
            self._taken.discard(task)
            self.buffers[task.host].busy.pop(task.url, None)
            self._sync_in(COMMIT_DELAY)

    def _need(self, host: Host) -> None:
        self.leases.needed[host.name] = host
        self._sync_in(0)

    def _host_changed(self, host: Host) -> None:
        self.leases.changed[host.name] = host
        if host.stopped and host.name not in self._stopped:
            self._stopped.add(host.name)
            self._events.append(HostStopped(host.name, host.stopped, list(host.streak)))
        if buffer := self.buffers.get(host.name):
            self.buffers.review(buffer)
        # A rest must be on record before a crash can lose it.
        self._sync_in(0 if host.pace.rest_until > monotonic() else COMMIT_DELAY)

    def _wake(self) -> None:
        engine.wake(self._crawler)

    def _sync_in(self, seconds: float) -> None:
        if seconds <= 0:
            self._due.set()
        elif (deadline := monotonic() + seconds) < self._deadline:
            self._deadline = deadline
            if self._timer:
                self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(seconds, self._due.set)

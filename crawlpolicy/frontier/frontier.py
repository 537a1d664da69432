"""Where the crawl meets the store: events go in by the batch, and visits come out."""

import asyncio
import logging
import os
from math import inf
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler

from crawlpolicy.frontier.backlog import Backlog
from crawlpolicy.frontier.delivery import Delivery, Fields
from crawlpolicy.frontier.messages import Arrived, Batch, Done, Listed, Read, Result, Stopped
from crawlpolicy.frontier.tenancy import Tenancy
from crawlpolicy.frontier.thread import StoreThread
from crawlpolicy.frontier.visit import Links, Visit
from crawlpolicy.frontier.windows import COMMIT_DELAY, Windows
from crawlpolicy.network import engine
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED, Host
from crawlpolicy.store.records import Flag

logger = logging.getLogger(__name__)

_HEARTBEAT = 0.5
# Downloads pause at this many pages in extraction. More would only be more to redo after a crash.
_MOST_EXTRACTING = 16 + 4 * (os.cpu_count() or 1)


class Frontier:
    def __init__(self, crawler: Crawler, store: StoreThread) -> None:
        self._crawler = crawler
        self._store = store
        self._network = network = Network.of(crawler)
        self.windows = Windows(on_ready=self._wake, on_hungry=self._sync_in, on_dropped=self._drop)
        lease = store.keeper.crew.leases.seconds if store.keeper.database.shared else None
        self.tenancy = Tenancy(network, self.windows, lease)
        self.delivery = Delivery(crawler)
        self.counts = store.keeper.beginning.record.counts
        self.round = store.keeper.beginning.record.round
        #: Nothing is left to fetch.
        self.over = False
        self._events = Backlog()
        self._taken: set[Visit] = set()
        self._extracting: set[Visit] = set()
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

    def next_visit(self) -> tuple[Visit, Request | None] | None:
        behind = len(self._extracting) >= _MOST_EXTRACTING or self._events.is_overfull
        return None if behind else self.windows.pop_due()

    def retry(self, visit: Visit, request: Request) -> None:
        self.windows.take_back(visit, None if visit.closed else request)

    def read(self, visit: Visit, links: Links) -> None:
        """A page's links are known, so its host may go on while it is extracted."""
        if not visit.closed:
            self._events.append(Read(visit, links))
            self._extracting.add(visit)
        self._leave_window(visit)

    async def list_entries(self, listed: Listed) -> bool:
        """Store some of a sitemap's entries. Return whether to go on with it."""
        visit = listed.visit
        if visit.closed:
            return False
        self._events.append(listed)
        self._readers.append(turn := asyncio.get_running_loop().create_future())
        self._sync_in(0)
        await turn
        return not (visit.closed or engine.is_closing(self._crawler))

    def finish(self, done: Done) -> None:
        visit = done.visit
        self._leave_window(visit)
        if len(self._extracting) == _MOST_EXTRACTING:
            self._wake()
        self._extracting.discard(visit)
        if not visit.closed:
            visit.closed = True
            self._events.append(done)
            self._taken.discard(visit)
            self._sync_in(COMMIT_DELAY if self._taken else 0)

    async def commit(self, done: Done) -> Fields | None:
        """Finish a visit that has an item. Return its provenance, if it is to be exported now."""
        promise = None if done.visit.closed else self.delivery.promise(done.visit.url)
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
        result = await self._store.run(self._store.keeper.commit, batch)
        if not self._events.is_long:
            self._read_on()
        self._apply(result)
        if not result.over:
            self.tenancy.renewed(asked_at)
        done = (event.visit.url for event in batch.events if type(event) is Done)
        await self.delivery.hand_out(result.given, done)
        if was_overfull:
            self._wake()
        self._sync_in(0 if cut_short or (result.unfinished and not closing) else _HEARTBEAT)
        return result

    def start(self) -> None:
        self._due.set()

    def wind_down(self) -> bool:
        """Give back what has not begun. Return whether all the rest has been committed."""
        for window in self.windows.values():
            self.windows.drop(window)
        self._sync_in(COMMIT_DELAY)
        return not (self._taken or self._events)

    def abandon(self) -> None:
        """Nothing that is under way may be reported any more."""
        for visit in self._taken:
            visit.closed = True
        for window in self.windows.values():
            window.waiting.clear()
            window.busy.clear()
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
            if type(event) is Done:
                window = self.windows[event.visit.host]
                window.busy.pop(event.visit.url, None)
                window.queued -= 1
                self.tenancy.used(window.host)
        reports, released = self.tenancy.handover()
        return Batch(
            events=events,
            wants=() if closing else self.windows.wants(),
            pages=len(under_way),
            items=sum(1 for visit in under_way if visit.flags & Flag.PROCESS),
            reports=reports,
            needed=self.tenancy.still_needed(),
            released=released,
            exported=self.delivery.exported(),
            closing=closing,
        )

    def _apply(self, result: Result) -> None:
        self.counts, self.over = result.counts, result.over
        for warning in result.warnings:
            logger.warning("%s", warning)
        if result.evicted:
            if self.tenancy.holds_any:
                logger.warning("This worker was away for too long, and others took its hosts.")
            self.abandon()
            self.tenancy.evicted()
        for name, lease in result.leases.items():
            self._stopped.discard(name)
            # The store may not know that it is stopped, and would wait for its queue for ever.
            if (host := self.tenancy.adopt(name, lease).host).stopped:
                self._host_changed(host)
        for name, visits in result.visits.items():
            self._taken.update(visits)
            self.windows.fill(self.windows[name], visits)
        for name, queued in result.queued.items():
            if (window := self.windows.get(name)) and window.host.held:
                window.queued = queued
                if not queued:
                    self.windows.drop(window)
                self.windows.review(window)
        for window in self.windows.values() if result.limited else ():
            window.queued = 0
            self.windows.drop(window)
        for name in result.recalled:
            self.tenancy.recall(name)
        # Hosts that were left out of this batch for lack of room come next.
        if result.visits and self.windows.is_hungry:
            self._sync_in(COMMIT_DELAY)

    def _leave_window(self, visit: Visit) -> None:
        if visit.out and visit.flags & Flag.START and not visit.closed:
            self._arrive(visit)
        self.windows.take_back(visit)

    def _arrive(self, visit: Visit) -> None:
        site = self._network.sites.get(visit.origin)
        if site and not site.failure and visit.origin not in self._arrived:
            if len(self._arrived) > 10_000:
                self._arrived.clear()
            self._arrived.add(visit.origin)
            self._events.append(Arrived(visit, site.robots.sitemaps))

    def _drop(self, visit: Visit) -> None:
        if visit.attempts:
            self.finish(Done(visit=visit, verdict=INTERRUPTED))
        else:
            self._taken.discard(visit)
            self.windows[visit.host].busy.pop(visit.url, None)
            self._sync_in(COMMIT_DELAY)

    def _need(self, host: Host) -> None:
        self.tenancy.needed[host.name] = host
        self._sync_in(0)

    def _host_changed(self, host: Host) -> None:
        self.tenancy.changed[host.name] = host
        if host.stopped and host.name not in self._stopped:
            self._stopped.add(host.name)
            self._events.append(Stopped(host.name, host.stopped, list(host.streak)))
        if window := self.windows.get(host.name):
            self.windows.review(window)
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

"""Where the crawl meets the ledger: events go in by the batch, and tasks come out."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable, Sequence
from math import inf

from scrapy import Request
from scrapy.http import Response

from crawlpolicy.cluster.leases import HostLeases
from crawlpolicy.frontier.buffers import COMMIT_DELAY, HostBuffers
from crawlpolicy.frontier.delivery import Delivery, Send, StagedItem
from crawlpolicy.frontier.pending_events import PendingEvents
from crawlpolicy.frontier.task import LONG_WAIT, TaskState
from crawlpolicy.ledger.messages import (
    LINKS_AT_ONCE,
    Batch,
    BatchResult,
    Draft,
    DraftPassed,
    HostStopped,
    Links,
    LinksFound,
    RequestsFound,
    RobotsFetched,
    SampleRead,
    SitemapEntries,
    TaskDone,
)
from crawlpolicy.ledger.thread import LedgerThread
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED, Host
from crawlpolicy.policy.kinds import LearnedKinds
from crawlpolicy.policy.robots import Robots
from crawlpolicy.store.records import Flag, RoundState

logger = logging.getLogger(__name__)

_HEARTBEAT = 0.5
# Downloads pause at this many items in pipelines. More would only be more to redo after a crash.
_MOST_IN_PIPELINES = 16 + 4 * (os.cpu_count() or 1)

#: Takes an item of several pages through the user's pipelines before the commit.
PassDraft = Callable[[Draft], Awaitable[DraftPassed]]


class Frontier:
    """Gathers what happens to tasks, commits it in batches, and keeps the buffers filled."""

    def __init__(
        self, network: Network, ledger: LedgerThread, send: Send, pass_draft: PassDraft
    ) -> None:
        self._network, self._ledger, self._clock = network, ledger, network.hosts.clock
        #: Called when there may be a task to fetch, or the round is over.
        self.on_ready: Callable[[], None] = lambda: None
        self.is_extraction_behind: Callable[[], bool] = lambda: False
        self.buffers = HostBuffers(
            self._clock, on_ready=self._wake, on_needs_refill=self.sync_in, on_dropped=self._drop
        )
        self.delivery = Delivery(send, self._room_in_pipelines)
        self._pass_draft = pass_draft
        #: By key, from when the ledger hands one over until it is told the result.
        self._drafts: dict[str, asyncio.Task[None]] = {}
        self.counts = ledger.start.record.counts
        #: This worker's sample, which each batch offers until the ledger has the job's kinds.
        self.sample: SampleRead | None = None
        self.kinds: LearnedKinds | None = None
        #: Nothing is left to fetch, and how the round then ends.
        self.over = False
        self.ending: RoundState | None = None
        #: Rises when the ledger forgets what it was told, so that caches of what it knows can too.
        self.epoch = 0
        self._leases = HostLeases(network, self.buffers, ledger.lease_seconds)
        self._events = PendingEvents()
        self._robots: dict[str, Callable[[], Robots] | None] = {}
        self._taken: set[TaskState] = set()
        self._in_pipelines: set[TaskState] = set()
        self._is_paused = False
        #: What the ledger has been told of: the origins of starts, and stopped hosts.
        self._start_origins: set[str] = set()
        self._stopped: set[str] = set()
        #: Sitemaps and long pages whose next URLs wait for the ledger.
        self._readers: list[asyncio.Future[None]] = []
        self._due = asyncio.Event()
        self._deadline = inf
        self._timer: asyncio.TimerHandle | None = None
        network.on_robots = self._robots.__setitem__
        hosts = network.hosts
        hosts.are_leased = True
        hosts.on_needed, hosts.on_change, hosts.on_waiting = self._need, self._changed, self._wake

    def next_task(self) -> TaskState | None:
        in_pipelines = len(self._in_pipelines) + len(self.delivery)
        is_full = in_pipelines >= _MOST_IN_PIPELINES or self._events.is_overfull
        self._is_paused = is_full or self.is_extraction_behind()
        return None if self._is_paused else self.buffers.pop_due()

    def retry(self, state: TaskState, request: Request) -> None:
        state.retry = request
        self._network.bodies.release(state)
        self.buffers.take_back(state, retry=not state.ended)

    def add_links(self, state: TaskState, links: Links, *, is_first: bool) -> None:
        if not state.ended:
            self._events.append(LinksFound(state.task, links, is_first))

    def end_links(self, state: TaskState) -> None:
        """A page's links are known, so its host may go on while it is extracted."""
        if not state.ended:
            self._in_pipelines.add(state)
            state.is_read = True
        self._leave_buffer(state)

    def add_requests(self, event: RequestsFound) -> None:
        self._events.append(event)
        self.over = False
        self.sync_in(COMMIT_DELAY)

    async def add_entries(self, state: TaskState, entries: SitemapEntries) -> bool:
        """Store some of a sitemap's entries. Return whether to go on with it."""
        if not state.ended:
            self._events.append(entries)
            await self.until_stored()
        return not (state.ended or self._network.hosts.closed)

    async def until_stored(self) -> None:
        """Wait for the next commit that leaves room for more links."""
        self._readers.append(turn := asyncio.get_running_loop().create_future())
        self.sync_in(0)
        await turn

    def finish(self, state: TaskState, done: TaskDone) -> None:
        """End a task. Only the first call counts."""
        self._leave_buffer(state)
        self._network.bodies.release(state)
        self._in_pipelines.discard(state)
        self._room_in_pipelines()
        if not state.ended:
            state.ended = True
            self._events.append(done)
            self._taken.discard(state)
            self.over &= self._network.hosts.closed
            self.sync_in(COMMIT_DELAY if self._taken and not self._is_paused else 0)

    async def commit(
        self, state: TaskState, done: TaskDone, response: Response, items: Sequence[StagedItem]
    ) -> None:
        """End a task whose page has items, and wait until those that are given out have arrived."""
        decided = None if state.ended else self.delivery.stage(state.url, response, items)
        self.finish(state, done)
        for arrival in await decided if decided else ():
            await arrival

    def sync_in(self, seconds: float) -> None:
        """Have the next batch committed within this time."""
        if seconds <= 0:
            self._due.set()
        elif (deadline := self._clock.now() + seconds) < self._deadline:
            self._deadline = deadline
            if self._timer:
                self._timer.cancel()
            self._timer = self._clock.call_later(seconds, self._due.set)

    async def until_due(self) -> None:
        await self._due.wait()
        self._due.clear()
        self._deadline = inf

    async def sync(self, exported: int | None) -> None:
        """Commit one batch, and act on the result."""
        batch = self._batch(exported)
        asked_at, cut_short = self._clock.now(), bool(self._events)
        result = await self._ledger.commit(batch)
        if not self._events.is_long:
            self._read_on()
        self._apply(result)
        # Once it is over, the engine may be closing already, and could not take up more work.
        if not batch.closing and (result.tasks or not self.over):
            self.over = result.over and not self._events
        if not (result.over and result.evicted):
            self._leases.renewed(asked_at)
        decided = (each.task.url for each in batch.events if type(each) is TaskDone)
        self.delivery.hand_out(result.given, decided)
        if self._is_paused or self.over:
            self._wake()
        self.sync_in(0 if cut_short or (result.unfinished and not batch.closing) else _HEARTBEAT)

    def wind_down(self) -> bool:
        """Give back what has not begun. Return whether all the rest is committed and delivered."""
        self.buffers.drop_all()
        self._wake()
        self.sync_in(COMMIT_DELAY)
        return not (self._taken or self._events or self._drafts) and self.delivery.is_idle

    def last_batch(self, exported: int | None) -> Batch:
        handover = self._leases.handover(everything=True)
        return Batch(handover=handover, exported=exported, closing=True)

    def abandon(self) -> None:
        """Nothing that is under way may be reported any more."""
        for state in self._taken:
            state.ended = True
            self._network.bodies.release(state)
        for each in (self.buffers, self._taken, self._events, self._start_origins, self._stopped):
            each.clear()
        while self._drafts:
            self._drafts.popitem()[1].cancel()
        self.epoch += 1
        self.delivery.abandon()
        self._read_on()

    def _batch(self, exported: int | None) -> Batch:
        events, closing = self._events.take(), self._network.hosts.closed
        under_way = [state.task for state in self._taken if state.is_reserved]
        under_way += self._events.finished()
        for event in events:
            if type(event) is TaskDone:
                self.buffers.remove(event.task.host, event.task.url, done=True)
                self._leases.note(event.task.host, urgent=False)
            elif type(event) is DraftPassed:
                self._drafts.pop(event.key, None)
        handover, robots = self._leases.handover(), self._robots.copy()
        self._robots.clear()
        return Batch(
            events=events,
            refills=() if closing else self.buffers.refills(),
            pages=len(under_way) + len(self._drafts),
            items=sum(1 for task in under_way if task.flags & Flag.EXTRACTED),
            handover=handover,
            robots=robots,
            exported=exported,
            closing=closing,
            sample=self.sample,
        )

    def _unreserve_blocked(self) -> None:
        """Other hosts can use the pages that are kept for tasks which have long been blocked."""
        long_ago = self._clock.now() - LONG_WAIT
        for state in self.buffers.in_flight:
            if state.blocked_since < long_ago:
                state.is_reserved = False

    def _apply(self, result: BatchResult) -> None:
        self.counts, self.ending = result.counts, result.ending or self.ending
        self.kinds = self.kinds or result.kinds
        for warning in result.warnings:
            logger.warning("%s", warning)
        for seed, target in result.openings:
            self._network.trust.scope.open_redirect(seed, target)
        if result.evicted:
            if self._leases.holds_any:
                logger.warning("This worker was away for too long, and others took its hosts.")
            self.abandon()
            self._leases.evicted()
        for name, lease in result.assignment.leases.items():
            self._stopped.discard(name)
            # The ledger may not know that it is stopped, and would wait for its queue for ever.
            if (host := self._leases.adopt(name, lease)).stopped:
                self._changed(host)
        for draft in result.drafts:
            self._drafts[draft.key] = asyncio.create_task(self._pass(draft))
        for name, tasks in result.tasks.items():
            self._taken.update(self.buffers.fill(name, tasks))
        for name, queued in result.queued.items():
            self.buffers.set_queued(name, queued)
        if result.fully_reserved:
            self._unreserve_blocked()
        if result.limited:
            self.buffers.drop_all()
            for state in self.buffers.in_flight:
                if not state.is_reserved:
                    self._network.hosts[state.host].turn_away()
        for name in result.assignment.recalled:
            self._leases.recall(name)
        # Hosts that were left out of this batch for lack of room come next.
        if result.tasks and self.buffers.needs_refill:
            self.sync_in(COMMIT_DELAY)

    async def _pass(self, draft: Draft) -> None:
        self._events.append(await self._pass_draft(draft))
        self.sync_in(COMMIT_DELAY)

    def _read_on(self) -> None:
        while self._readers:
            self._readers.pop().set_result(None)

    def _leave_buffer(self, state: TaskState) -> None:
        if state.task.flags & Flag.START and state in self.buffers.in_flight and not state.ended:
            rules = self._network.origins.get(state.origin)
            if rules and not rules.failure and state.origin not in self._start_origins:
                if len(self._start_origins) > 10_000:
                    self._start_origins.clear()
                self._start_origins.add(state.origin)
                sitemaps = rules.robots.sitemaps
                for start in range(0, len(sitemaps) or 1, LINKS_AT_ONCE):
                    part = sitemaps[start : start + LINKS_AT_ONCE]
                    self._events.append(RobotsFetched(state.task, part, state.plain_http))
        self.buffers.take_back(state)

    def _drop(self, state: TaskState) -> None:
        if state.attempts:
            self.finish(state, state.done(INTERRUPTED, fetched_at=None))
        else:
            self._taken.discard(state)
            self.buffers.remove(state.host, state.url, done=False)
            self.sync_in(COMMIT_DELAY)

    def _need(self, host: Host) -> None:
        self._leases.need(host)
        self.sync_in(0)

    def _changed(self, host: Host) -> None:
        self._leases.note(host.name, urgent=True)
        if host.stopped and host.name not in self._stopped:
            self._stopped.add(host.name)
            self._events.append(HostStopped(host.name, host.stopped, list(host.streak)))
        self.buffers.review(host.name)
        # A rest must be on record before a crash can lose it.
        self.sync_in(0 if host.pace.rest_until > self._clock.now() else COMMIT_DELAY)

    def _room_in_pipelines(self) -> None:
        if self._is_paused or self.over:
            self._wake()

    def _wake(self) -> None:
        self.on_ready()

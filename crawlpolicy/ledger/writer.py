"""The single commit point: a batch of events in, one transaction, the next URLs out."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from scrapy.settings import BaseSettings

from crawlpolicy.cluster.assigner import HostAssigner
from crawlpolicy.job import Job
from crawlpolicy.ledger import limits, rounds
from crawlpolicy.ledger.admission import Admission
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.dequeue import take
from crawlpolicy.ledger.events import Events
from crawlpolicy.ledger.items import Items
from crawlpolicy.ledger.messages import Batch, Result, TaskDone
from crawlpolicy.ledger.queues import LaneCache, Queues
from crawlpolicy.ledger.seeds import SeedLoader
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.network.extension import Network
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.roles import Roles
from crawlpolicy.store.database import Database
from crawlpolicy.store.leases import LEASE_SECONDS
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Counts, Flag, RoundState
from crawlpolicy.store.tables import Tables

logger = logging.getLogger(__name__)

T = TypeVar("T")

# Three heartbeats must fit into the part of a lease in which a worker may fetch.
_SHORTEST_LEASE = 3.0


class LedgerWriter:
    def __init__(
        self,
        database: Database,
        job: Job,
        options: dict[str, Any],
        stale_after: float,
        launched: float,
    ) -> None:
        def begin() -> tuple[rounds.RoundStart, HostAssigner]:
            start = rounds.begin(database, job, options, stale_after, launched)
            return start, HostAssigner(database, start.record, alone=start.alone)

        self.database = database
        self.retry_seconds = 60.0
        self.start, self.assigner = self._transact(begin)
        if (theirs := self.start.record.options["limits"]) != job.limits():
            logger.warning("This worker keeps to the limits that the running round began with.")
            job = job.model_copy(update=theirs)
        self._job = job
        self._tables = Tables(database, self.start.record.id)
        self._denied = self._transact(self._tables.denied)
        self._seeding = SeedLoader(job)
        self._lanes: LaneCache = {}
        self._openings = 0
        self._batch = 0
        self._exported = 0
        #: The last try at this batch that got as far as its commit.
        self._attempt: tuple[Result, float] | None = None
        #: What is cached may be ahead of the database, after a transaction that was undone.
        self._unsure = False
        self._final_state: RoundState | None = None

    @property
    def retry_seconds(self) -> float:
        """How long work is tried again while the database is away."""
        return self.database.retry_seconds

    @retry_seconds.setter
    def retry_seconds(self, seconds: float) -> None:
        self.database.retry_seconds = seconds

    def prepare(self, roles: Roles, network: Network, settings: BaseSettings) -> None:
        lease = settings.getfloat("CRAWLPOLICY_LEASE_SECONDS", LEASE_SECONDS)
        self.assigner.leases.seconds = max(lease, _SHORTEST_LEASE)
        self._config = RunConfig.of(
            self._job,
            roles,
            network,
            settings,
            worker=self.assigner.leases.worker,
            round=self.start.record.round,
            denied=self._denied,
        )

    def reader(self) -> JobReader:
        reader = JobReader.open(self.database, self._job.name)
        # The last worker to leave stores how the round ended. The others know it too.
        reader.record.state = self._final_state or reader.record.state
        return reader

    def commit(self, batch: Batch) -> Result:
        self._batch += 1
        self._attempt = None
        result, now = self._transact(lambda: self._commit(batch), self.assigner.leases.seconds)
        self.assigner.committed(batch, result, now)
        self._unsure = result.evicted
        return result

    def stay(self) -> None:
        """Show that this worker is alive before it has anything to commit."""
        if self.database.shared:
            self._transact(lambda: self.assigner.leases.prolong(self.database.now()))

    def leave(self, batch: Batch, *, over: bool, owing: bool) -> bool:
        """Give the hosts back. Return whether this ends the round, as the last worker's leaving."""
        database, tables, leases = self.database, self._tables, self.assigner.leases
        ends = False

        def leave() -> None:
            nonlocal ends
            database.lock(tables.job)
            alive, current = leases.standing()[0], self._is_current()
            if ends and not (alive or current):
                return  # Only the answer to the commit was lost.
            if alive and current:
                self._lanes.clear()
                queues = Queues(tables, self._config.order, Counts(), self._lanes)
                self.assigner.exchange(batch, Result(Counts()), queues, database.now())
                queues.flush()
            leases.leave(owing=max(self._exported, batch.exported or 0) if owing else None)
            ends = False
            if over and current and not tables.has_open_queue():
                self._final_state = rounds.final_state(tables, self._job)
                if ends := not database.is_running(tables.job):
                    rounds.end(tables, self._final_state)

        self._transact(leave)
        return ends

    def _transact(self, work: Callable[[], T], limit: float | None = None) -> T:
        def attempt() -> T:
            with self.database.transaction(limit):
                return work()

        return self.database.retrying(attempt)

    def _commit(self, batch: Batch) -> tuple[Result, float]:
        database, leases = self.database, self.assigner.leases
        database.lock(self._tables.job)
        now = database.now()
        alive, stored = leases.standing() if database.shared else (True, self._batch - 1)
        # The connection may have broken between the commit and its answer.
        if self._attempt and stored == self._batch:
            return self._attempt
        if database.shared and not self._is_current():
            return Result(self.start.record.counts, evicted=True, over=True), now
        if self._unsure:
            self._lanes.clear()
            self.assigner.failed()
        self._unsure = True
        result = Result(self._tables.counts())
        # A database that has lost commits, as in a failover, knows less than this worker does.
        if alive := alive and stored == self._batch - 1:
            self._apply(batch, result, now)
        else:
            result.evicted = True
            leases.rejoin(now)
        self._exported = max(self._exported, batch.exported or 0)
        taken = [task for tasks in result.tasks.values() for task in tasks]
        pages = alive * batch.pages + len(taken)
        items = alive * batch.items + sum(bool(task.flags & Flag.PROCESS) for task in taken)
        leases.renew(now, self._batch, pages, items, self._exported)
        self._attempt = (result, now)
        return self._attempt

    def _apply(self, batch: Batch, result: Result, now: float) -> None:
        config, tables, counts = self._config, self._tables, result.counts
        queues = Queues(tables, config.order, counts, self._lanes)
        work = UnitOfWork(tables, queues, counts)
        items = Items(config, work)
        admission = Admission(config, work, items)
        events = Events(config, work, items, admission)

        if counts.openings > self._openings:
            for seed, target in tables.openings(after=self._openings):
                config.roles.scope.open_redirect(seed, target)
            self._openings = counts.openings
        visited = (event.task.host for event in batch.events if type(event) is TaskDone)
        queues.load([*visited, *(refill.host for refill in batch.refills)])
        queues.load_lanes(queues.seen)
        events.apply(batch.events)
        if not counts.seeded and not batch.closing:
            self._seeding.add_some(work, admission)
        if counts.urgent:
            events.refresh_stale(all_of_them=False)
        items.review_held()
        self._halt_at_limits(queues, result)
        work.flush()

        self.assigner.exchange(batch, result, queues, now)
        if batch.refills:
            pages, reserved = self.assigner.reserved()
            budget = limits.Budget(self._job, counts, batch.pages + pages, batch.items + reserved)
            result.tasks = take(config, work, batch.refills, budget)
        result.unfinished = counts.urgent or not counts.seeded
        if not (batch.pages or batch.closing or result.tasks or result.unfinished):
            queues.flush()
            if not (tables.has_open_queue() or self.assigner.reserved()[0]):
                result.unfinished = events.refresh_stale(all_of_them=True)
                if not result.unfinished:
                    items.release_held()
                    result.over = True

        queues.load(result.queued)
        for host, queue in queues.seen.items():
            result.queued[host] = 0 if queue.halt else queue.queued
        result.given, result.warnings = items.given, work.warnings
        self._sample(counts, now, last=result.over)
        work.flush()
        queues.flush()
        tables.put_counts(counts, now)

    def _halt_at_limits(self, queues: Queues, result: Result) -> None:
        job, counts = self._job, result.counts
        for host, queue in queues.seen.items():
            reason = limits.page_limit(job, counts, queue) or limits.item_limit(job, counts, queue)
            if reason and not queue.halt:
                queue = queues.edit(host)
                queue.halt, queue.halt_reason = Outcome.LIMIT_REACHED, reason
        if reason := limits.page_limit(job, counts) or limits.item_limit(job, counts):
            result.limited = True
            self._tables.halt_all(Outcome.LIMIT_REACHED, reason)
        if self.database.shared:
            # The review of leases that follows reads the queues from the database.
            queues.flush()

    def _sample(self, counts: Counts, now: float, *, last: bool) -> None:
        # Samples thin out as a round grows older, so that a long one keeps a few hundred.
        step = max(0.25, (now - self.start.record.started_at) / 50)
        if last or now - counts.sampled_at >= step:
            counts.sampled_at = now
            self._tables.put_sample(now, counts)

    def _is_current(self) -> bool:
        """Whether the round that this worker joined is still under way."""
        sql = "SELECT 1 FROM jobs WHERE id = ? AND round = ? AND state = ?"
        return bool(
            self.database.value(sql, [self._tables.job, self._config.round, str(RoundState.OPEN)])
        )

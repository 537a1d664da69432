"""The single commit point: a batch of events in, one transaction, the next URLs out."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from crawlpolicy.cluster.assigner import HostAssigner
from crawlpolicy.cluster.messages import Assignment
from crawlpolicy.ledger import limits, rounds
from crawlpolicy.ledger.admission import Admission
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.dequeue import dequeue
from crawlpolicy.ledger.events import Events
from crawlpolicy.ledger.items import Items
from crawlpolicy.ledger.kinds import store_sample, with_stored_kinds
from crawlpolicy.ledger.messages import Batch, BatchResult, CrawlTask, TaskDone
from crawlpolicy.ledger.queues import LaneCache
from crawlpolicy.ledger.seeds import SeedLoader
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.robots import Robots
from crawlpolicy.store import jobs
from crawlpolicy.store.database import Database
from crawlpolicy.store.packing import to_json
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Flag, RoundState
from crawlpolicy.store.tables import Tables

logger = logging.getLogger(__name__)

T = TypeVar("T")


class LedgerWriter:
    """One worker's part in a round: it begins or joins it, commits batches, and leaves."""

    def __init__(
        self, database: Database, config: RunConfig, clock: Callable[[], float], age: float = 0.0
    ) -> None:
        """*age* is the seconds since this run's command was given."""

        def begin() -> tuple[rounds.RoundStart, HostAssigner]:
            now = clock()
            start = rounds.begin(database, config, now, now - age)
            record, seconds = start.record, config.lease_seconds
            tables = Tables(database, record.id)
            return start, HostAssigner(tables, record, now, seconds, alone=start.alone)

        self._database, self._clock = database, clock
        database.retry_seconds = config.retry_seconds
        start, self.assigner = self._transact(begin)
        self.start = start._replace(predecessors=dict(self.assigner.predecessors))
        self._leases = self.assigner.leases
        job, their_limits = config.job, start.record.options["limits"]
        if their_limits != job.limits():
            logger.warning("This worker keeps to the limits that the running round began with.")
            job = job.model_copy(update=their_limits)
        self._config = replace(
            config, job=job, round=start.record.round, worker=self._leases.worker
        )
        self._tables = Tables(database, start.record.id)
        # Credentials may have been wrong, or may have gained rights since.
        self._denied = {} if job.has_credentials else self._transact(self._tables.denied)
        self._retries_challenges = start.resumed
        self._robots: dict[str, Robots] = {}
        self._seeds = SeedLoader(job)
        self._lanes: LaneCache = {}
        self._openings = self._batch = 0
        self._exported: int | None = None
        #: The last try at this batch that got as far as its commit, and its time.
        self._attempt: tuple[BatchResult, float] | None = None
        #: What is cached may be ahead of the database, after a transaction that was undone.
        self._unsure = False
        self._final_state: RoundState | None = None

    def reader(self) -> JobReader:
        reader = JobReader.open(self._database, self._config.job.name)
        # The last worker to leave stores how the round ended. The others know it too.
        reader.record.state = self._final_state or reader.record.state
        return reader

    def commit(self, batch: Batch) -> BatchResult:
        self._batch += 1
        self._attempt = None
        for origin, robots in batch.robots.items():
            self._robots.pop(origin, None)
            if robots:
                self._robots[origin] = robots
        result, now = self._transact(lambda: self._commit(batch), self._leases.seconds)
        lost = list(self.assigner.held) if result.evicted else batch.handover.released
        self.assigner.committed(lost, result.assignment.leases, now)
        self._openings += len(result.openings)
        self._unsure = result.evicted
        self._retries_challenges = False
        if batch.exported is not None and not result.evicted:
            self._exported = batch.exported
        return result

    def heartbeat(self) -> None:
        """Show that this worker is alive before it has anything to commit."""
        if self._database.shared:
            self._transact(lambda: self._leases.prolong(self._clock()))

    def leave(self, batch: Batch, *, over: bool, owing: bool) -> bool:
        """Give the hosts back. Return whether this worker is the last, and concludes the round."""
        database, tables = self._database, self._tables
        ends = False

        def leave() -> None:
            nonlocal ends
            database.lock(tables.job)
            alive, current = self._leases.status()[0], self._is_current()
            if ends and not alive:
                return  # Only the answer to the commit was lost.
            if alive and current:
                work = UnitOfWork(self._config, tables, {})
                self._save_hosts(work, batch, self._clock())
                self._settle_predecessors(batch)
                work.queues.flush()
            self._leases.leave(owing=(batch.exported or self._exported or 0) if owing else None)
            ends = False
            if over and current and not tables.has_open_queue():
                self._final_state = rounds.final_state(tables, self._config.job)
                ends = not database.is_running(tables.job)
                if ends:
                    rounds.conclude(tables, self._config.round, self._final_state, self._clock())

        self._transact(leave)
        return ends

    def end_round(self) -> None:
        """Close a concluded round, unless another run has taken it up meanwhile."""

        def end() -> None:
            self._database.lock(self._tables.job)
            if self._final_state and self._is_current() and self._tables.counts().concluded:
                jobs.close_round(self._database, self._tables.job, self._final_state)

        self._transact(end)

    def _transact(self, work: Callable[[], T], limit: float | None = None) -> T:
        def attempt() -> T:
            with self._database.transaction(limit):
                return work()

        return self._database.retrying(attempt)

    def _commit(self, batch: Batch) -> tuple[BatchResult, float]:
        shared, leases = self._database.shared, self._leases
        self._database.lock(self._tables.job)
        now = self._clock()
        alive, stored = leases.status() if shared else (True, self._batch - 1)
        # The connection may have broken between the commit and its answer.
        if self._attempt and stored == self._batch:
            return self._attempt
        if shared and not self._is_current():
            return BatchResult(counts=self.start.record.counts, evicted=True, over=True), now
        if self._unsure:
            self._lanes.clear()
            self.assigner.rolled_back()
        self._unsure = True
        pages = items = 0
        # A database that has lost commits, as in a failover, knows less than this worker does.
        if alive and stored == self._batch - 1:
            result = self._apply(batch, now)
            taken = [task for tasks in result.tasks.values() for task in tasks]
            pages = batch.pages + len(taken)
            items = batch.items + sum(bool(task.flags & Flag.PROCESS) for task in taken)
        else:
            result = BatchResult(counts=self._tables.counts(), evicted=True)
            leases.rejoin(now)
        leases.renew(now, self._batch, pages, items, batch.exported or self._exported or 0)
        self._attempt = (result, now)
        return self._attempt

    def _apply(self, batch: Batch, now: float) -> BatchResult:
        if self._config.awaits_kinds:
            self._config = with_stored_kinds(self._config, self._tables)
        work = UnitOfWork(self._config, self._tables, self._lanes)
        waiting = self._config.awaits_kinds
        if waiting and batch.sample:
            store_sample(work, batch.sample)
        counts, queues = work.counts, work.queues
        items = Items(work)
        admission = Admission(work, items, self._robots, self._denied)
        events = Events(work, items, admission)

        for seed, target in self._new_openings(work):
            self._config.roles.scope.open_redirect(seed, target)
        visited = (event.task.host for event in batch.events if type(event) is TaskDone)
        queues.load([*visited, *(refill.host for refill in batch.refills)])
        queues.load_lanes(queues.seen)
        events.apply(batch.events)
        if self._retries_challenges:
            events.retry_challenged()
        if not (counts.seeded or batch.closing or waiting):
            self._seeds.add_some(work, admission)
        if counts.urgent:
            events.refresh_stale(all_of_them=False)
        items.review_held()
        limited = self._halt_at_limits(work)
        work.flush()

        self._save_hosts(work, batch, now)
        assignment = Assignment()
        if not batch.closing:
            assignment = self.assigner.assign(batch.handover, queues.open_hosts(), now)
        self._settle_predecessors(batch)
        tasks = self._dequeue(work, batch)
        unfinished, over = counts.urgent or not counts.seeded, False
        if waiting:
            unfinished = batch.sample is not None
        elif not (batch.pages or batch.closing or tasks or unfinished):
            queues.flush()
            if not (self._tables.has_open_queue() or self.assigner.reserved()[0]):
                unfinished = events.refresh_stale(all_of_them=True) or not items.release_held()
                over = not unfinished
        if over:
            events.deny_walled_redirects()

        queued = queues.sizes([*assignment.leases, *assignment.reviewed])
        # Samples thin out as a round grows older, so that a long one keeps a few hundred.
        if over or now - counts.sampled_at >= max(0.25, (now - self.start.record.started_at) / 50):
            counts.sampled_at = now
            self._tables.put_sample(now, counts)
        work.flush()
        queues.flush()
        self._tables.put_counts(counts, now)
        return BatchResult(
            counts=counts,
            tasks=tasks,
            queued=queued,
            given=items.given,
            assignment=assignment,
            openings=self._new_openings(work),
            warnings=work.warnings,
            kinds=self._config.kinds,
            limited=limited,
            unfinished=unfinished,
            over=over,
        )

    def _dequeue(self, work: UnitOfWork, batch: Batch) -> dict[str, list[CrawlTask]]:
        if not batch.refills:
            return {}
        pages, items = self.assigner.reserved()
        job = self._config.job
        budget = limits.Budget(job, work.counts, batch.pages + pages, batch.items + items)
        return dequeue(work, batch.refills, budget)

    def _new_openings(self, work: UnitOfWork) -> list[Sequence[str]]:
        if work.counts.openings > self._openings:
            return self._tables.openings(after=self._openings)
        return []

    def _save_hosts(self, work: UnitOfWork, batch: Batch, now: float) -> None:
        reports = batch.handover.reports
        work.queues.load(reports)
        for host in reports.keys() & work.queues.seen.keys() & self.assigner.held:
            work.queues.edit(host).notes = to_json(reports[host].notes)
        self.assigner.save(batch.handover, now)

    def _settle_predecessors(self, batch: Batch) -> None:
        """Once earlier runs' items are in the feeds, their workers owe nothing."""
        if batch.exported is not None and self._exported is None and self.start.predecessors:
            self._leases.settle(self.start.predecessors)

    def _halt_at_limits(self, work: UnitOfWork) -> bool:
        """Return whether a limit on the whole job has been met."""
        job, counts, queues = self._config.job, work.counts, work.queues
        for host, queue in queues.seen.items():
            reason = limits.page_limit(job, counts, queue) or limits.item_limit(job, counts, queue)
            if reason and not queue.halt:
                queues.halt(host, Outcome.LIMIT_REACHED, reason)
        reason = limits.page_limit(job, counts) or limits.item_limit(job, counts)
        if reason:
            self._tables.halt_all(Outcome.LIMIT_REACHED, reason)
        if self._database.shared:
            # The review of leases that follows reads the queues from the database.
            queues.flush()
        return bool(reason)

    def _is_current(self) -> bool:
        """Whether the round that this worker joined is still under way."""
        return jobs.is_open(self._database, self._tables.job, self._config.round)

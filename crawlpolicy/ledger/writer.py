"""The single commit point: a batch of events in, one transaction, the next URLs out."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from crawlpolicy.cluster.assigner import HostAssigner
from crawlpolicy.ledger import concurrency, rounds
from crawlpolicy.ledger.batches import BatchApplier
from crawlpolicy.ledger.concurrency import Contention, NeedsJobLock
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.copies import tidy_copies
from crawlpolicy.ledger.messages import Batch, BatchResult
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.store import history, jobs
from crawlpolicy.store.database import Database, StoreConflict, StoreUnavailable
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Flag, RoundState
from crawlpolicy.store.roster import Roster
from crawlpolicy.store.tables import Tables

logger = logging.getLogger(__name__)

T = TypeVar("T")

_CONCURRENT_TRIES = 3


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
            config,
            job=job,
            round=start.record.round,
            worker=self._leases.worker,
            # Whatever new rules leave out is meant to go.
            max_loss=1.0 if start.record.options.get("has_new_rules") else job.max_loss,
        )
        self._tables = Tables(database, start.record.id)
        # Credentials may have been wrong, or may have gained rights since.
        denied = (
            {}
            if job.has_credentials
            else self._transact(lambda: history.denied(database, start.record.id))
        )
        self._applier = BatchApplier(self._config, self._tables, self.assigner, start, denied)
        self._batch = 0
        self._exported: int | None = None
        #: The last try at this batch that got as far as its commit, and its time.
        self._attempt: tuple[BatchResult, float] | None = None
        #: What is cached may be ahead of the database, after a transaction that was undone.
        self._unsure = False
        self._has_peers = False
        self._contention = Contention()
        self._final_state: RoundState | None = None

    def reader(self) -> JobReader:
        reader = JobReader.open(self._database, self._config.job.name)
        # The last worker to leave stores how the round ended. The others know it too.
        reader.record.state = self._final_state or reader.record.state
        return reader

    def commit(self, batch: Batch) -> BatchResult:
        self._batch += 1
        self._attempt = None
        self._applier.note_robots(batch)
        result, now = self._commit_concurrently(batch) or self._transact(
            lambda: self._commit(batch), self._leases.seconds
        )
        lost = list(self.assigner.held) if result.evicted else batch.handover.released
        self.assigner.committed(lost, result.assignment.leases, now)
        self._applier.committed(result)
        self._unsure = result.evicted
        if batch.exported is not None and not result.evicted:
            self._exported = batch.exported
        if result.over and not result.evicted:
            return self._transact(lambda: self._settled(result))
        return result

    def heartbeat(self) -> None:
        """Show that this worker is alive before it has anything to commit."""
        if self._database.shared:
            self._transact(lambda: self._leases.prolong(self._clock()))

    def leave(self, batch: Batch, *, over: bool, owing: bool) -> bool:
        """Give the hosts back. Return whether this worker is the last, and concludes the round.

        *owing* says that some of its committed items have not reached its feeds.
        """
        database, tables = self._database, self._tables
        ends = False

        def leave() -> None:
            nonlocal ends
            database.lock(tables.job)
            self._leases.lock()
            roster = tables.roster()
            own, current = roster.record_of(self._config.worker), self._is_current(roster)
            alive = own.alive
            if own.added:
                tables.put_counts(roster.counts(), self._clock())
            if ends and not alive:
                return  # Only the answer to the commit was lost.
            if alive and current:
                work = UnitOfWork(self._config, tables, roster.counts(), {})
                self._applier.save_hosts(work, batch, self._clock())
                self._settle_predecessors(batch)
                work.queues.flush()
            self._leases.leave(owing=(batch.exported or self._exported or 0) if owing else None)
            ends = False
            if over and current and not tables.has_open_queue():
                counts = roster.counts()
                self._final_state = rounds.settle(tables, self._config, counts, self._clock())
                ends = counts.concluded = not database.is_running(tables.job)
                if ends:
                    tables.put_counts(counts, self._clock())

        self._transact(leave)
        return ends

    def tidy(self, *, is_round_over: bool) -> None:
        tidy_copies(self._tables, self._config, is_round_over=is_round_over)

    def end_round(self) -> None:
        """Close a concluded round, unless another run has taken it up meanwhile."""

        def end() -> None:
            self._database.lock(self._tables.job)
            roster = self._tables.roster()
            if self._final_state and self._is_current(roster) and roster.base.concluded:
                jobs.close_round(self._database, self._tables.job, self._final_state)

        self._transact(end)

    def _settled(self, result: BatchResult) -> BatchResult:
        """It has a transaction of its own, which may take longer than a batch may."""
        tables = self._tables
        self._database.lock(tables.job)
        roster = tables.roster()
        if not self._is_current(roster) or tables.has_open_queue():
            return result
        counts = roster.counts()
        ending = rounds.settle(tables, self._config, counts, self._clock())
        return replace(result, counts=counts, ending=ending)

    def _transact(self, work: Callable[[], T], limit: float | None = None) -> T:
        def attempt() -> T:
            with self._database.transaction(limit):
                return work()

        return self._database.retrying(attempt)

    def _commit_concurrently(self, batch: Batch) -> tuple[BatchResult, float] | None:
        """Commit beside the job's other workers. Return None if the job must be locked."""
        if not self._has_peers or batch.closing or self._settles(batch):
            return None
        if concurrency.may_widen_scope(batch) or self._contention.sits_out():
            return None
        keys, job = concurrency.duplicate_keys(batch), self._tables.job
        for _ in range(_CONCURRENT_TRIES):
            try:
                with self._database.concurrent_transaction(job, keys, self._leases.seconds):
                    committed = self._commit(batch, keys)
            except NeedsJobLock:
                return None
            except StoreConflict:
                continue
            except StoreUnavailable:
                return None
            self._contention.succeeded()
            return committed
        self._contention.failed()
        return None

    def _commit(self, batch: Batch, keys: set[str] | None = None) -> tuple[BatchResult, float]:
        """*keys* are those of a concurrent transaction. Without them, the job is locked."""
        shared, leases, tables = self._database.shared, self._leases, self._tables
        if keys is None:
            self._database.lock(tables.job)
        leases.lock()
        now, roster = self._clock(), tables.roster()
        own = roster.record_of(leases.worker)
        alive, stored = (own.alive, own.batch) if shared else (True, self._batch - 1)
        # The connection may have broken between the commit and its answer.
        if self._attempt and stored == self._batch:
            return self._attempt
        if shared and not self._is_current(roster):
            return BatchResult(counts=self.start.record.counts, evicted=True, over=True), now
        # A database that has lost commits, as in a failover, knows less than this worker does.
        is_member = alive and stored == self._batch - 1
        if keys is not None and not (is_member and self._is_routine(roster)):
            raise NeedsJobLock
        if self._unsure:
            self._applier.rolled_back()
            self.assigner.rolled_back()
        self._unsure = True
        self._has_peers = shared and bool(roster.peers(leases.worker))
        pages = items = 0
        if is_member:
            result = self._applier.apply(batch, now, roster, keys)
            self._settle_predecessors(batch)
            taken = [task for tasks in result.tasks.values() for task in tasks]
            pages = batch.pages + len(taken)
            items = batch.items + sum(bool(task.flags & Flag.EXTRACTED) for task in taken)
        else:
            result = BatchResult(counts=roster.counts(), evicted=True)
            leases.rejoin(now)
        if keys is not None:
            added = result.counts.minus(roster.counts(without=leases.worker))
            own = own._replace(pages=pages, items=items, added=added)
            after = replace(roster, workers={**roster.workers, leases.worker: own})
            if not self._is_routine(after):
                raise NeedsJobLock
            tables.put_added(leases.worker, added, now)
        elif is_member:
            tables.put_counts(result.counts, now)
        leases.renew(now, self._batch, pages, items, batch.exported or self._exported or 0)
        self._attempt = (result, now)
        return self._attempt

    def _is_routine(self, roster: Roster) -> bool:
        return concurrency.is_routine(self._config.job, roster)

    def _settle_predecessors(self, batch: Batch) -> None:
        """Once earlier runs' items are in the feeds, no later run need give them again."""
        if self._settles(batch):
            self._leases.settle(self.start.predecessors)

    def _settles(self, batch: Batch) -> bool:
        is_first = batch.exported is not None and self._exported is None
        return is_first and bool(self.start.predecessors)

    def _is_current(self, roster: Roster) -> bool:
        """Whether the round that this worker joined is still under way."""
        return roster.open_round == self._config.round

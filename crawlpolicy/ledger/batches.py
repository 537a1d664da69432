"""What a batch does to the ledger, step by step, inside its transaction."""

from collections.abc import Callable, Sequence

from crawlpolicy.cluster.assigner import HostAssigner
from crawlpolicy.cluster.messages import Assignment
from crawlpolicy.ledger import limits
from crawlpolicy.ledger.admission import Admission
from crawlpolicy.ledger.assembly import Assembler
from crawlpolicy.ledger.concurrency import NeedsJobLock
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.copies import accept_copies
from crawlpolicy.ledger.dequeue import dequeue
from crawlpolicy.ledger.events import Events
from crawlpolicy.ledger.items import ItemGate
from crawlpolicy.ledger.kinds import store_sample, with_stored_kinds
from crawlpolicy.ledger.messages import Batch, BatchResult, TaskDone
from crawlpolicy.ledger.queues import LaneCache
from crawlpolicy.ledger.rounds import RoundStart
from crawlpolicy.ledger.seeds import SeedLoader
from crawlpolicy.ledger.stand_ins import StandIns
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.ledger.wishes import forbidden_by, is_forbidden
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.robots import Robots
from crawlpolicy.store.packing import to_json
from crawlpolicy.store.roster import Roster
from crawlpolicy.store.tables import Tables


class BatchApplier:
    """Records a batch's events, shares out the hosts, and takes the next URLs from the queue."""

    def __init__(
        self,
        config: RunConfig,
        tables: Tables,
        assigner: HostAssigner,
        start: RoundStart,
        denied: dict[str, int],
    ) -> None:
        """*denied* has the status of each URL that earlier rounds were refused."""
        self._config, self._tables, self._assigner = config, tables, assigner
        self._started_at = start.record.started_at
        self._denied = denied
        self._retries_challenges = start.resumed
        self._robots: dict[str, Callable[[], Robots]] = {}
        self._seeds = SeedLoader(config.job)
        self._lanes: LaneCache = {}
        self._openings = 0

    def note_robots(self, batch: Batch) -> None:
        for origin, robots in batch.robots.items():
            self._robots.pop(origin, None)
            if robots:
                self._robots[origin] = robots

    def apply(self, batch: Batch, now: float, roster: Roster, keys: set[str] | None) -> BatchResult:
        """*keys* are those of a concurrent transaction. Without them, the job is locked."""
        if self._config.awaits_kinds:
            self._config = with_stored_kinds(self._config, self._tables)
        work = UnitOfWork(self._config, self._tables, roster.counts(), self._lanes)
        counts, queues = work.counts, work.queues
        items = ItemGate(work)
        admission = Admission(work, items, self._robots, self._denied)
        stand_ins = StandIns(work)
        assembler = Assembler(work, items, admission)
        events = Events(work, items, admission, stand_ins, assembler)

        self._remove_forbidden(batch, items)
        self._record(work, batch, events, admission)
        _review_settled(work, items, assembler)
        limited = self._halt_at_limits(work)
        work.flush()

        self.save_hosts(work, batch, now)
        assignment = Assignment()
        if not batch.closing:
            assignment = self._assigner.assign(batch.handover, queues.open_hosts(), now)
        peers = roster.peers(self._config.worker).values()
        reserved_pages = batch.pages + sum(peer.pages for peer in peers)
        reserved_items = batch.items + sum(peer.items for peer in peers)
        budget = limits.Budget(self._config.job, counts, reserved_pages, reserved_items)
        tasks = dequeue(work, batch.refills, budget)

        unfinished, over = counts.urgent or not counts.seeded or bool(assembler.drafts), False
        if self._config.awaits_kinds:
            unfinished = batch.sample is not None
        elif not (reserved_pages or batch.closing or tasks or unfinished or _has_work(work)):
            if keys is not None:
                raise NeedsJobLock
            unfinished = (
                events.refresh_stale(all_of_them=True)
                or _judge_suspects(work, stand_ins, items, now)
                or items.release_some(later_pages=False)
                or assembler.release_some()
                or items.release_some(later_pages=True)
            )
            _review_settled(work, items, assembler)
            over = not unfinished
        if over:
            stand_ins.refuse_redirects_to_walls()

        queued = queues.sizes([*assignment.leases, *assignment.reviewed])
        # Samples thin out as a round grows older, so that a long one keeps a few hundred.
        if over or now - counts.sampled_at >= max(0.25, (now - self._started_at) / 50):
            counts.sampled_at = now
            self._tables.put_progress(now, counts)
        work.flush()
        queues.flush()
        if keys is not None and not items.duplicates.keys <= keys:
            raise NeedsJobLock
        return BatchResult(
            counts=counts,
            tasks=tasks,
            queued=queued,
            given=items.given,
            drafts=assembler.drafts,
            assignment=assignment,
            openings=self._new_openings(work),
            warnings=work.warnings,
            kinds=self._config.kinds,
            limited=limited,
            fully_reserved=budget.is_spent,
            unfinished=unfinished,
            over=over,
        )

    def committed(self, result: BatchResult) -> None:
        self._openings += len(result.openings)
        self._retries_challenges = False

    def rolled_back(self) -> None:
        self._lanes.clear()

    def save_hosts(self, work: UnitOfWork, batch: Batch, now: float) -> None:
        reports = batch.handover.reports
        work.queues.load(reports)
        for host in reports.keys() & work.queues.seen.keys() & self._assigner.held:
            work.queues.edit(host).notes = to_json(reports[host].notes)
        self._assigner.save(batch.handover, now)

    def _record(self, work: UnitOfWork, batch: Batch, events: Events, admission: Admission) -> None:
        """What has happened, and as much of the seeds as one batch takes."""
        counts, queues, awaits_kinds = work.counts, work.queues, self._config.awaits_kinds
        if awaits_kinds and batch.sample:
            store_sample(work, batch.sample)
        for seed, target in self._new_openings(work):
            self._config.roles.scope.open_redirect(seed, target)
        visited = (event.task.host for event in batch.events if type(event) is TaskDone)
        queues.load([*visited, *(refill.host for refill in batch.refills)])
        queues.load_lanes(queues.seen)
        events.apply(batch.events)
        if self._retries_challenges:
            events.retry_challenged()
        if not (counts.seeded or batch.closing or awaits_kinds):
            self._seeds.add_some(work, admission)
        if counts.urgent:
            events.refresh_stale(all_of_them=False)

    def _remove_forbidden(self, batch: Batch, items: ItemGate) -> None:
        catalog, purpose = self._tables.catalog, self._config.job.purpose
        for origin, robots in batch.robots.items():
            if robots and self._config.round > 1:
                for urls in forbidden_by(robots(), origin, catalog, purpose):
                    items.changes.remove_forbidden(urls)

    def _new_openings(self, work: UnitOfWork) -> list[Sequence[str]]:
        if work.counts.openings > self._openings:
            return self._tables.openings(after=self._openings)
        return []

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
        if self._tables.database.shared:
            # The review of leases that follows reads the queues from the database.
            queues.flush()
        return bool(reason)


def _review_settled(work: UnitOfWork, items: ItemGate, assembler: Assembler) -> None:
    """Go on with whatever waited for the URLs that have been settled."""
    while work.settled or items.parked:
        settled, work.settled = work.settled, []
        items.review_waiting(settled)
        assembler.begin_parked()
        assembler.review(settled)


def _judge_suspects(work: UnitOfWork, stand_ins: StandIns, items: ItemGate, now: float) -> bool:
    """Return whether there were any."""
    real = stand_ins.judge_some(now)
    for row in real or ():
        items.reconsider(row)
    accept_copies(work, real or ())
    items.changes.remove_forbidden([row.url for row in real or () if is_forbidden(row)])
    return real is not None


def _has_work(work: UnitOfWork) -> bool:
    work.queues.flush()
    return work.tables.has_open_queue()

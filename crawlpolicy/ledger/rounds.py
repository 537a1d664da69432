"""Whether a run resumes a job's round, joins it or begins the next, and how a round ends."""

from collections.abc import Mapping
from typing import NamedTuple

from crawlpolicy.job import ArgumentError, Job, differences
from crawlpolicy.ledger import limits
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.deletions import Deletions
from crawlpolicy.ledger.kinds import has_poor_kinds, kept_kinds
from crawlpolicy.reporting.summary import Summary, summarise
from crawlpolicy.store import history, jobs
from crawlpolicy.store.database import Database
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Counts, JobRecord, RoundState
from crawlpolicy.store.tables import Tables


class RoundStart(NamedTuple):
    """How a run has found its job."""

    #: The job as it was found, or as its new round begins.
    record: JobRecord
    resumed: bool
    #: No other worker is running it.
    alone: bool
    #: The round before, if it is now given up with only stopped hosts left.
    given_up: Summary | None = None
    #: The earlier workers, and up to which number their items reached the feeds.
    predecessors: Mapping[int, int] = {}


def begin(database: Database, config: RunConfig, now: float, launched_at: float) -> RoundStart:
    """Run inside a transaction. *launched_at* is when this run's command was given."""
    job = config.job
    record = jobs.claim_job(database, job.name, job.identity(), now)
    alone = not database.is_running(record.id)
    changes = differences(record.identity, job.identity())
    if changes and not (job.restart and alone):
        raise ArgumentError(
            f"job_name: {job.name} was begun with other rules ({'; '.join(changes)}); "
            f"{'' if alone else 'stop its workers and '}add restart=true to begin it again with "
            "these, or choose another name"
        )
    raised = bool(record.round) and limits.raised(record.options["limits"], job.limits())
    if record.state is RoundState.OPEN and not (alone and record.counts.concluded):
        joins = not alone
    else:
        # Workers that are started together do one round, even if it is over before all are up.
        late = database.shared and record.round > 0 and record.active_at > launched_at
        joins = late and not (changes or raised)
    if joins:
        return RoundStart(record, resumed=False, alone=False)

    resumed = not job.restart and _goes_on(record, raised, now - config.stale_after)
    resumed = resumed and not has_poor_kinds(record, job)
    kept = kept_kinds(record, job, resumed=resumed)
    given_up = None
    if job.webhook and record.state is RoundState.STOPPED and not (resumed or job.restart):
        given_up = summarise(JobReader.open(database, job.name))
    if resumed:
        record.counts.concluded = False
        jobs.resume_hosts(database, record.id)
        record.counts.urgent |= raised and jobs.review_surplus(database, record.id)
    else:
        if changes:
            history.forget_all(database, record.id)
        elif record.round:
            history.carry_over(database, record, restart=job.restart)
        record.round += 1
        record.started_at, record.counts = now, Counts()
    record.identity = job.identity()
    record.options = config.options | kept | {"extract": job.extract, "limits": job.limits()}
    jobs.open_round(database, record)
    return RoundStart(record, resumed, alone=True, given_up=given_up)


def final_state(tables: Tables, job: Job) -> RoundState:
    """How a round in which nothing can be fetched has ended."""
    counts, halts = tables.roster().counts(), tables.halts()
    at_limit = limits.page_limit(job, counts) or limits.item_limit(job, counts)
    if "HOST_STOPPED" in halts and not at_limit:
        return RoundState.STOPPED
    limits_items = job.max_process is not None or job.max_process_per_host is not None
    if halts or (limits_items and tables.has_surplus()):
        return RoundState.LIMITED
    return RoundState.FINISHED


def conclude(tables: Tables, round_: int, state: RoundState, now: float) -> None:
    """Delete what is gone. The round stays open until its report and webhook are done."""
    counts = tables.roster().counts()
    counts.serial += 1
    Deletions(tables).apply(round_, counts.serial, limited=state is RoundState.LIMITED)
    counts.vanished = history.count_vanished(tables.database, tables.job)
    counts.concluded = True
    tables.put_counts(counts, now)


def _goes_on(record: JobRecord, raised: bool, stale_before: float) -> bool:
    if record.state is RoundState.LIMITED:
        return raised
    if record.state is RoundState.STOPPED:
        # One dead host must not freeze a daily job.
        return record.active_at >= stale_before
    return record.state is RoundState.OPEN

"""Whether a run resumes a job's round, joins it or begins the next, and how a round ends."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import uuid4

from crawlpolicy.job import ArgumentError, differences
from crawlpolicy.ledger import limits
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.deletions import Deletions
from crawlpolicy.ledger.hold import apply_or_hold
from crawlpolicy.ledger.kinds import has_poor_kinds, kept_kinds
from crawlpolicy.reporting.health import field_counts
from crawlpolicy.reporting.summary import Summary, summarise
from crawlpolicy.store import history, jobs
from crawlpolicy.store.database import Database
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Counts, JobRecord, RoundState
from crawlpolicy.store.tables import Tables

#: The options that pass from round to round: what tells this job from one of the same name in
#: another state, the last round's `fields`, and that no round has ended since its rules changed.
_MEMORY = ("token", "last_fields", "has_new_rules")
_MOST_HOLDS = 100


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
        record.counts.concluded, record.counts.settled_at = False, -1
        jobs.resume_hosts(database, record.id)
        record.counts.urgent |= raised and jobs.review_surplus(database, record.id)
        memory = {name: record.options.get(name) for name in _MEMORY}
    else:
        memory = _next_round(
            database, record, now, restart=job.restart, has_new_rules=bool(changes)
        )
    record.identity = job.identity()
    record.options = (
        config.options | kept | memory | {"extract": job.extract, "limits": job.limits()}
    )
    jobs.open_round(database, record)
    return RoundStart(record, resumed, alone=True, given_up=given_up)


def _next_round(
    database: Database, record: JobRecord, now: float, *, restart: bool, has_new_rules: bool
) -> dict[str, Any]:
    """Return the options that the new round inherits."""
    memory = {name: record.options.get(name) for name in _MEMORY}
    if record.state is not RoundState.OPEN and record.counts.has_read_anything:
        memory |= {"last_fields": field_counts(JobReader(database, record)), "has_new_rules": False}
    if record.round:
        history.carry_over(database, record, restart=restart)
    if has_new_rules:
        history.forget_feeds(database, record.id)
        memory["has_new_rules"] = True
    memory["token"] = memory["token"] or uuid4().hex
    record.round += 1
    record.started_at, record.counts = now, Counts()
    return memory


def settle(tables: Tables, config: RunConfig, counts: Counts, now: float) -> RoundState:
    """Apply or hold the losses of a round in which nothing can be fetched, and say how it ends.

    The job must be locked. The round stays open until its report and webhook are done.
    """
    state = _final_state(tables, config, counts)
    # A round that has read nothing has failed, and shows nothing to be gone.
    if counts.settled_at != counts.serial and counts.has_read_anything:
        Deletions(tables).find(config.round, limited=state is RoundState.LIMITED)
        stopped = {queue.host for queue in tables.queues("halt = 'HOST_STOPPED' AND queued > 0")}
        holds = apply_or_hold(tables, config, counts, now, stopped)
        jobs.add_options(tables.database, tables.job, {"holds": holds[:_MOST_HOLDS]})
        counts.settled_at = counts.serial
        tables.put_counts(counts, now)
    return state


def _final_state(tables: Tables, config: RunConfig, counts: Counts) -> RoundState:
    job, halts = config.job, tables.halts()
    at_limit = limits.page_limit(job, counts) or limits.item_limit(job, counts)
    if "HOST_STOPPED" in halts and not at_limit:
        return RoundState.STOPPED
    if halts or (config.limits_items and tables.has_surplus()):
        return RoundState.LIMITED
    return RoundState.FINISHED


def _goes_on(record: JobRecord, raised: bool, stale_before: float) -> bool:
    if record.state is RoundState.LIMITED:
        return raised
    if record.state is RoundState.STOPPED:
        # One dead host must not freeze a daily job.
        return record.active_at >= stale_before
    return record.state is RoundState.OPEN

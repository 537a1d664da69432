"""Whether a run resumes a job's round, joins it or begins the next, and how a round ends."""

from dataclasses import asdict
from time import monotonic
from typing import Any, NamedTuple

from crawlpolicy.job import ArgumentError, Job, differences
from crawlpolicy.ledger import limits
from crawlpolicy.reporting.summary import Summary, summarise
from crawlpolicy.store import history
from crawlpolicy.store.database import Database, StoreError
from crawlpolicy.store.packing import to_json
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Counts, Flag, JobRecord, RoundState
from crawlpolicy.store.tables import Tables


class RoundStart(NamedTuple):
    #: The job as it was found, or as its new round begins.
    record: JobRecord
    resumed: bool
    #: No other worker is running it.
    alone: bool
    #: The round before, if it is now given up with only stopped hosts left.
    given_up: Summary | None = None


def begin(
    database: Database, job: Job, options: dict[str, Any], stale_after: float, launched: float
) -> RoundStart:
    """Run inside a transaction. *launched* is when this run was started, by `monotonic`."""
    age = monotonic() - launched
    now, identity = database.now(), job.identity()
    database.execute(
        "INSERT INTO jobs (name, identity, options, round, state, started_at, active_at, counts) "
        "VALUES (?, ?, '{}', 0, ?, ?, ?, '{}') ON CONFLICT (name) DO NOTHING",
        [job.name, to_json(identity), str(RoundState.FINISHED), now, now],
    )
    job_id = database.value("SELECT id FROM jobs WHERE name = ?", [job.name])
    database.lock(job_id)
    if not database.claim(job_id):
        raise StoreError(f"The job {job.name} is already running on the state in {database.label}.")
    (record,) = JobRecord.find(database, "id = ?", [job_id])
    alone = not database.is_running(job_id)
    changes = differences(record.identity, identity)
    if changes and not (job.restart and alone):
        raise ArgumentError(
            f"job_name: {job.name} was begun with other rules ({'; '.join(changes)}); "
            f"{'' if alone else 'stop its workers and '}add restart=true to begin it again with "
            "these, or choose another name"
        )
    raised = bool(record.round) and limits.raised(record.options["limits"], job.limits())
    if record.state is RoundState.OPEN:
        joins = not alone
    else:
        # Workers that are started together do one round, even if it is over before all are up.
        late = database.shared and record.round > 0 and record.active_at > now - age
        joins = late and not (changes or raised)
    if joins:
        return RoundStart(record, resumed=False, alone=False)

    resumed = not job.restart and _goes_on(record, raised, now - stale_after)
    given_up = None
    if job.webhook and record.state is RoundState.STOPPED and not (resumed or job.restart):
        given_up = summarise(JobReader.open(database, job.name))
    if resumed:
        _reopen(database, record, raised)
    else:
        if changes:
            history.forget_all(database, job_id)
        elif record.round:
            history.carry_over(database, record, restart=job.restart)
        record.round += 1
        record.started_at, record.counts = now, Counts()
    database.execute(
        "UPDATE jobs SET identity = ?, options = ?, round = ?, state = ?, started_at = ?, "
        "counts = ? WHERE id = ?",
        [
            to_json(identity), to_json(options), record.round, str(RoundState.OPEN),
            record.started_at, to_json(asdict(record.counts)), job_id,
        ],
    )  # fmt: skip
    record.options = options
    return RoundStart(record, resumed, alone=True, given_up=given_up)


def final_state(tables: Tables, job: Job) -> RoundState:
    """How a round in which nothing can be fetched has ended."""
    counts = tables.counts()
    sql = "SELECT DISTINCT halt FROM queues WHERE job = ? AND queued > 0"
    halts = {halt for (halt,) in tables.database.fetch(sql, [tables.job])}
    at_limit = limits.page_limit(job, counts) or limits.item_limit(job, counts)
    if "HOST_STOPPED" in halts and not at_limit:
        return RoundState.STOPPED
    return RoundState.LIMITED if halts or _has_surplus(tables, job) else RoundState.FINISHED


def end(tables: Tables, state: RoundState) -> None:
    database, counts = tables.database, tables.counts()
    history.spare_unknown(database, tables.job)
    # Under a limit, an item that was not met may only have moved to a page that was not read.
    if state is not RoundState.LIMITED:
        counts.vanished = history.count_vanished(database, tables.job)
    tables.put_counts(counts, database.now())
    database.execute("UPDATE jobs SET state = ? WHERE id = ?", [str(state), tables.job])


def _goes_on(record: JobRecord, raised: bool, stale_before: float) -> bool:
    if record.state is RoundState.LIMITED:
        return raised
    if record.state is RoundState.STOPPED:
        # One dead host must not freeze a daily job.
        return record.active_at >= stale_before
    return record.state is RoundState.OPEN


def _reopen(database: Database, record: JobRecord, raised: bool) -> None:
    database.execute(
        "UPDATE queues SET halt = NULL WHERE job = ? AND halt IS NOT NULL", [record.id]
    )
    # A new run asks each site for its wishes again.
    database.execute("DELETE FROM robots WHERE job = ?", [record.id])
    if raised:
        surplus = f"UPDATE urls SET stale = hop WHERE job = ? AND flags & {Flag.SURPLUS} <> 0"
        record.counts.urgent |= database.execute(surplus, [record.id]) > 0


def _has_surplus(tables: Tables, job: Job) -> bool:
    limited = job.max_process is not None or job.max_process_per_host is not None
    return limited and bool(tables.rows(f"flags & {Flag.SURPLUS} <> 0 LIMIT 1"))

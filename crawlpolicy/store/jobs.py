"""Whole jobs: their records, how much room they take, and removing them."""

from typing import Any

from crawlpolicy.store.copies import Copies
from crawlpolicy.store.database import Database, StoreError
from crawlpolicy.store.packing import to_json
from crawlpolicy.store.records import Flag, JobRecord, RoundState
from crawlpolicy.store.schema import MEMORY_TABLES, ROUND_TABLES
from crawlpolicy.store.tables import Tables

# The columns that hold a table's bulk, and about how many bytes the others add to a row.
_BULK = {
    "urls": (("url", "host", "reason", "parent", "seed", "digest"), 50),
    "items": (("key", "key", "url", "filled", "packed"), 60),
    "pages": (("url", "url", "memory", "item"), 100),
    "past": (("url", "parent"), 10),
    "catalog": (("key", "key", "url", "url", "filled", "last_filled", "provenance", "item"), 150),
    "losses": (("key", "key", "provenance", "item"), 80),
    "listings": (("url", "url", "next_page", "held"), 30),
    "details": (("key", "key", "item_key", "page"), 50),
    "robots": (("origin", "body"), 40),
}


def claim_job(database: Database, name: str, identity: object, now: float) -> JobRecord:
    """The job of that name, locked for this transaction. A new one has the round 0."""
    database.execute(
        "INSERT INTO jobs (name, identity, options, round, state, started_at, active_at, counts) "
        "VALUES (?, ?, '{}', 0, ?, ?, ?, '{}') ON CONFLICT (name) DO NOTHING",
        [name, to_json(identity), str(RoundState.FINISHED), now, now],
    )
    job = database.value("SELECT id FROM jobs WHERE name = ?", [name])
    database.lock(job)
    if not database.claim(job):
        raise StoreError(f"The job {name} is already running on the state in {database.label}.")
    return JobRecord.find(database, "id = ?", [job])[0]


def open_round(database: Database, record: JobRecord) -> None:
    database.execute(
        "UPDATE jobs SET identity = ?, options = ?, round = ?, state = ?, started_at = ? "
        "WHERE id = ?",
        [
            to_json(record.identity), to_json(record.options), record.round, str(RoundState.OPEN),
            record.started_at, record.id,
        ],
    )  # fmt: skip
    Tables(database, record.id).put_counts(record.counts, record.active_at)


def options_of(database: Database, job: int) -> dict[str, Any]:
    return JobRecord.find(database, "id = ?", [job])[0].options


def add_options(database: Database, job: int, options: dict[str, Any]) -> None:
    merged = to_json(options_of(database, job) | options)
    database.execute("UPDATE jobs SET options = ? WHERE id = ?", [merged, job])


def outbox_of(database: Database, job: int) -> bytes | None:
    """What the change file is about to be given, as its writer has packed it."""
    outbox: bytes | None = database.value("SELECT outbox FROM jobs WHERE id = ?", [job])
    return outbox


def put_outbox(database: Database, job: int, outbox: bytes | None) -> None:
    database.execute("UPDATE jobs SET outbox = ? WHERE id = ?", [outbox, job])


def close_round(database: Database, job: int, state: RoundState) -> None:
    database.execute("UPDATE jobs SET state = ? WHERE id = ?", [str(state), job])


def resume_hosts(database: Database, job: int) -> None:
    """A new run tries stopped hosts again, and asks each for its robots.txt."""
    database.execute("UPDATE queues SET halt = NULL WHERE job = ? AND halt IS NOT NULL", [job])
    database.execute("DELETE FROM robots WHERE job = ?", [job])


def review_surplus(database: Database, job: int) -> bool:
    """Mark the rows whose items a limit kept back as stale. Return whether there are any."""
    sql = f"UPDATE urls SET stale = hop WHERE job = ? AND flags & {Flag.SURPLUS} <> 0"
    return database.execute(sql, [job]) > 0


def stored_size(database: Database, job: int) -> int:
    """An estimate in bytes, since jobs share their tables."""
    total = Copies(database, job).room().stored
    for table, (columns, rest) in _BULK.items():
        row = " + ".join(f"COALESCE(LENGTH({column}), 0)" for column in columns)
        sql = f"SELECT SUM({row} + {rest}) FROM {table} WHERE job = ?"
        total += int(database.value(sql, [job]) or 0)
    return total


def delete_job(database: Database, record: JobRecord) -> None:
    """Remove a job that is not running. What is known of its hosts' pace stays, for other jobs."""
    with database.transaction():
        _take(database, record, "deleting it")
        for column in ("worker", "heir"):
            workers = "SELECT id FROM workers WHERE job = ?"
            sql = f"UPDATE hosts SET {column} = NULL WHERE {column} IN ({workers})"
            database.execute(sql, [record.id])
        for table in (*ROUND_TABLES, *MEMORY_TABLES, "workers"):
            database.execute(f"DELETE FROM {table} WHERE job = ?", [record.id])
        database.execute("DELETE FROM jobs WHERE id = ?", [record.id])
    database.reclaim_space()


def drop_copies(database: Database, record: JobRecord) -> None:
    """Remove the kept pages of a job that is not running, and give their space back."""
    with database.transaction():
        _take(database, record, "dropping its pages")
        Copies(database, record.id).remove_all()
    database.reclaim_space()


def _take(database: Database, record: JobRecord, purpose: str) -> None:
    database.lock(record.id)
    # The claim keeps a run from starting on a folder meanwhile.
    if database.is_running(record.id) or not database.claim(record.id):
        raise StoreError(f"The job {record.name!r} is running; stop it before {purpose}.")

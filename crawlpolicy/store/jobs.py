"""Whole jobs: how much room they take, and removing them."""

from crawlpolicy.store.database import Database, StoreError
from crawlpolicy.store.records import JobRecord
from crawlpolicy.store.schema import MEMORY_TABLES, ROUND_TABLES

# The columns that hold a table's bulk, and about how many bytes the others add to a row.
_BULK = {
    "urls": (("url", "host", "reason", "parent", "seed", "digest", "fingerprint"), 50),
    "pages": (("url", "url", "memory", "item"), 80),
    "past": (("url", "fingerprint", "parent"), 10),
    "robots": (("origin", "body"), 40),
}


def stored_size(database: Database, job: int) -> int:
    """An estimate in bytes, since jobs share their tables."""
    total = 0
    for table, (columns, rest) in _BULK.items():
        row = " + ".join(f"COALESCE(LENGTH({column}), 0)" for column in columns)
        sql = f"SELECT SUM({row} + {rest}) FROM {table} WHERE job = ?"
        total += int(database.value(sql, [job]) or 0)
    return total


def delete_job(database: Database, record: JobRecord) -> None:
    """Remove a job that is not running. What is known of its hosts' pace stays, for other jobs."""
    with database.transaction():
        database.lock(record.id)
        # The claim keeps a run from starting on a folder until the job is gone.
        if database.is_running(record.id) or not database.claim(record.id):
            raise StoreError(f"The job {record.name!r} is running; stop it before deleting it.")
        for column in ("worker", "heir"):
            workers = "SELECT id FROM workers WHERE job = ?"
            sql = f"UPDATE hosts SET {column} = NULL WHERE {column} IN ({workers})"
            database.execute(sql, [record.id])
        for table in (*ROUND_TABLES, *MEMORY_TABLES, "workers"):
            database.execute(f"DELETE FROM {table} WHERE job = ?", [record.id])
        database.execute("DELETE FROM jobs WHERE id = ?", [record.id])
    database.reclaim_space()

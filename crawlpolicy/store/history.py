"""What a job carries from one round into the next. It does not grow with their number."""

from crawlpolicy.store import schema
from crawlpolicy.store.database import Database
from crawlpolicy.store.records import JobRecord, RoundState

# With the OFFSET, PostgreSQL looks up each row by its key instead of choosing a way to join.
_SAME_URL = "SELECT 1 FROM urls WHERE urls.job = {0}.job AND urls.url = {0}.url"
_BY_KEY = "LIMIT 1 OFFSET 0"
# The round gave the URL's item, or could not find out whether there still is one.
_STILL_THERE = f"""EXISTS (
    {_SAME_URL.format("past")} AND (
        urls.fingerprint IS NOT NULL OR status >= 500 OR status IN (408, 429)
        OR outcome IN ('PENDING', 'LIMIT_REACHED', 'INVALID_URL', 'EXTRACT_FAILED')
    ) {_BY_KEY}
)"""
_REMEMBER = """
INSERT INTO past (job, url, {column}) SELECT job, url, {value} FROM urls WHERE job = ? AND {where}
ON CONFLICT (job, url) DO UPDATE SET {column} = excluded.{column}
"""


def carry_over(database: Database, record: JobRecord, *, restart: bool) -> None:
    """Keep what the next round is compared with, and clear the rest."""
    job = [record.id]
    ended = record.state in (RoundState.FINISHED, RoundState.LIMITED)
    # A round that was cut short, or met an outage at its seeds, says nothing about what is gone.
    if ended and (record.counts.pages or record.counts.sitemaps):
        database.execute(
            f"UPDATE past SET fingerprint = NULL WHERE job = ? AND NOT {_STILL_THERE}", job
        )
        met = f"EXISTS ({_SAME_URL.format('pages')} {_BY_KEY})"
        database.execute(f"DELETE FROM pages WHERE job = ? AND NOT {met}", job)
    if ended or not restart:
        items = {
            "column": "fingerprint",
            "value": "fingerprint",
            "where": "fingerprint IS NOT NULL",
        }
        database.execute(_REMEMBER.format_map(items), job)
    if restart:
        database.execute("UPDATE past SET denied = NULL WHERE job = ? AND denied IS NOT NULL", job)
    else:
        refusals = {"column": "denied", "value": "status", "where": "outcome = 'ACCESS_DENIED'"}
        database.execute(_REMEMBER.format_map(refusals), job)
    database.execute(
        "DELETE FROM past WHERE job = ? AND fingerprint IS NULL AND denied IS NULL", job
    )
    _clear(database, record.id, schema.ROUND_TABLES)


def forget_all(database: Database, job: int) -> None:
    _clear(database, job, schema.ROUND_TABLES + schema.MEMORY_TABLES)


def count_vanished(database: Database, job: int) -> int:
    """The items of the round before that this one no longer found."""
    where = f"job = ? AND fingerprint IS NOT NULL AND NOT {_STILL_THERE}"
    return int(database.value(f"SELECT count(*) FROM past WHERE {where}", [job]))


def _clear(database: Database, job: int, tables: tuple[str, ...]) -> None:
    for table in tables:
        database.execute(f"DELETE FROM {table} WHERE job = ?", [job])

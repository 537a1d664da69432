"""What a job carries from one round into the next. It does not grow with their number."""

from crawlpolicy.store import schema
from crawlpolicy.store.database import Database
from crawlpolicy.store.records import Flag, JobRecord, RoundState


def _has(table: str, other: str, condition: str = "1 = 1") -> str:
    """Whether *other* has a row for the URL of the row of *table*."""
    # With the OFFSET, PostgreSQL looks up each row by its key instead of choosing a way to join.
    return (
        f"EXISTS (SELECT 1 FROM {other} WHERE {other}.job = {table}.job "
        f"AND {other}.url = {table}.url AND ({condition}) LIMIT 1 OFFSET 0)"
    )


_MET = _has("past", "urls")
_FAILED = (
    "status >= 500 OR status IN (408, 429) OR outcome IN "
    "('PENDING', 'HOST_STOPPED', 'LIMIT_REACHED', 'INVALID_URL', 'INSECURE', 'EXTRACT_FAILED')"
)
# A site under maintenance may redirect every URL to the one page that fails.
_UNSETTLED = f"""{_FAILED} OR EXISTS (
    SELECT 1 FROM urls AS target
    WHERE target.job = urls.job AND target.url = urls.redirected_to AND ({_FAILED}) LIMIT 1 OFFSET 0
)"""
# What the round could not read, and all that it failed to meet because of that.
_SPARE = f"""
UPDATE past SET spared = 1 WHERE job = ? AND url IN (
    WITH RECURSIVE unknown (url) AS (
        SELECT url FROM past WHERE job = ? AND {_has("past", "urls", _UNSETTLED)}
        UNION
        SELECT past.url FROM unknown CROSS JOIN past
        WHERE past.job = ? AND past.parent = unknown.url AND NOT {_MET}
    ) SELECT url FROM unknown
)"""
_GONE = f"spared IS NULL AND NOT {_has('past', 'urls', 'urls.fingerprint IS NOT NULL')}"
_REMEMBER = """
INSERT INTO past (job, url, {0}) SELECT job, url, {1} FROM urls WHERE job = ? AND {2}
ON CONFLICT (job, url) DO UPDATE SET {0} = excluded.{0}
"""


def spare_unknown(database: Database, job: int) -> None:
    """At a round's end, mark the remembered URLs of which it cannot say that they are gone."""
    database.execute("UPDATE past SET spared = NULL WHERE job = ? AND spared IS NOT NULL", [job])
    database.execute(_SPARE, [job] * 3)


def count_vanished(database: Database, job: int) -> int:
    """The items of the round before that this one no longer found."""
    sql = f"SELECT count(*) FROM past WHERE job = ? AND fingerprint IS NOT NULL AND {_GONE}"
    return int(database.value(sql, [job]))


def carry_over(database: Database, record: JobRecord, *, restart: bool) -> None:
    """Keep what the next round is compared with, and clear the rest."""
    job = [record.id]
    given_up = record.state is RoundState.STOPPED and not restart
    ended = given_up or record.state in (RoundState.FINISHED, RoundState.LIMITED)
    # A round that was cut short, or was refused at its seeds, says nothing about what is gone.
    if ended and (record.counts.pages or record.counts.sitemaps):
        _forget_gone(database, job)
    if ended or not restart:
        items = "fingerprint IS NOT NULL"
        database.execute(_REMEMBER.format("fingerprint", "fingerprint", items), job)
        visited = f"({items} OR flags & {Flag.VISITED} <> 0)"
        database.execute(_REMEMBER.format("parent", "coalesce(parent, seed)", visited), job)
    if restart:
        database.execute("UPDATE past SET denied = NULL WHERE job = ? AND denied IS NOT NULL", job)
    else:
        database.execute(_REMEMBER.format("denied", "status", "outcome = 'ACCESS_DENIED'"), job)
    empty = "fingerprint IS NULL AND denied IS NULL AND parent IS NULL"
    database.execute(f"DELETE FROM past WHERE job = ? AND {empty}", job)
    _clear(database, record.id, schema.ROUND_TABLES)


def forget_all(database: Database, job: int) -> None:
    _clear(database, job, schema.ROUND_TABLES + schema.MEMORY_TABLES)


def _forget_gone(database: Database, job: list[int]) -> None:
    forget = "UPDATE past SET fingerprint = NULL, parent = NULL"
    database.execute(f"{forget} WHERE job = ? AND {_GONE}", job)
    spared = _has("pages", "past", "spared IS NOT NULL")
    database.execute(
        f"DELETE FROM pages WHERE job = ? AND NOT {_has('pages', 'urls')} AND NOT {spared}", job
    )


def _clear(database: Database, job: int, tables: tuple[str, ...]) -> None:
    for table in tables:
        database.execute(f"DELETE FROM {table} WHERE job = ?", [job])

"""What a job carries from one round into the next. It does not grow with their number."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from crawlpolicy.store import schema
from crawlpolicy.store.catalog import Catalog
from crawlpolicy.store.database import Database
from crawlpolicy.store.records import Flag, JobRecord, RoundState


class PastUrl(NamedTuple):
    """What earlier rounds have left of a URL."""

    #: The status with which it was refused, and where it redirected to.
    denied: int | None = None
    target: str | None = None
    spared: int | None = None


def _has(table: str, other: str, condition: str = "1 = 1") -> str:
    """Whether *other* has a row for the URL of the row of *table*."""
    # With the OFFSET, PostgreSQL looks up each row by its key instead of choosing a way to join.
    return (
        f"EXISTS (SELECT 1 FROM {other} WHERE {other}.job = {table}.job "
        f"AND {other}.url = {table}.url AND ({condition}) LIMIT 1 OFFSET 0)"
    )


_MET = _has("past", "urls", f"flags & {Flag.ROLES} <> 0")
_SPARE = f"""
UPDATE past SET spared = 1 WHERE job = ? AND url IN (
    WITH RECURSIVE unknown (url) AS (
        SELECT url FROM past WHERE job = ? AND spared IS NOT NULL
        UNION
        SELECT past.url FROM unknown CROSS JOIN past
        WHERE past.job = ? AND past.parent = unknown.url AND NOT {_MET}
    ) SELECT url FROM unknown
)"""
_GONE = f"spared IS NULL AND NOT {_has('past', 'catalog', 'catalog.fingerprint IS NOT NULL')}"
_REMEMBER = """
INSERT INTO past (job, url, {0}) SELECT job, url, {1} FROM urls WHERE job = ? AND {2}
ON CONFLICT (job, url) DO UPDATE SET {0} = excluded.{0}
"""
_REFUSED = f"outcome = 'ACCESS_DENIED' AND status IN (401, 403) AND flags & {Flag.CHALLENGE} = 0"


def clear_spared(database: Database, job: int) -> None:
    database.execute("UPDATE past SET spared = NULL WHERE job = ? AND spared IS NOT NULL", [job])


def spare(database: Database, job: int, urls: Collection[str]) -> None:
    """Mark remembered URLs of which the round cannot say that they are gone."""
    sql = "UPDATE past SET spared = 1 WHERE job = ? AND url = ANY(?)"
    database.execute(sql, [job, list(urls)])


def spare_unknown(database: Database, job: int) -> None:
    """Spare what was last found by way of a spared URL, and has not been met since."""
    database.execute(_SPARE, [job] * 3)


def spared(database: Database, job: int) -> Iterator[list[str]]:
    rest = "FROM past WHERE job = ? AND url > ? AND spared IS NOT NULL ORDER BY url LIMIT 100"
    last = ""
    while urls := [url for (url,) in database.select("url", rest, [job, last])]:
        last = urls[-1]
        yield urls


def remembered(database: Database, job: int, urls: Collection[str]) -> dict[str, PastUrl]:
    rest = "FROM past WHERE job = ? AND url = ANY(?)"
    found = database.select("url, denied, target, spared", rest, [job, list(urls)])
    return {url: PastUrl(*values) for url, *values in found}


def count_vanished(database: Database, job: int) -> int:
    """The items that the job's latest round has deleted."""
    round_ = database.value("SELECT round FROM jobs WHERE id = ?", [job])
    return Catalog(database, job).count_deleted(round_)


def carry_over(database: Database, record: JobRecord, *, restart: bool) -> None:
    """Keep what the next round is compared with, and clear the rest."""
    job = [record.id]
    given_up = record.state is RoundState.STOPPED and not restart
    ended = given_up or record.state in (RoundState.FINISHED, RoundState.LIMITED)
    # A round that was cut short, or was refused at its seeds, says nothing about what is gone.
    if ended and (record.counts.pages or record.counts.sitemaps):
        _forget_gone(database, job)
    visited = f"flags & {Flag.VISITED} <> 0"
    if ended or not restart:
        items = "fingerprint IS NOT NULL"
        database.execute(_REMEMBER.format("fingerprint", "fingerprint", items), job)
        met = f"({items} OR {visited})"
        database.execute(_REMEMBER.format("parent", "coalesce(parent, seed)", met), job)
        database.execute(_REMEMBER.format("target", "redirected_to", "outcome = 'REDIRECTED'"), job)
    forgiven = "TRUE" if restart else _has("past", "urls", visited)
    database.execute(
        f"UPDATE past SET denied = NULL WHERE job = ? AND denied IS NOT NULL AND {forgiven}", job
    )
    if not restart:
        database.execute(_REMEMBER.format("denied", "status", _REFUSED), job)
    empty = "fingerprint IS NULL AND denied IS NULL AND parent IS NULL"
    database.execute(f"DELETE FROM past WHERE job = ? AND {empty}", job)
    Catalog(database, record.id).drop_deleted()
    _clear(database, record.id, schema.ROUND_TABLES)


def forget_all(database: Database, job: int) -> None:
    """The catalog stays, so that the change file hears of the items that new rules do not give."""
    _clear(database, job, (*schema.ROUND_TABLES, "pages", "past"))


def _forget_gone(database: Database, job: list[int]) -> None:
    forget = "UPDATE past SET fingerprint = NULL, parent = NULL, target = NULL"
    database.execute(f"{forget} WHERE job = ? AND {_GONE}", job)
    spared = _has("pages", "past", "spared IS NOT NULL")
    database.execute(
        f"DELETE FROM pages WHERE job = ? AND NOT {_has('pages', 'urls')} AND NOT {spared}", job
    )


def _clear(database: Database, job: int, tables: tuple[str, ...]) -> None:
    for table in tables:
        database.execute(f"DELETE FROM {table} WHERE job = ?", [job])

"""What a job carries from one round into the next. It does not grow with their number."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from crawlpolicy.store import schema
from crawlpolicy.store.database import Database
from crawlpolicy.store.details import Details
from crawlpolicy.store.records import Flag, JobRecord, RoundState
from crawlpolicy.store.suspects import Suspects


class PastUrl(NamedTuple):
    """What earlier rounds have left of a URL."""

    #: The status with which it was refused, and the URL that it redirected to or duplicated.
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


def _has_item(table: str) -> str:
    return _has(table, "catalog", "catalog.fingerprint IS NOT NULL")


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
_REMEMBER_WAYS = f"""
INSERT INTO past (job, url, parent, target)
SELECT job, url, coalesce(parent, seed),
    CASE WHEN outcome = 'REDIRECTED' THEN redirected_to ELSE duplicate_of END
FROM urls WHERE job = ? AND flags & {Flag.HAS_ITEM | Flag.VISITED} <> 0
ON CONFLICT (job, url) DO UPDATE
SET parent = excluded.parent, target = coalesce(excluded.target, past.target)
"""
_REMEMBER_REFUSALS = f"""
INSERT INTO past (job, url, denied) SELECT job, url, status FROM urls
WHERE job = ? AND outcome = 'ACCESS_DENIED' AND status IN (401, 403)
    AND flags & {Flag.CHALLENGE} = 0
ON CONFLICT (job, url) DO UPDATE SET denied = excluded.denied
"""
# While a host's losses are held, later rounds are measured against what it had before them.
_ADVANCE_FILLED = """
UPDATE catalog SET last_filled = filled
WHERE job = ? AND coalesce(last_filled, '') <> coalesce(filled, '')
    AND host NOT IN (SELECT host FROM losses WHERE job = ? AND round = ? AND cause <> 'SHORTFALL')
"""
_ADVANCE_FINGERPRINTS = """
UPDATE catalog SET last_fingerprint = fingerprint
WHERE job = ? AND coalesce(last_fingerprint, '') <> coalesce(fingerprint, '')
"""
_DROP_DELETED = """
DELETE FROM catalog WHERE job = ? AND fingerprint IS NULL AND logged IS NULL
    AND last_fingerprint IS NULL AND last_filled IS NULL
"""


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


def denied(database: Database, job: int) -> dict[str, int]:
    """The URLs that earlier rounds were refused, with the status.

    One that still has an item is left out: only a second refusal shows that it is gone.
    """
    rest = f"FROM past WHERE job = ? AND denied IS NOT NULL AND NOT {_has_item('past')}"
    return {each[0]: each[1] for each in database.select("url, denied", rest, [job])}


def carry_over(database: Database, record: JobRecord, *, restart: bool) -> None:
    """Keep what the next round is compared with, and clear the rest."""
    job = [record.id]
    given_up = record.state is RoundState.STOPPED and not restart
    ended = given_up or record.state in (RoundState.FINISHED, RoundState.LIMITED)
    Suspects(database, record.id).abandon(record.round)
    # A round that was cut short, or was refused at its seeds, says nothing about what is gone.
    if ended and (record.counts.pages or record.counts.sitemaps):
        _forget_gone(database, job)
    database.execute(_REMEMBER_WAYS, job)
    if ended:
        database.execute(_ADVANCE_FINGERPRINTS, job)
    forgiven = "TRUE" if restart else _has("past", "urls", f"flags & {Flag.VISITED} <> 0")
    database.execute(
        f"UPDATE past SET denied = NULL WHERE job = ? AND denied IS NOT NULL AND {forgiven}", job
    )
    if not restart:
        database.execute(_REMEMBER_REFUSALS, job)
    database.execute("DELETE FROM past WHERE job = ? AND denied IS NULL AND parent IS NULL", job)
    database.execute(_ADVANCE_FILLED, [record.id, record.id, record.round])
    database.execute(_DROP_DELETED, job)
    Details(database, record.id).drop_unused()
    for table in schema.ROUND_TABLES:
        database.execute(f"DELETE FROM {table} WHERE job = ?", job)


def forget_feeds(database: Database, job: int) -> None:
    """Under new rules every item is new to the feeds. The change file still gets differences."""
    database.execute("UPDATE catalog SET last_fingerprint = NULL WHERE job = ?", [job])
    database.execute("DELETE FROM losses WHERE job = ?", [job])


def _forget_gone(database: Database, job: list[int]) -> None:
    gone = f"spared IS NULL AND NOT {_has_item('past')}"
    database.execute(f"UPDATE past SET parent = NULL, target = NULL WHERE job = ? AND {gone}", job)
    kept = [_has("pages", "urls"), _has("pages", "past", "spared IS NOT NULL"), _has_item("pages")]
    database.execute(f"DELETE FROM pages WHERE job = ? AND NOT ({' OR '.join(kept)})", job)

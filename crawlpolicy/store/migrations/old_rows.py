"""Reading tables whose columns today's classes no longer match."""

from collections.abc import Iterator, Sequence
from typing import Any

from crawlpolicy.store.database import Database

_AT_ONCE = 100


def by_url(
    database: Database, columns: str, table: str, job: int, where: str = "TRUE"
) -> Iterator[list[Sequence[Any]]]:
    """A job's rows, some at a time. Each begins with its URL, which must be the table's key."""
    sql = f"SELECT url, {columns} FROM {table} WHERE job = ? AND url > ? AND {where} ORDER BY url"
    last = ""
    while rows := database.fetch(f"{sql} LIMIT {_AT_ONCE}", [job, last]):
        last = rows[-1][0]
        yield rows


def of_urls(
    database: Database, columns: str, table: str, job: int, urls: list[str]
) -> dict[str, Sequence[Any]]:
    sql = f"SELECT url, {columns} FROM {table} WHERE job = ? AND url = ANY(?)"
    return {row[0]: row[1:] for row in database.fetch(sql, [job, urls])}

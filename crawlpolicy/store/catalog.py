"""What a site was last known to hold: each URL's item as it was when it last changed."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from crawlpolicy.store.database import Database
from crawlpolicy.store.items import Fields, joined
from crawlpolicy.store.packing import from_json, unpack

_AT_ONCE = 100
_ROUND_BITS = 40


def version_of(round_: int, serial: int) -> int:
    """A number that only one change of a job has."""
    return (round_ << _ROUND_BITS) + serial


class CatalogEntry(NamedTuple):
    """One URL's item or, with no fingerprint, the fact that it was deleted."""

    url: str
    fingerprint: str | None
    version: int
    noarchive: int
    #: JSON, and the packed fields.
    provenance: str
    item: bytes | None
    #: The version that the change file has last told of.
    logged: int | None = None

    @property
    def round(self) -> int:
        return self.version >> _ROUND_BITS

    def fields(self) -> Fields:
        return joined(from_json(self.provenance), unpack(self.item) if self.item else {})


class Catalog:
    """The queries on one job's catalog."""

    def __init__(self, database: Database, job: int) -> None:
        self.database, self._job = database, job

    def entries(self) -> Iterator[CatalogEntry]:
        """Every item, in the order of the URLs."""
        for some in self._scan("fingerprint IS NOT NULL"):
            yield from some

    def entries_of(self, urls: Collection[str]) -> Iterator[CatalogEntry]:
        for some in self._scan("url = ANY(?)", list(urls)):
            yield from some

    def unlogged(self) -> Iterator[list[CatalogEntry]]:
        """The changes that the change file has yet to tell of, some at a time."""
        news = "fingerprint IS NOT NULL AND logged IS NULL"
        return self._scan(f"(logged <> version OR {news})")

    def summaries(self, urls: Collection[str]) -> dict[str, tuple[str | None, int]]:
        """The fingerprint and `noarchive` of each of these URLs that has an entry."""
        rest = "FROM catalog WHERE job = ? AND url = ANY(?)"
        found = self.database.select("url, fingerprint, noarchive", rest, [self._job, list(urls)])
        return {url: (fingerprint, noarchive) for url, fingerprint, noarchive in found}

    def put(self, entries: Iterable[CatalogEntry]) -> None:
        columns = ("job", *CatalogEntry._fields[:-1])
        self.database.put("catalog", columns, 2, ((self._job, *each[:-1]) for each in entries))

    def unconfirmed(self) -> Iterator[list[str]]:
        """The URLs whose items this round has not given or confirmed, some at a time."""
        rest = """FROM catalog WHERE job = ? AND url > ? AND fingerprint IS NOT NULL
            AND NOT EXISTS (
                SELECT 1 FROM urls WHERE urls.job = catalog.job AND urls.url = catalog.url
                AND urls.fingerprint IS NOT NULL LIMIT 1 OFFSET 0
            ) ORDER BY url LIMIT 2000"""
        last = ""
        while urls := [url for (url,) in self.database.select("url", rest, [self._job, last])]:
            last = urls[-1]
            yield urls

    def delete(self, urls: list[str], version: int) -> None:
        where = "WHERE job = ? AND url = ANY(?)"
        sql = f"UPDATE catalog SET fingerprint = NULL, item = NULL, version = ? {where}"
        self.database.execute(sql, [version, self._job, urls])
        self.database.execute(f"UPDATE past SET fingerprint = NULL {where}", [self._job, urls])

    def count_deleted(self, round_: int) -> int:
        sql = "SELECT count(*) FROM catalog WHERE job = ? AND fingerprint IS NULL AND version >= ?"
        return int(self.database.value(sql, [self._job, version_of(round_, 0)]))

    def drop_deleted(self) -> None:
        """Forget the deletions that no change file is waiting to tell of."""
        sql = "DELETE FROM catalog WHERE job = ? AND fingerprint IS NULL AND logged IS NULL"
        self.database.execute(sql, [self._job])

    def lock(self) -> None:
        self.database.lock(self._job)

    def change_file(self) -> str | None:
        """Where the change file stood when it was last written, as its writer put it."""
        sql = "SELECT change_file FROM jobs WHERE id = ?"
        return str(self.database.value(sql, [self._job]) or "") or None

    def log(self, versions: dict[str, int | None], change_file: str) -> None:
        """Note what the change file has told of: each URL's version, or None for its deletion."""
        for url, version in versions.items():
            sql = "UPDATE catalog SET logged = ? WHERE job = ? AND url = ?"
            self.database.execute(sql, [version, self._job, url])
        sql = "UPDATE jobs SET change_file = ? WHERE id = ?"
        self.database.execute(sql, [change_file, self._job])

    def _scan(self, where: str, *parameters: object) -> Iterator[list[CatalogEntry]]:
        rest = f"WHERE job = ? AND url > ? AND {where} ORDER BY url LIMIT {_AT_ONCE}"
        sql, last = f"SELECT {', '.join(CatalogEntry._fields)} FROM catalog {rest}", ""
        while found := self.database.fetch(sql, [self._job, last, *parameters]):
            last = found[-1][0]
            yield [CatalogEntry(*each) for each in found]

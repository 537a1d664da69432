"""What a site was last known to hold: each key's item as it was when it last changed."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, Self

from crawlpolicy.store.database import Database
from crawlpolicy.store.items import Fields, joined, values_of
from crawlpolicy.store.packing import from_json, pack, unpack

_AT_ONCE = 200
_ROUND_BITS = 40


def version_of(round_: int, serial: int) -> int:
    """A number that only one change of a key has."""
    return (round_ << _ROUND_BITS) + serial


class CatalogEntry(NamedTuple):
    """One key's item or, with no fingerprint, the fact that it was deleted."""

    key: str
    #: The page that last gave it, and its place among that page's items.
    url: str
    host: str
    position: int
    version: int
    fingerprint: str | None
    #: As from `filled_of`.
    filled: str | None
    #: JSON: the directives that it is kept under.
    directives: str
    #: JSON, and the packed own fields.
    provenance: str
    item: bytes | None
    #: Its fingerprint when the last round ended, and its filled fields before any held loss.
    last_fingerprint: str | None = None
    last_filled: str | None = None
    #: The version that the change file has last told of and, if it has changed since, its values.
    logged: int | None = None
    previous: bytes | None = None

    @property
    def round(self) -> int:
        return self.version >> _ROUND_BITS

    @property
    def noarchive(self) -> bool:
        return "noarchive" in from_json(self.directives)

    @property
    def is_of_page(self) -> bool:
        """Whether it is its page's own item, and no record or item of a spider's."""
        origin = from_json(self.provenance)
        return "url" in origin and "page_url" not in origin

    def own_fields(self) -> Fields:
        return dict(unpack(self.item)) if self.item else {}

    def fields(self) -> Fields:
        return joined(from_json(self.provenance), self.own_fields())

    def values(self) -> Fields:
        return values_of(from_json(self.provenance), self.own_fields())

    def succeeded_by(self, entry: Self) -> Self:
        """A newer entry of this key, with what is known of the key's past."""
        is_told = self.fingerprint and self.logged == self.version
        return entry._replace(
            last_fingerprint=self.last_fingerprint,
            last_filled=self.last_filled,
            logged=self.logged,
            previous=pack(self.values()) if is_told else self.previous,
        )

    def deleted(self, version: int) -> Self:
        return self._replace(
            version=version, fingerprint=None, filled=None, item=None, previous=None
        )


_COLUMNS = ", ".join(CatalogEntry._fields)
_CONTENT = ("fingerprint", "filled", "last_filled", "item", "previous")
_UNCONFIRMED = """fingerprint IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM items WHERE items.job = catalog.job AND items.key = catalog.key LIMIT 1 OFFSET 0
)"""


class Catalog:
    """The queries on one job's catalog."""

    def __init__(self, database: Database, job: int) -> None:
        self._database, self._job = database, job

    def entries(self, *, deleted_too: bool = False) -> Iterator[CatalogEntry]:
        """Every item, in the order of the pages' URLs and then as on its page."""
        wanted = "TRUE" if deleted_too else "fingerprint IS NOT NULL"
        order = "url, position, key"
        # The key is not in the index, which has no room for two URLs.
        after = f"(url, position) >= (?, ?) AND ({order}) > (?, ?, ?)"
        query = f"{after} AND {wanted} ORDER BY {order} LIMIT {_AT_ONCE}"
        last = ("", 0, "")
        while entries := self._where(query, *last[:2], *last):
            last = entries[-1].url, entries[-1].position, entries[-1].key
            yield from entries

    def by_page(self) -> Iterator[tuple[str, list[CatalogEntry]]]:
        """Each page's URL with its entries, the deleted ones too."""
        for url, entries in groupby(self.entries(deleted_too=True), attrgetter("url")):
            yield url, list(entries)

    def of_keys(self, keys: Collection[str]) -> list[CatalogEntry]:
        return self._where("key = ANY(?)", list(keys))

    def of_page(self, url: str) -> list[CatalogEntry]:
        return self._where("url = ? AND fingerprint IS NOT NULL ORDER BY position", url)

    def first_of(self, url: str) -> CatalogEntry | None:
        return next(iter(self._where("url = ? AND fingerprint IS NOT NULL LIMIT 1", url)), None)

    def pages_with_items(self, urls: Collection[str]) -> set[str]:
        """Those of these URLs that the job remembers an item of."""
        rest = "FROM catalog WHERE job = ? AND url = ANY(?) AND fingerprint IS NOT NULL"
        return {url for (url,) in self._database.select("url", rest, [self._job, list(urls)])}

    def pages_under(self, prefix: str) -> Iterator[list[str]]:
        """The URLs that begin so and have an item, some at a time."""
        rest = "FROM catalog WHERE job = ? AND url > ? AND url < ? AND fingerprint IS NOT NULL"
        last, end = prefix[:-1], prefix + "\x7f"
        query = f"{rest} ORDER BY url LIMIT 2000"
        while found := self._database.select("url", query, [self._job, last, end]):
            last = found[-1][0]
            yield [url for url in dict.fromkeys(url for (url,) in found) if url.startswith(prefix)]

    def unconfirmed(self) -> Iterator[dict[str, str]]:
        """The keys that this round has not given, each with its page's URL, some at a time."""
        rest = f"FROM catalog WHERE job = ? AND key > ? AND {_UNCONFIRMED} ORDER BY key LIMIT 2000"
        last = ""
        while found := self._database.select("key, url", rest, [self._job, last]):
            last = found[-1][0]
            yield {row[0]: row[1] for row in found}

    def unlogged(self, after: str) -> list[CatalogEntry]:
        """Some changes that the change file has yet to tell of, by key."""
        untold = "(logged <> version OR fingerprint IS NOT NULL AND logged IS NULL)"
        return self._where(f"key > ? AND {untold} ORDER BY key LIMIT {_AT_ONCE}", after)

    def put(self, entries: Iterable[CatalogEntry]) -> None:
        rows = ((self._job, *entry) for entry in entries)
        self._database.put("catalog", ("job", *CatalogEntry._fields), 2, rows)

    def delete_pages(self, urls: Collection[str], version: int) -> int:
        """Delete their items as if they had never been, and return how many there were."""
        emptied = ", ".join(f"{column} = NULL" for column in _CONTENT)
        where = "job = ? AND url = ANY(?) AND fingerprint IS NOT NULL"
        sql = f"UPDATE catalog SET {emptied}, version = ? WHERE {where}"
        return self._database.execute(sql, [version, self._job, list(urls)])

    def mark_logged(self, keys: Collection[str]) -> None:
        told = "logged = CASE WHEN fingerprint IS NOT NULL THEN version END, previous = NULL"
        sql = f"UPDATE catalog SET {told} WHERE job = ? AND key = ANY(?)"
        self._database.execute(sql, [self._job, list(keys)])

    def _where(self, condition: str, *parameters: object) -> list[CatalogEntry]:
        sql = f"SELECT {_COLUMNS} FROM catalog WHERE job = ? AND {condition}"
        return [CatalogEntry(*row) for row in self._database.fetch(sql, [self._job, *parameters])]

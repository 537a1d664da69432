"""The items of a job's current round, each under its key."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple, Self

from crawlpolicy.policy.changes import Census
from crawlpolicy.store.database import Database
from crawlpolicy.store.items import Fields, PageItem, names_in
from crawlpolicy.store.packing import pack, unpack

_AT_ONCE = 100


class ItemState(StrEnum):
    """What the round has done with an item."""

    GIVEN = "given"
    #: `only_new` has kept it from the feeds.
    QUIET = "quiet"
    #: It is not whole yet.
    WAITING = "waiting"


class RoundItem(NamedTuple):
    """An item as this round has read it."""

    key: str
    kind: str
    #: The page that it came from.
    url: str
    state: str
    #: Its number, and the worker whose feeds get it.
    serial: int
    worker: int
    #: As from `filled_of`.
    filled: str
    packed: bytes | None
    #: The page that it needs.
    awaits: str | None = None

    @classmethod
    def waiting(cls, key: str, url: str, awaits: str, position: int, item: PageItem) -> Self:
        return cls(
            key, item.kind, url, ItemState.WAITING, 0, 0, "[]", pack([position, item]), awaits
        )

    def parked(self) -> tuple[int, PageItem]:
        """Of one that waits: its place on its page, and what there is of it."""
        position, item = unpack(self.packed or b"")
        return position, PageItem.of(item)

    def own_fields(self) -> Fields:
        return dict(unpack(self.packed)) if self.packed else {}


_COLUMNS = ", ".join(RoundItem._fields)
_AWAITS_STOPPED_HOST = """EXISTS (
    SELECT 1 FROM urls JOIN queues ON queues.job = urls.job AND queues.host = urls.host
    WHERE urls.job = items.job AND urls.url = items.awaits AND halt = 'HOST_STOPPED'
    LIMIT 1 OFFSET 0
)"""


class RoundItems:
    """The queries on one job's table `items`."""

    def __init__(self, database: Database, job: int) -> None:
        self._database, self._job = database, job

    def put(self, items: Iterable[RoundItem]) -> None:
        rows = ((self._job, *item) for item in items)
        self._database.put("items", ("job", *RoundItem._fields), 2, rows)

    def of_keys(self, keys: Collection[str]) -> list[RoundItem]:
        return self._where("key = ANY(?)", list(keys))

    def remove(self, keys: Collection[str]) -> None:
        if keys:
            sql = "DELETE FROM items WHERE job = ? AND key = ANY(?)"
            self._database.write(sql, [self._job, list(keys)])

    def awaiting(self, urls: Collection[str]) -> list[RoundItem]:
        return self._waiting("awaits = ANY(?)", list(urls))

    def awaiting_no_stopped_host(self, count: int) -> list[RoundItem]:
        return self._waiting(f"awaits IS NOT NULL AND NOT {_AWAITS_STOPPED_HOST} LIMIT ?", count)

    def by_key(self) -> Iterator[list[RoundItem]]:
        last = ""
        while items := self._where(
            f"key > ? AND awaits IS NULL ORDER BY key LIMIT {_AT_ONCE}", last
        ):
            last = items[-1].key
            yield items

    def in_order(self, after: Mapping[int, int] | None = None) -> Iterator[list[RoundItem]]:
        """As they were given: all, or those that each worker gave *after* a serial number."""
        wanted = "awaits IS NULL"
        if after is not None:
            later = (f"(worker = {worker} AND serial > {after[worker]})" for worker in after)
            wanted = f"state = '{ItemState.GIVEN}' AND ({' OR '.join(later) or 'FALSE'})"
        query = f"(serial, worker) > (?, ?) AND {wanted} ORDER BY serial, worker LIMIT {_AT_ONCE}"
        last = (-1, 0)
        while items := self._where(query, *last):
            last = items[-1].serial, items[-1].worker
            yield items

    def census(self) -> Census:
        census = Census()
        sql = "SELECT filled, count(*) FROM items WHERE job = ? AND awaits IS NULL GROUP BY filled"
        for filled, count in self._database.fetch(sql, [self._job]):
            census.add(names_in(filled), count)
        return census

    def _waiting(self, condition: str, *parameters: object) -> list[RoundItem]:
        """SQLite, having no statistics, must be told of a partial index."""
        hint = "" if self._database.shared else "INDEXED BY items_waiting"
        found = self._where(condition, *parameters, hint=hint)
        return sorted(found, key=lambda item: (item.url, item.parked()[0]))

    def _where(self, condition: str, *parameters: object, hint: str = "") -> list[RoundItem]:
        sql = f"SELECT {_COLUMNS} FROM items {hint} WHERE job = ? AND {condition}"
        return [RoundItem(*row) for row in self._database.fetch(sql, [self._job, *parameters])]

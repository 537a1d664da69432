"""The items of a job's current round, each under its key."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from crawlpolicy.policy.changes import Census
from crawlpolicy.store.database import Database
from crawlpolicy.store.items import Fields, names_in
from crawlpolicy.store.packing import unpack

_AT_ONCE = 100


class ItemState(StrEnum):
    """What the round has done with an item."""

    GIVEN = "given"
    #: `only_new` has kept it from the feeds.
    QUIET = "quiet"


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

    def own_fields(self) -> Fields:
        return dict(unpack(self.packed)) if self.packed else {}


_COLUMNS = ", ".join(RoundItem._fields)


class RoundItems:
    """The queries on one job's table `items`."""

    def __init__(self, database: Database, job: int) -> None:
        self._database, self._job = database, job

    def put(self, items: Iterable[RoundItem]) -> None:
        rows = ((self._job, *item) for item in items)
        self._database.put("items", ("job", *RoundItem._fields), 2, rows)

    def of_keys(self, keys: Collection[str]) -> list[RoundItem]:
        return self._where("key = ANY(?)", list(keys))

    def by_key(self) -> Iterator[list[RoundItem]]:
        last = ""
        while items := self._where(f"key > ? ORDER BY key LIMIT {_AT_ONCE}", last):
            last = items[-1].key
            yield items

    def in_order(self, after: Mapping[int, int] | None = None) -> Iterator[list[RoundItem]]:
        """As they were given: all, or those that each worker gave *after* a serial number."""
        wanted = "TRUE"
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
        sql = "SELECT filled, count(*) FROM items WHERE job = ? GROUP BY filled"
        for filled, count in self._database.fetch(sql, [self._job]):
            census.add(names_in(filled), count)
        return census

    def _where(self, condition: str, *parameters: object) -> list[RoundItem]:
        sql = f"SELECT {_COLUMNS} FROM items WHERE job = ? AND {condition}"
        return [RoundItem(*row) for row in self._database.fetch(sql, [self._job, *parameters])]

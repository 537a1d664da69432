"""Deletions, and changes that empty a field, on their way into the catalog."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from crawlpolicy.policy.changes import Census
from crawlpolicy.store.catalog import CatalogEntry
from crawlpolicy.store.database import Database
from crawlpolicy.store.items import names_in

_AT_ONCE = 200


class Loss(NamedTuple):
    """What a key's item would lose."""

    key: str
    host: str
    #: The last round that saw it, and when it was first held.
    round: int
    since: float | None
    #: The name of a `LossCause`.
    cause: str
    #: The item's filled fields before, and after. A deletion leaves none.
    was_filled: str
    filled: str | None = None
    #: That of the emptied item that the feeds have had, and that item as in the catalog.
    fingerprint: str | None = None
    provenance: str | None = None
    item: bytes | None = None

    def as_entry(self, known: CatalogEntry, version: int) -> CatalogEntry:
        """The emptied item."""
        assert self.provenance is not None
        return known._replace(
            version=version,
            fingerprint=self.fingerprint,
            filled=self.filled,
            provenance=self.provenance,
            item=self.item,
        )


@dataclass(slots=True)
class Balance:
    """A host's items before a round's losses, and as they would be after them."""

    before: Census = field(default_factory=Census)
    after: Census = field(default_factory=Census)
    #: The losses, by cause.
    causes: Counter[str] = field(default_factory=Counter)
    #: When the first of them was held, if any has been.
    since: float | None = None


_COLUMNS = ", ".join(Loss._fields)
_LOSSES = """
SELECT host, cause, was_filled, filled, count(*), min(since) FROM losses
WHERE job = ? AND round = ? AND cause <> 'SHORTFALL' GROUP BY host, cause, was_filled, filled
"""
_HOLDINGS = """
SELECT host, last_filled, filled, count(*) FROM catalog
WHERE job = ? AND host = ANY(?) GROUP BY host, last_filled, filled
"""
_ADD_DELETIONS = """
INSERT INTO losses (job, key, host, round, cause, was_filled)
SELECT job, key, host, ?, ?, filled FROM catalog WHERE job = ? AND key = ANY(?)
ON CONFLICT (job, key) DO UPDATE SET round = excluded.round, cause = excluded.cause,
    was_filled = excluded.was_filled, filled = NULL, provenance = NULL, item = NULL
"""


class Losses:
    """The queries on one job's table `losses`."""

    def __init__(self, database: Database, job: int) -> None:
        self._database, self._job = database, job

    def of_keys(self, keys: Collection[str]) -> list[Loss]:
        return self._where("key = ANY(?)", list(keys))

    def put(self, losses: Iterable[Loss]) -> None:
        self._database.put("losses", ("job", *Loss._fields), 2, ((self._job, *x) for x in losses))

    def add_deletions(self, keys: Collection[str], round_: int, cause: str) -> None:
        self._database.execute(_ADD_DELETIONS, [round_, cause, self._job, list(keys)])

    def withdraw_deletions(self, round_: int) -> None:
        """A round that has gone on since it found them must find them again."""
        sql = "UPDATE losses SET round = 0 WHERE job = ? AND round = ? AND filled IS NULL"
        self._database.execute(sql, [self._job, round_])

    def remove(self, keys: Collection[str]) -> None:
        if keys:
            sql = "DELETE FROM losses WHERE job = ? AND key = ANY(?)"
            self._database.write(sql, [self._job, list(keys)])

    def remove_of_pages(self, urls: Collection[str]) -> None:
        keys = "SELECT key FROM catalog WHERE job = ? AND url = ANY(?)"
        sql = f"DELETE FROM losses WHERE job = ? AND key IN ({keys})"
        self._database.write(sql, [self._job, self._job, list(urls)])

    def of_hosts(self, hosts: Collection[str], round_: int) -> Iterator[list[Loss]]:
        return self._scan(
            "round = ? AND host = ANY(?) AND cause <> 'SHORTFALL'", round_, list(hosts)
        )

    def of_shortfalls(self, round_: int) -> Iterator[list[Loss]]:
        """They are held whatever their number, and count in no host's balance."""
        return self._scan("round = ? AND cause = 'SHORTFALL'", round_)

    def held_since(self, time: float, round_: int) -> Iterator[list[Loss]]:
        """Those that this round has seen again, and that were first held by then."""
        return self._scan("round = ? AND since <= ?", round_, time)

    def hold(self, hosts: Collection[str], round_: int, now: float) -> None:
        where = "job = ? AND round = ? AND since IS NULL AND (host = ANY(?) OR cause = 'SHORTFALL')"
        sql = f"UPDATE losses SET since = ? WHERE {where}"
        self._database.execute(sql, [now, self._job, round_, list(hosts)])

    def balances(self, round_: int) -> dict[str, Balance]:
        """For each host on which this round has seen a loss."""
        balances = defaultdict[str, Balance](Balance)
        for row in self._database.fetch(_LOSSES, [self._job, round_]):
            host, cause, was_filled, filled, count, since = row
            balance = balances[host]
            balance.causes[cause] += count
            balance.since = min(filter(None, (balance.since, since)), default=None)
            _count(balance.after, was_filled, -count)
            _count(balance.after, filled, count)
        if balances:
            for row in self._database.fetch(_HOLDINGS, [self._job, list(balances)]):
                host, last_filled, filled, count = row
                _count(balances[host].before, last_filled, count)
                _count(balances[host].after, filled, count)
        return dict(balances)

    def _scan(self, condition: str, *parameters: object) -> Iterator[list[Loss]]:
        query, last = f"key > ? AND {condition} ORDER BY key LIMIT {_AT_ONCE}", ""
        while losses := self._where(query, last, *parameters):
            last = losses[-1].key
            yield losses

    def _where(self, condition: str, *parameters: object) -> list[Loss]:
        sql = f"SELECT {_COLUMNS} FROM losses WHERE job = ? AND {condition}"
        return [Loss(*row) for row in self._database.fetch(sql, [self._job, *parameters])]


def _count(census: Census, filled: str | None, count: int) -> None:
    if filled is not None:
        census.add(names_in(filled), count)

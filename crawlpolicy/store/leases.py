"""The workers, and the hosts that they hold. Hosts belong to no job: all jobs share their pace."""

import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from crawlpolicy.store.database import Database
from crawlpolicy.store.packing import compress, decompress, to_json

LEASE_SECONDS = 15.0

# A worker is dead once another has cleared its `expires`. Until then it can still renew.
_ALIVE = "IN (SELECT id FROM workers WHERE expires IS NOT NULL)"


class SavedHost(NamedTuple):
    name: str
    #: The worker that had it and never gave it back.
    dropped_by: int | None
    saved_at: float
    pace: dict[str, Any]


class Holding(NamedTuple):
    """Who holds a host that has URLs to fetch."""

    host: str
    worker: int | None
    #: That worker's job, if it is alive.
    job: int | None
    heir: int | None


class Leases:
    def __init__(self, database: Database, job: int, now: float) -> None:
        self._database = database
        self._job = job
        self._skip_locked = database.dialect["skip_locked"]
        self.worker: int = database.value(
            "INSERT INTO workers (job, expires, batch, pages, items, exported) "
            "VALUES (?, ?, 0, 0, 0, 0) RETURNING id",
            [job, now + LEASE_SECONDS],
        )

    def standing(self) -> tuple[bool, int]:
        """Whether this worker still counts as alive, and its last committed batch."""
        sql = "SELECT expires, batch FROM workers WHERE id = ?"
        found = self._database.fetch(sql + " FOR UPDATE" * self._database.shared, [self.worker])
        return (found[0][0] is not None, found[0][1]) if found else (False, 0)

    def renew(self, now: float, batch: int, pages: int, items: int, exported: int) -> None:
        self._database.execute(
            "UPDATE workers SET expires = ?, batch = ?, pages = ?, items = ?, exported = ? "
            "WHERE id = ?",
            [now + LEASE_SECONDS, batch, pages, items, exported, self.worker],
        )

    def rejoin(self, now: float) -> None:
        """Come back from the dead, with no host. Those still in its name stay marked as dropped."""
        self._database.execute("UPDATE hosts SET worker = 0 WHERE worker = ?", [self.worker])
        self._database.execute(
            "INSERT INTO workers (id, job, expires, batch, pages, items, exported) "
            "OVERRIDING SYSTEM VALUE VALUES (?, ?, ?, 0, 0, 0, 0) ON CONFLICT (id) DO NOTHING",
            [self.worker, self._job, now],
        )

    def leave(self, *, owing: int | None) -> None:
        """Stop being a worker. One that still owes its feeds items is kept, as a dead one."""
        if owing is None:
            self._database.execute("DELETE FROM workers WHERE id = ?", [self.worker])
        else:
            sql = "UPDATE workers SET expires = NULL, exported = ? WHERE id = ?"
            self._database.execute(sql, [owing, self.worker])

    def reap(self, now: float) -> None:
        self._database.execute(
            "UPDATE workers SET expires = NULL WHERE id IN "
            f"(SELECT id FROM workers WHERE expires < ? {self._skip_locked})",
            [now],
        )

    def others(self) -> list[tuple[int, bool, int, int, int]]:
        """The job's other workers: id, whether alive, reserved pages and items, exported."""
        sql = "SELECT id, expires, pages, items, exported FROM workers WHERE job = ? AND id <> ?"
        found = self._database.fetch(sql, [self._job, self.worker])
        return [
            (id_, expires is not None, pages, items, mark)
            for id_, expires, pages, items, mark in found
        ]

    def settle(self, workers: Collection[int], now: float) -> None:
        """Note that these workers' items are in the feeds. Their leases run out as they would."""
        if self._database.shared:
            sql = "UPDATE workers SET exported = ? WHERE id = ANY(?)"
            self._database.execute(sql, [2**62, list(workers)])
        expired = "AND (expires IS NULL OR expires < ?)" if self._database.shared else "AND ? > 0"
        self._database.execute(
            f"DELETE FROM workers WHERE id = ANY(?) {expired}", [list(workers), now]
        )

    def holdings(self) -> list[Holding]:
        rest = (
            "FROM queues LEFT JOIN hosts ON hosts.name = queues.host "
            "LEFT JOIN workers ON workers.id = hosts.worker AND expires IS NOT NULL "
            "WHERE queues.job = ? AND queued > 0 AND halt IS NULL ORDER BY host"
        )
        sql = f"SELECT host, worker, workers.job, heir {rest}"
        return [Holding(*each) for each in self._database.fetch(sql, [self._job])]

    def mine(self) -> dict[str, bool]:
        """The hosts in this worker's name, and whether a live worker is waiting for each."""
        sql = f"SELECT name, coalesce(heir {_ALIVE}, FALSE) FROM hosts WHERE worker = ?"
        return {name: bool(asked) for name, asked in self._database.fetch(sql, [self.worker])}

    def acquire(self, hosts: Collection[str], now: float) -> list[SavedHost]:
        """Take those of these hosts that no other live worker holds. In a folder, take them all."""
        database, names = self._database, sorted(hosts)
        known = database.select("name", "FROM hosts WHERE name = ANY(?)", [names])
        new = sorted(set(names) - {name for (name,) in known})
        database.put(
            "hosts",
            ("name", "saved_at", "pace"),
            1,
            ((name, now, "{}") for name in new),
            replace=False,
        )
        free = f"AND (worker IS NULL OR worker = {self.worker} OR NOT worker {_ALIVE})"
        rest = f"FROM hosts WHERE name = ANY(?) {free * database.shared} {self._skip_locked}"
        found = database.select("name, worker, saved_at, pace", rest, [names])
        database.execute(
            "UPDATE hosts SET worker = ?, heir = nullif(heir, ?) WHERE name = ANY(?)",
            [self.worker, self.worker, [each[0] for each in found]],
        )
        return [
            SavedHost(name, None if worker == self.worker else worker, saved_at, json.loads(pace))
            for name, worker, saved_at, pace in found
        ]

    def ask_for(self, hosts: Collection[str]) -> None:
        """Be next in line for hosts that others hold."""
        self._database.execute(
            "UPDATE hosts SET heir = ? WHERE name IN (SELECT name FROM hosts WHERE name = ANY(?) "
            f"AND (heir IS NULL OR NOT heir {_ALIVE}) {self._skip_locked})",
            [self.worker, list(hosts)],
        )

    def save(self, paces: Mapping[str, dict[str, Any]], now: float) -> None:
        rows = ((name, now, to_json(paces[name])) for name in sorted(paces))
        self._database.put("hosts", ("name", "saved_at", "pace"), 1, rows)

    def release(self, hosts: Collection[str]) -> None:
        """Hand hosts to whoever is next in line."""
        self._database.execute(
            f"UPDATE hosts SET worker = CASE WHEN heir {_ALIVE} THEN heir END, heir = NULL "
            "WHERE name = ANY(?) AND worker = ?",
            [list(hosts), self.worker],
        )

    def robots(self, hosts: Collection[str]) -> list[tuple[str, str, float, bytes]]:
        sql = "SELECT host, origin, fetched_at, body FROM robots WHERE job = ? AND host = ANY(?)"
        found = self._database.fetch(sql, [self._job, list(hosts)])
        return [(host, origin, at, decompress(body)) for host, origin, at, body in found]

    def put_robots(self, files: Collection[tuple[str, str, float, bytes]]) -> None:
        rows = ((self._job, host, origin, at, compress(body)) for host, origin, at, body in files)
        self._database.put("robots", ("job", "host", "origin", "fetched_at", "body"), 3, rows)

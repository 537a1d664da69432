"""The workers, and the hosts that they hold. Hosts belong to no job: all jobs share their pace."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from crawlpolicy.store.database import Database
from crawlpolicy.store.packing import compress, decompress, from_json, to_json
from crawlpolicy.store.processes import has_ended, this_process

LEASE_SECONDS = 15.0

#: On PostgreSQL each worker's connection holds an advisory lock of this class, with its id.
ATTENDANCE = 0x63726177
CONNECTED = f"""id IN (
    SELECT objid::bigint FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND classid = {ATTENDANCE} AND datname = current_database()
)"""

# What is known of a host is forgotten this long after its last visit, or its last rest.
_KEPT = 30 * 86400
_HOST_COLUMNS = ("name", "saved_at", "kept_until", "pace")
_OPEN = "WHERE queues.job = ? AND queued > 0 AND halt IS NULL"
_HOLDERS = f"""
FROM queues LEFT JOIN LATERAL (SELECT * FROM hosts WHERE name = host OFFSET 0) AS hosts ON TRUE
LEFT JOIN workers ON workers.id = hosts.worker AND expires IS NOT NULL {_OPEN}
"""
# A worker is dead once another has cleared its `expires`. Until then it can still renew.
_ALIVE = "IN (SELECT id FROM workers WHERE expires IS NOT NULL)"


class SavedHost(NamedTuple):
    """A host as its last holder left it."""

    name: str
    #: The worker that had it and never gave it back.
    dropped_by: int | None
    saved_at: float
    pace: dict[str, Any]


class Load(NamedTuple):
    """How many of the job's hosts with URLs to fetch are in the same hands."""

    #: A live worker, of any job, or None.
    worker: int | None
    #: How many of them this worker is next in line for.
    promised: int
    hosts: int


#: The saved pace, and its age, of each host whose rest is not over.
Rests = dict[str, tuple[dict[str, Any], float]]


def resting_hosts(database: Database) -> Rests:
    now = database.now()
    sql = "SELECT name, pace, saved_at FROM hosts WHERE kept_until > ?"
    found = database.fetch(sql, [now + _KEPT])
    return {name: (from_json(pace), now - saved_at) for name, pace, saved_at in found}


class LeaseTable:
    """One worker's view of the tables `workers` and `hosts`. Making it registers the worker."""

    def __init__(self, database: Database, job: int, now: float, seconds: float) -> None:
        self.seconds = seconds
        self._database = database
        self._job = job
        self._skip_locked = database.dialect["skip_locked"]
        self.worker = database.insert(
            "INSERT INTO workers (job, process, expires, batch, pages, items, exported) "
            "VALUES (?, ?, ?, 0, 0, 0, 0)",
            [job, this_process() if database.shared else None, now + self.seconds],
        )
        database.attend(self.worker)

    def lock(self) -> None:
        """Keep others from declaring this worker dead until the transaction ends."""
        if self._database.shared:
            self._database.write("SELECT 1 FROM workers WHERE id = ? FOR UPDATE", [self.worker])

    def renew(self, now: float, batch: int, pages: int, items: int, exported: int) -> None:
        self._database.write(
            "UPDATE workers SET expires = ?, batch = ?, pages = ?, items = ?, exported = ? "
            "WHERE id = ?",
            [now + self.seconds, batch, pages, items, exported, self.worker],
        )

    def prolong(self, now: float) -> None:
        sql = "UPDATE workers SET expires = ? WHERE id = ? AND expires IS NOT NULL"
        self._database.execute(sql, [now + self.seconds, self.worker])

    def rejoin(self, now: float) -> None:
        """Come back from the dead, with no host. Those still in its name stay marked as dropped."""
        self._database.execute("UPDATE hosts SET worker = 0 WHERE worker = ?", [self.worker])
        self._database.execute(
            "INSERT INTO workers (id, job, process, expires, batch, pages, items, exported) "
            "OVERRIDING SYSTEM VALUE VALUES (?, ?, ?, ?, 0, 0, 0, 0) ON CONFLICT (id) DO NOTHING",
            [self.worker, self._job, this_process(), now],
        )

    def leave(self, *, owing: int | None) -> None:
        """Stop being a worker. One that still owes its feeds items is kept, as a dead one."""
        if owing is None:
            self._database.execute("DELETE FROM workers WHERE id = ?", [self.worker])
        else:
            sql = "UPDATE workers SET expires = NULL, exported = ? WHERE id = ?"
            self._database.execute(sql, [owing, self.worker])

    def reap(self, before: float) -> None:
        """Declare dead those whose lease ended before then, and those that are seen to be gone."""
        database = self._database
        if not database.shared:
            self._reap_by_claims()
            return
        sql = "SELECT id, process, expires FROM workers WHERE expires IS NOT NULL"
        alive = database.fetch(sql)
        gone = [id_ for id_, process, _ in alive if has_ended(process)]
        if gone or any(expires < before for _, _, expires in alive):
            database.execute(
                "UPDATE workers SET expires = NULL WHERE id IN (SELECT id FROM workers WHERE "
                f"expires < ? OR (id = ANY(?) AND NOT {CONNECTED}) {self._skip_locked})",
                [before, gone],
            )

    def _reap_by_claims(self) -> None:
        """In a folder a worker lives as long as its job is claimed, however long it sleeps."""
        sql = "SELECT id, job FROM workers WHERE expires IS NOT NULL AND id <> ?"
        found = self._database.fetch(sql, [self.worker])
        if gone := [id_ for id_, job in found if not self._database.is_running(job)]:
            self._database.execute("UPDATE workers SET expires = NULL WHERE id = ANY(?)", [gone])

    def forget_dead_workers(self) -> None:
        """Those of this job, if they can owe no feed anything."""
        self._database.execute("DELETE FROM workers WHERE job = ? AND expires IS NULL", [self._job])

    def has_neighbours(self) -> bool:
        """Whether any other worker, of any job, counts as alive."""
        sql = "SELECT 1 FROM workers WHERE expires IS NOT NULL AND id <> ? LIMIT 1"
        return bool(self._database.value(sql, [self.worker]))

    def settle(self, workers: Collection[int]) -> None:
        """Note that these workers' items are in the feeds. Their leases run out as they would."""
        database = self._database
        database.execute("UPDATE workers SET exported = ? WHERE id = ANY(?)", [2**62, [*workers]])
        dead = " AND expires IS NULL" * database.shared
        database.execute(f"DELETE FROM workers WHERE id = ANY(?){dead}", [list(workers)])

    def loads(self) -> list[Load]:
        columns = "workers.id, count(*) FILTER (WHERE heir = ?), count(*)"
        sql = f"SELECT {columns} {_HOLDERS} GROUP BY workers.id"
        return [Load(*each) for each in self._database.fetch(sql, [self.worker, self._job])]

    def open_hosts(self) -> list[str]:
        """The job's hosts that have URLs to fetch."""
        return self._hosts(f"FROM queues {_OPEN} ORDER BY host")

    def open_among(self, hosts: Collection[str]) -> list[str]:
        return self._hosts(f"FROM queues {_OPEN} AND host = ANY(?) ORDER BY host", list(hosts))

    def free(self, most: int) -> list[str]:
        return self._hosts(f"{_HOLDERS} AND workers.id IS NULL LIMIT ?", most)

    def foreign(self, most: int) -> list[str]:
        """Some that another job holds, and that nobody is waiting for yet."""
        where = f"AND workers.job <> ? AND (heir IS NULL OR NOT heir {_ALIVE}) LIMIT ?"
        return self._hosts(f"{_HOLDERS} {where}", self._job, most)

    def mine(self) -> dict[str, bool]:
        """The hosts in this worker's name, and whether a live worker is waiting for each."""
        sql = f"SELECT name, coalesce(heir {_ALIVE}, FALSE) FROM hosts WHERE worker = ?"
        return {name: bool(asked) for name, asked in self._database.fetch(sql, [self.worker])}

    def acquire(self, hosts: Collection[str], now: float) -> list[SavedHost]:
        """Take those of these hosts that no other live worker holds."""
        database, names = self._database, sorted(hosts)
        known = database.select("name", "FROM hosts WHERE name = ANY(?)", [names])
        new = sorted(set(names) - {name for (name,) in known})
        rows = ((name, now, now + _KEPT, "{}") for name in new)
        database.put("hosts", _HOST_COLUMNS, 1, rows, replace=False)
        free = f"AND (worker IS NULL OR worker = {self.worker} OR NOT worker {_ALIVE})"
        rest = f"FROM hosts WHERE name = ANY(?) {free} {self._skip_locked}"
        found = database.select("name, worker, saved_at, pace", rest, [names])
        database.write(
            "UPDATE hosts SET worker = ?, heir = nullif(heir, ?) WHERE name = ANY(?)",
            [self.worker, self.worker, [each[0] for each in found]],
        )
        return [
            SavedHost(name, None if worker == self.worker else worker, saved_at, from_json(pace))
            for name, worker, saved_at, pace in found
        ]

    def ask_for(self, hosts: Collection[str]) -> None:
        """Be next in line for hosts that others hold."""
        self._database.execute(
            "UPDATE hosts SET heir = ? WHERE name IN (SELECT name FROM hosts WHERE name = ANY(?) "
            f"AND (heir IS NULL OR NOT heir {_ALIVE}) {self._skip_locked})",
            [self.worker, list(hosts)],
        )

    def save(self, paces: Mapping[str, Mapping[str, Any]], now: float) -> None:
        rows = (
            (name, now, now + pace.get("rest", 0.0) + _KEPT, to_json(pace))
            for name, pace in sorted(paces.items())
        )
        self._database.put("hosts", _HOST_COLUMNS, 1, rows)

    def forget_old_hosts(self, now: float) -> None:
        self._database.execute(
            "DELETE FROM hosts WHERE name IN (SELECT name FROM hosts WHERE kept_until < ? "
            f"AND (worker IS NULL OR NOT worker {_ALIVE}) {self._skip_locked})",
            [now],
        )

    def release(self, hosts: Collection[str]) -> None:
        """Hand hosts to whoever is next in line."""
        self._database.write(
            f"UPDATE hosts SET worker = CASE WHEN heir {_ALIVE} THEN heir END, heir = NULL "
            "WHERE name = ANY(?) AND worker = ?",
            [list(hosts), self.worker],
        )

    def robots(self, hosts: Collection[str]) -> list[tuple[str, str, float, bytes]]:
        sql = "SELECT host, origin, fetched_at, body FROM robots WHERE job = ? AND host = ANY(?)"
        found = self._database.fetch(sql, [self._job, list(hosts)])
        return [(host, origin, at, decompress(body)) for host, origin, at, body in found]

    def put_robots(self, files: Iterable[tuple[str, str, float, bytes]]) -> None:
        rows = ((self._job, host, origin, at, compress(body)) for host, origin, at, body in files)
        self._database.put("robots", ("job", "host", "origin", "fetched_at", "body"), 3, rows)

    def _hosts(self, rest: str, *parameters: object) -> list[str]:
        found = self._database.select("host", rest, [self._job, *parameters])
        return [host for (host,) in found]

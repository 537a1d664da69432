"""The store in PostgreSQL, which workers on several machines share."""

import json
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import monotonic
from typing import Any

import psycopg

from crawlpolicy.store import migrations, schema
from crawlpolicy.store.database import Database, StoreConflict, StoreError, StoreMissing, storable
from crawlpolicy.store.leases import ATTENDANCE, CONNECTED, LEASE_SECONDS
from crawlpolicy.store.processes import has_ended
from crawlpolicy.store.session import Session

_SETUP_LOCK = 0x637261776C
# Classes of advisory locks.
_JOB_LOCK, _KEY_LOCK = ATTENDANCE + 1, ATTENDANCE + 2
# A worker that freezes inside a transaction must not keep the others from their job. The server
# ends it if it sends nothing, and whoever has waited in vain ends it if it reads nothing.
_LIMITS = "SET LOCAL idle_in_transaction_session_timeout = {idle}; SET LOCAL lock_timeout = {wait}"
_BEGIN = f"BEGIN; {_LIMITS}"
# The snapshot must be younger than the locks. So the session takes them first, and then hands them
# to the transaction, with which they end. Whoever holds a row is likely to change it, so there is
# no use in waiting long for one.
_BEGIN_CONCURRENT = f"""{_BEGIN};
SELECT pg_advisory_lock_shared({_JOB_LOCK}, {{job}});
SELECT pg_advisory_lock({_KEY_LOCK}, key) FROM unnest(ARRAY{{keys}}::int[]) AS key;
COMMIT; BEGIN ISOLATION LEVEL REPEATABLE READ; {_LIMITS};
SELECT pg_advisory_xact_lock_shared({_JOB_LOCK}, {{job}});
SELECT pg_advisory_xact_lock({_KEY_LOCK}, key) FROM unnest(ARRAY{{keys}}::int[]) AS key;
SELECT pg_advisory_unlock_shared({_JOB_LOCK}, {{job}});
SELECT pg_advisory_unlock({_KEY_LOCK}, key) FROM unnest(ARRAY{{keys}}::int[]) AS key;
SET LOCAL lock_timeout = 20"""
_END_STUCK = """
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE datname = current_database() AND usename = current_user
AND application_name = current_setting('application_name') AND backend_xid IS NOT NULL
AND wait_event = 'ClientWrite' AND query_start < now() - make_interval(secs => ?)
"""
_UNEXPIRED = f"""
SELECT process, {CONNECTED}, now() - pg_postmaster_start_time() < make_interval(secs => ?)
FROM workers WHERE job = ? AND expires > extract(epoch FROM clock_timestamp())
"""

# The planner's statistics know nothing of a job that is newer than they are, so it would expect
# one row and read them all. Kept from seeing the job and a list's length, it takes the index.
_JOB = re.compile(r"\bjob = \?")
_TEXTS = re.compile(r"(?<!\bid) = ANY\(\?\)")
_ROWS_PER_STATEMENT = 1000
_to_json = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=lambda data: f"\\x{data.hex()}"
).encode


class PostgreSQL(Database):
    """The schema `crawlpolicy` of one database."""

    shared = True
    dialect = {
        "serial": "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
        "key": 'TEXT COLLATE "C"',
        "real": "DOUBLE PRECISION",
        "blob": "BYTEA",
        "clustered": "",
        "skip_locked": "FOR UPDATE SKIP LOCKED",
        "concat": "string_agg",
    }

    def __init__(self, url: str, *, create: bool) -> None:
        self._session = Session(url)
        self.label = self._session.label
        self._in_transaction = False
        self._failed = False
        self._stretch = 1
        try:
            if not self._has_tables():
                if not create:
                    raise StoreMissing(f"No job has run with the state in {self.label}.")
                self._create()
            version = self.value("SELECT version FROM format")
            schema.check_format(version, self.label)
            if version < schema.FORMAT:
                self._upgrade()
        except StoreError:
            self.close()
            raise

    def _upgrade(self) -> None:
        with self.transaction():
            # Another process may have been quicker.
            if (version := self.value("SELECT version FROM format FOR UPDATE")) < schema.FORMAT:
                self.check_idle()
                migrations.upgrade(self, version)
                self.execute("UPDATE format SET version = ?", [schema.FORMAT])

    def _has_tables(self) -> bool:
        where = "schemaname = 'crawlpolicy' AND tablename = 'format'"
        return bool(self.value(f"SELECT 1 FROM pg_tables WHERE {where}"))

    def _create(self) -> None:
        if (encoding := self.value("SHOW server_encoding")) not in ("UTF8", "SQL_ASCII"):
            raise StoreError(f"The state in {self.label} needs the encoding UTF8, not {encoding}.")
        with self.transaction():
            self.execute("SELECT pg_advisory_xact_lock(?)", [_SETUP_LOCK])
            if not self._has_tables():
                # IF NOT EXISTS would need the right to create one even where it is there.
                if not self.value("SELECT 1 FROM pg_namespace WHERE nspname = 'crawlpolicy'"):
                    self.execute("CREATE SCHEMA crawlpolicy")
                self.execute(
                    f"CREATE TABLE crawlpolicy.format AS SELECT {schema.FORMAT} AS version"
                )
                schema.create(self)

    def transaction(self, limit: float | None = None) -> AbstractContextManager[None]:
        return self._transaction(_BEGIN, limit)

    def concurrent_transaction(
        self, job: int, keys: Collection[str], limit: float
    ) -> AbstractContextManager[None]:
        # In one order, so that no two can wait for each other.
        numbers = sorted({zlib.crc32(key.encode(), job) >> 1 for key in keys})
        return self._transaction(_BEGIN_CONCURRENT, limit, job=job, keys=numbers)

    @contextmanager
    def _transaction(self, begin: str, limit: float | None, **values: object) -> Iterator[None]:
        seconds = (limit or LEASE_SECONDS) * self._stretch
        idle, wait = seconds / 3, seconds / 2 if limit else 0
        working_since = None
        self._in_transaction = True
        try:
            with self._session.deadline(seconds) if limit else nullcontext():
                if self._failed:
                    self.execute(_END_STUCK, [idle / self._stretch])
                self.execute(begin.format(idle=int(1000 * idle), wait=int(1000 * wait), **values))
                working_since = monotonic()
                try:
                    yield
                    self.execute("COMMIT")
                except StoreConflict:
                    self._session.roll_back()
                    raise
            self._failed, self._stretch = False, 1
        except BaseException as error:
            is_routine = isinstance(error, StoreConflict) and working_since and begin != _BEGIN
            if not is_routine:
                self.close()
                self._failed = True
            # Work that is merely slow must not fail for ever.
            if working_since and monotonic() - working_since > idle:
                self._stretch = min(2 * self._stretch, 64)
            raise
        finally:
            self._in_transaction = False

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return self._run(sql, parameters).rowcount

    def write(self, sql: str, parameters: Sequence[object] = ()) -> None:
        if self._in_transaction and not self._session.is_full:
            self._session.queue(_for_planner(sql), parameters)
        else:
            self._run(sql, parameters)

    def select_each(
        self, column: str, rest: str, parameters: Sequence[Sequence[object]]
    ) -> list[list[Any]]:
        if not (self._in_transaction and parameters):
            return super().select_each(column, rest, parameters)
        sql = _for_planner(f"SELECT {column} {rest}")
        for each in parameters:
            self._session.queue(sql, each)
        cursor, found = self._session.send(len(parameters)), []
        for _ in parameters:
            found.append([row[0] for row in cursor.fetchall()])
            cursor.nextset()
        return found

    def fetch(self, sql: str, parameters: Sequence[object] = ()) -> list[Sequence[Any]]:
        return self._run(sql, parameters).fetchall()

    def insert(self, sql: str, parameters: Sequence[object]) -> int:
        return int(self.value(f"{sql} RETURNING id", parameters))

    def now(self) -> float:
        return float(self.value("SELECT extract(epoch FROM clock_timestamp())"))

    def lock(self, job: int) -> None:
        self.write(f"SELECT pg_advisory_xact_lock({_JOB_LOCK}, ?)", [job])
        self.write("SELECT 1 FROM jobs WHERE id = ? FOR UPDATE", [job])

    def claim(self, job: int) -> bool:
        return True

    def attend(self, worker: int) -> None:
        self._session.greeting = f"SELECT pg_advisory_lock_shared({ATTENDANCE}, {worker})"
        self.execute(self._session.greeting)

    def is_running(self, job: int) -> bool:
        # A killed worker loses its connection before its lease, and a frozen one its lease first.
        # Just after the server's start, a live one may not have connected again yet.
        return any(
            connected or (restarted and not has_ended(process))
            for process, connected, restarted in self.fetch(_UNEXPIRED, [LEASE_SECONDS, job])
        )

    def reclaim_space(self) -> None:
        """Autovacuum does."""

    def erase_deleted(self) -> None:
        """Only VACUUM FULL would, which stops every job that uses the table."""

    def close(self) -> None:
        self._session.close()

    def _insert(
        self, table: str, columns: Sequence[str], rows: list[Sequence[object]], tail: str
    ) -> None:
        # One JSON text costs far less, on both sides, than a parameter for every value.
        names = ",".join(columns)
        source = f"SELECT {names} FROM json_populate_recordset(NULL::{table}, ?)"
        for start in range(0, len(rows), _ROWS_PER_STATEMENT):
            some = rows[start : start + _ROWS_PER_STATEMENT]
            text = _to_json([dict(zip(columns, row, strict=True)) for row in some])
            if "\\u0000" in text:
                text = _to_json([dict(zip(columns, map(storable, r), strict=True)) for r in some])
            self.write(f"INSERT INTO {table} ({names}) {source} {tail}", [text])

    def _run(self, sql: str, parameters: Sequence[object]) -> psycopg.Cursor[Any]:
        sql = _for_planner(sql)
        if self._in_transaction:
            return self._session.run(sql, parameters)
        return self.retrying(lambda: self._session.run(sql, parameters))


def _for_planner(sql: str) -> str:
    return _TEXTS.sub(" = ANY((SELECT ?::text[])::text[])", _JOB.sub("job = (SELECT ?)", sql))

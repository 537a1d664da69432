"""The store in PostgreSQL, which workers on several machines share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from crawlpolicy.store import schema
from crawlpolicy.store.database import (
    Database,
    StoreError,
    StoreFull,
    StoreMissing,
    StoreUnavailable,
)

_SETUP_LOCK = 0x637261776C
_CONNECTION = {
    "connect_timeout": 5,
    "application_name": "crawlpolicy",
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}
# A worker that freezes inside a transaction must not keep the others from their job.
_SESSION = """
SET search_path = crawlpolicy; SET idle_in_transaction_session_timeout = '5s'; SET jit = off
"""
_CLAIM = "SELECT pg_advisory_lock_shared(1668440439, %s::int)"
_RUNNING = """
SELECT EXISTS (
    SELECT 1 FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND classid = 1668440439 AND objid = ? AND objsubid = 2
    AND datname = current_database() AND pid <> pg_backend_pid()
) AND EXISTS (SELECT 1 FROM workers WHERE job = ? AND expires > ?)
"""


class PostgreSQL(Database):
    shared = True
    dialect = {
        "serial": "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
        "key": 'TEXT COLLATE "C"',
        "real": "DOUBLE PRECISION",
        "blob": "BYTEA",
        "clustered": "",
        "skip_locked": "FOR UPDATE SKIP LOCKED",
    }

    def __init__(self, url: str, *, create: bool) -> None:
        try:
            given = conninfo_to_dict(url)
        except psycopg.Error:
            # libpq's message quotes the URL, password and all.
            raise StoreError("The state is not a valid postgresql:// URL.") from None
        port = f":{given['port']}" if "port" in given else ""
        self.label = f"postgresql://{given.get('host', '')}{port}/{given.get('dbname', '')}"
        self._options: dict[str, Any] = _CONNECTION | given
        self._connection: psycopg.Connection[Any] | None = None
        self._in_transaction = False
        self._claimed: int | None = None
        try:
            self._prepare(create)
        except StoreError as error:
            self.close()
            if isinstance(error, StoreMissing):
                raise
            raise StoreError(str(error)) from None

    def _prepare(self, create: bool) -> None:
        with self.transaction():
            self.execute("SELECT pg_advisory_xact_lock(?)", [_SETUP_LOCK])
            tables = "FROM pg_tables WHERE schemaname = 'crawlpolicy' AND tablename = 'format'"
            if self.value(f"SELECT 1 {tables}"):
                schema.check_format(self.value("SELECT version FROM format"), self.label)
                return
            if not create:
                raise StoreMissing(f"No job has run with the state in {self.label}.")
            if not self.value("SELECT 1 FROM pg_namespace WHERE nspname = 'crawlpolicy'"):
                self.execute("CREATE SCHEMA crawlpolicy")
            self.execute(f"CREATE TABLE format AS SELECT {schema.FORMAT} AS version")
            schema.create(self)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN")
        self._in_transaction = True
        try:
            yield
            self.execute("COMMIT")
        except BaseException:
            self.close()
            raise
        finally:
            self._in_transaction = False

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return self._run(sql, parameters).rowcount

    def fetch(self, sql: str, parameters: Sequence[object] = ()) -> list[Sequence[Any]]:
        return self._run(sql, parameters).fetchall()

    def now(self) -> float:
        return float(self.value("SELECT extract(epoch FROM clock_timestamp())"))

    def lock(self, job: int) -> None:
        self.execute("SELECT 1 FROM jobs WHERE id = ? FOR UPDATE", [job])

    def claim(self, job: int) -> bool:
        self.execute(_CLAIM.replace("%s", "?"), [job])
        self._claimed = job
        return True

    def is_running(self, job: int) -> bool:
        # A killed worker loses its lock before its lease, and a frozen one its lease first.
        return bool(self.value(_RUNNING, [job, job, self.now()]))

    def reclaim_space(self) -> None:
        """Autovacuum does."""

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _run(self, sql: str, parameters: Sequence[object]) -> psycopg.Cursor[Any]:
        # PostgreSQL's text has no room for NUL, which a site can put into a reason.
        values = [each.replace("\0", "") if isinstance(each, str) else each for each in parameters]
        try:
            if self._connection is None:
                assert not self._in_transaction
                # A client-side cursor sends a statement as one message, so a frozen worker is
                # always seen as idle, and each is planned for the tables' size at that moment.
                self._connection = psycopg.connect(
                    **self._options, autocommit=True, cursor_factory=psycopg.ClientCursor
                )
                self._connection.execute(_SESSION)
                if self._claimed is not None:
                    self._connection.execute(_CLAIM, [self._claimed])
            return self._connection.execute(sql.replace("?", "%s"), values)
        except psycopg.Error as error:
            passing = isinstance(error, psycopg.OperationalError) or (
                self._connection is not None and self._connection.broken
            )
            self.close()
            kind = StoreUnavailable if passing else StoreError
            raise (StoreFull if isinstance(error, psycopg.errors.DiskFull) else kind)(
                f"The state in {self.label} cannot be used: {self._one_line(error)}"
            ) from None

    def _one_line(self, error: psycopg.Error) -> str:
        line = " ".join(str(error).partition("\n")[0].split())
        password = self._options.get("password")
        return line.replace(password, "***") if password else line

"""One connection to PostgreSQL, made again when it breaks. No error of it shows a password."""

import os
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from crawlpolicy.store.database import (
    StoreConflict,
    StoreError,
    StoreFull,
    StoreUnavailable,
    storable,
)

_CONNECT_SECONDS = 5
_LONGEST_MESSAGE = 2**20
_CONFLICTS = (
    psycopg.errors.SerializationFailure,
    psycopg.errors.DeadlockDetected,
    psycopg.errors.LockNotAvailable,
)
_DEFAULTS = {
    "connect_timeout": _CONNECT_SECONDS,
    "application_name": "crawlpolicy",
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}
_SETTINGS = """
SET search_path = crawlpolicy; SET client_encoding = 'UTF8'; SET jit = off;
SET random_page_cost = 1.1; SET default_transaction_isolation = 'read committed'
"""


class Session:
    """A connection that is made on first use, and again after an error."""

    def __init__(self, url: str) -> None:
        given = _parse(url)
        port = f":{given['port']}" if "port" in given else ""
        self.label = f"postgresql://{given.get('host', '')}{port}/{given.get('dbname', '')}"
        #: What each new connection runs first.
        self.greeting = ""
        self._options: dict[str, Any] = _DEFAULTS | given
        self._connection: psycopg.Connection[Any] | None = None
        self._unsent: list[str] = []
        self._thread = threading.get_ident()

    def queue(self, sql: str, parameters: Sequence[object] = ()) -> None:
        """Keep a statement for the next round trip."""
        assert threading.get_ident() == self._thread, "a database belongs to one thread"
        with self._explained():
            marked = sql.replace("%", "%%").replace("?", "%s")
            cursor = psycopg.ClientCursor(self._connect())
            self._unsent.append(cursor.mogrify(marked, list(map(storable, parameters))))

    @property
    def is_full(self) -> bool:
        return sum(map(len, self._unsent)) > _LONGEST_MESSAGE

    def send(self, results: int = 1) -> psycopg.Cursor[Any]:
        """Send what is queued. The cursor stands at the first of the last so many results."""
        message, self._unsent = ";".join(self._unsent), []
        with self._explained():
            return self._connect().execute(message).set_result(-results)

    def run(self, sql: str, parameters: Sequence[object] = ()) -> psycopg.Cursor[Any]:
        self.queue(sql, parameters)
        return self.send()

    def roll_back(self) -> None:
        self._unsent.clear()
        self.run("ROLLBACK")

    @contextmanager
    def deadline(self, seconds: float) -> Iterator[None]:
        """Hang up after this long. TCP notices nothing wrong with a proxy that stays silent."""
        with self._explained():
            line = socket.socket(fileno=socket.dup(self._connect().fileno()))

        def hang_up() -> None:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(seconds, hang_up)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            line.close()

    def close(self) -> None:
        self._unsent.clear()
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _connect(self) -> psycopg.Connection[Any]:
        if self._connection is None:
            # A client-side cursor sends a statement as one message, so a worker that freezes
            # meanwhile counts as idle, and each is planned for the tables' size at that moment.
            self._connection = psycopg.connect(
                **self._options, autocommit=True, cursor_factory=psycopg.ClientCursor
            )
            with self.deadline(_CONNECT_SECONDS):
                self._connection.execute(f"{_SETTINGS}; {self.greeting}")
        return self._connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            kind = StoreError
            if isinstance(error, _CONFLICTS):
                kind = StoreConflict
            elif isinstance(error, psycopg.errors.DiskFull):
                kind = StoreFull
            elif _is_passing(error) or (self._connection and self._connection.broken):
                kind = StoreUnavailable
            if kind is not StoreConflict:
                self.close()
            line = " ".join(str(error).partition("\n")[0].split())
            if password := self._options.get("password") or os.environ.get("PGPASSWORD"):
                line = line.replace(password, "***")
            raise kind(f"The state in {self.label} cannot be used: {line}") from None


def _is_passing(error: psycopg.Error) -> bool:
    # Class 54 is a limit of PostgreSQL's own. A server is read-only for a moment in a failover.
    if isinstance(error, psycopg.OperationalError):
        return not (error.sqlstate or "").startswith("54")
    return isinstance(error, psycopg.errors.ReadOnlySqlTransaction)


def _parse(url: str) -> dict[str, Any]:
    # libpq's message would quote the URL. It also takes the rest of a password that has a bare
    # @ or / for the host, the port or the database.
    with suppress(psycopg.Error, UnicodeError):
        given = conninfo_to_dict(url)
        place = f"{given.get('host')}{given.get('dbname')}"
        if "@" not in place and not str(given.get("port", "")).strip("0123456789,"):
            return given
    raise StoreError(
        "The state is not a valid URL of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
        "In a password, write @ as %40, / as %2F and % as %25."
    )

"""The little that the store asks of a database engine."""

import logging
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar

logger = logging.getLogger(__name__)

T = TypeVar("T")

_RETRY_EVERY = 0.25
_RETRY_SECONDS_IN_A_HURRY = 2.0


class StoreError(Exception):
    """The state cannot be used. The message is one line for a person, and holds no secret."""


class StoreMissing(StoreError):
    """No job has ever run there."""


class StoreFull(StoreError):
    """There is no room to write. What was committed is intact."""


class StoreReadOnly(StoreError):
    """Its folder or disk does not let this user write."""


class StoreInUse(StoreError):
    """It has an older format, and must keep it while that release's jobs are running."""


class StoreUnavailable(StoreError):
    """The transaction failed for a passing reason, and may be tried again."""


class StoreConflict(StoreUnavailable):
    """Another transaction has changed, or holds, a row that this one would change."""


class Database(ABC):
    """One connection. SQL marks parameters with `?`, and a list parameter with `= ANY(?)`."""

    #: Whether workers on several machines may use it at once.
    shared: bool
    #: Where it is, fit for a log.
    label: str
    #: The engine's spelling of what the schema leaves open.
    dialect: dict[str, str]
    #: How long `retrying` goes on while the database is away.
    retry_seconds = 0.0
    #: Any thread may set it, so that a shutdown does not wait that long.
    hurry = threading.Event()

    @abstractmethod
    def transaction(self, limit: float | None = None) -> AbstractContextManager[None]:
        """On a shared database, one that others wait for fails after about *limit* seconds."""

    def concurrent_transaction(
        self, job: int, keys: Collection[str], limit: float
    ) -> AbstractContextManager[None]:
        """One that works on a snapshot, beside the job's others, and may raise `StoreConflict`.

        It never overlaps with one that has locked the job, or that names one of the same *keys*.
        """
        return self.transaction(limit)

    @abstractmethod
    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        """Run a statement and return the number of rows that it changed."""

    @abstractmethod
    def fetch(self, sql: str, parameters: Sequence[object] = ()) -> list[Sequence[Any]]: ...

    @abstractmethod
    def insert(self, sql: str, parameters: Sequence[object]) -> int:
        """Run an INSERT of one row and return the `id` that it was given."""

    @abstractmethod
    def now(self) -> float:
        """Seconds since the epoch, by the one clock that all workers share."""

    @abstractmethod
    def lock(self, job: int) -> None:
        """Keep the job's other workers out until this transaction ends."""

    @abstractmethod
    def claim(self, job: int) -> bool:
        """Say that this process runs the job; false if another does and they cannot share it."""

    @abstractmethod
    def attend(self, worker: int) -> None:
        """Show others that this worker is connected, for as long as it is."""

    @abstractmethod
    def is_running(self, job: int) -> bool:
        """Whether another process is at work on the job."""

    @abstractmethod
    def reclaim_space(self) -> None: ...

    @abstractmethod
    def erase_deleted(self) -> None:
        """Leave no trace of deleted rows in the files, as far as the engine allows."""

    @abstractmethod
    def close(self) -> None: ...

    def check_idle(self) -> None:
        """Before a conversion: a job that is running would go on writing the older format."""
        for job, name in self.fetch("SELECT id, name FROM jobs ORDER BY id"):
            if self.is_running(job):
                raise StoreInUse(
                    f"The state in {self.label} has an older format, and an earlier crawlpolicy is "
                    f"running the job {name} on it. Let that end, or stop it, and try again."
                )

    def retrying(self, work: Callable[[], T]) -> T:
        since = None
        while True:
            try:
                return work()
            except StoreUnavailable as error:
                limit = self.retry_seconds
                if self.hurry.is_set():
                    limit = min(limit, _RETRY_SECONDS_IN_A_HURRY)
                if not limit or (since and time.monotonic() - since > limit):
                    raise
                if since is None:
                    since = time.monotonic()
                    logger.warning("%s; trying again", error)
                time.sleep(_RETRY_EVERY)

    def write(self, sql: str, parameters: Sequence[object] = ()) -> None:
        """As `execute`, but in a transaction an engine may send it with the next statement."""
        self.execute(sql, parameters)

    def select_each(
        self, column: str, rest: str, parameters: Sequence[Sequence[object]]
    ) -> list[list[Any]]:
        """One column of a query, for each set of parameters."""
        return [[row[0] for row in self.select(column, rest, each)] for each in parameters]

    def select(
        self, columns: str, rest: str, parameters: Sequence[object] = ()
    ) -> list[Sequence[Any]]:
        """Fetch named columns that hold no bytes. An engine may do so faster than `fetch`."""
        return self.fetch(f"SELECT {columns} {rest}", parameters)

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        rows = self.fetch(sql, parameters)
        return rows[0][0] if rows else None

    def put(
        self,
        table: str,
        columns: Sequence[str],
        keys: int,
        rows: Iterable[Sequence[object]],
        *,
        replace: bool = True,
    ) -> None:
        """Insert rows. Those whose first `keys` columns are there already are replaced or left."""
        if rows := list(rows):
            changes = ",".join(f"{name}=excluded.{name}" for name in columns[keys:])
            action = f"UPDATE SET {changes}" if replace else "NOTHING"
            self._insert(
                table, columns, rows, f"ON CONFLICT ({','.join(columns[:keys])}) DO {action}"
            )

    @abstractmethod
    def _insert(
        self, table: str, columns: Sequence[str], rows: list[Sequence[object]], tail: str
    ) -> None: ...


def storable(value: object) -> object:
    """Text without NUL and halves of surrogate pairs, which a site can put into a reason."""
    if isinstance(value, str):
        text = value.replace("\0", "")
        return text if text.isascii() else text.encode(errors="replace").decode()
    return list(map(storable, value)) if type(value) is list else value

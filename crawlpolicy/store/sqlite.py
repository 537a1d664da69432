"""The store in a folder."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from crawlpolicy.store import migrations, schema
from crawlpolicy.store.database import (
    Database,
    StoreError,
    StoreFull,
    StoreInUse,
    StoreMissing,
    StoreReadOnly,
    StoreUnavailable,
    storable,
)

FILE_NAME = "crawlpolicy.sqlite3"

# Reading all of a larger file would delay every start; its damage is reported where it is met.
_LARGEST_CHECKED = 64 * 2**20
_VALUES_PER_STATEMENT = 20_000
_TEMPORARY_FILE = ""
_CLAIM = "PRAGMA busy_timeout = 500; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE"
# Reading is enough to meet a claim, and needs no right to write.
_PROBE = "PRAGMA schema_version"


class SQLite(Database):
    """One file, which the jobs of one machine share."""

    shared = False
    dialect = {
        "serial": "INTEGER PRIMARY KEY AUTOINCREMENT",
        "key": "TEXT",
        "real": "REAL",
        "blob": "BLOB",
        "clustered": "WITHOUT ROWID",
        "skip_locked": "",
        "concat": "group_concat",
    }

    def __init__(self, folder: Path, *, create: bool) -> None:
        self.label = str(folder)
        self._folder = folder
        self._claims: dict[int, sqlite3.Connection] = {}
        #: Why it can only be read.
        self._obstacle: StoreError | None = None
        path = folder.absolute() / FILE_NAME
        if not create and not path.exists():
            raise StoreMissing(f"No job has run with the state in {folder}.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"The state folder {folder} cannot be used: {error}") from None
        self._connection = self._connect(path.as_uri())
        try:
            try:
                self._prepare(path)
            except (StoreFull, StoreReadOnly, StoreInUse) as obstacle:
                if create:
                    raise
                self._prepare_for_reading(path)
                self._obstacle = obstacle
        except StoreError:
            self.close()
            raise

    def _connect(self, uri: str) -> sqlite3.Connection:
        try:
            return sqlite3.connect(uri, timeout=10, isolation_level=None, uri=True)
        except sqlite3.Error as error:
            raise StoreError(f"The state folder {self._folder} cannot be used: {error}") from None

    def _checked_format(self, path: Path) -> int:
        version: int = self.value("PRAGMA user_version")
        schema.check_format(version, self.label)
        if path.stat().st_size < _LARGEST_CHECKED and self.value("PRAGMA quick_check(1)") != "ok":
            raise self._damaged("it fails SQLite's own check")
        return version

    def _prepare(self, path: Path) -> None:
        # Nothing is written until the file is known to be sound and ours.
        version = self._checked_format(path)
        self.execute("PRAGMA synchronous = NORMAL")
        self.execute("PRAGMA secure_delete = ON")
        self.execute("PRAGMA cache_size = -16000")
        self.execute("PRAGMA wal_autocheckpoint = 4000")
        self.execute("PRAGMA journal_size_limit = 33554432")
        while not version:
            # Switching to WAL does not wait for another job that is starting at the same moment.
            with suppress(StoreUnavailable):
                version = self._create()
        if version < schema.FORMAT:
            self._upgrade(is_copy=False)

    def _upgrade(self, *, is_copy: bool) -> None:
        with self.transaction():
            # Another process may have been quicker.
            if (version := self.value("PRAGMA user_version")) < schema.FORMAT:
                if not is_copy:
                    self.check_idle()
                migrations.upgrade(self, version)
                self.execute(f"PRAGMA user_version = {schema.FORMAT}")

    def _prepare_for_reading(self, path: Path) -> None:
        """Write nothing to the folder. An older format is converted in a copy."""
        try:
            version = self._checked_format(path)
        except (StoreFull, StoreReadOnly):
            # The log's shared index is missing and cannot be made, so no crawl is running.
            self._connection.close()
            has_log = Path(f"{path}-wal").exists()
            mode = "mode=ro&vfs=unix-none" if has_log else "immutable=1"
            self._connection = self._connect(f"{path.as_uri()}?{mode}")
            self.execute("PRAGMA locking_mode = EXCLUSIVE")
            version = self._checked_format(path)
        if not version:
            raise StoreMissing(f"No job has run with the state in {self._folder}.")
        if version < schema.FORMAT:
            with closing(self._connection) as original:
                try:
                    self._upgrade_copy(original, _TEMPORARY_FILE)
                except (StoreFull, StoreReadOnly):
                    self._connection.close()
                    self._upgrade_copy(original, ":memory:")

    def _upgrade_copy(self, original: sqlite3.Connection, place: str) -> None:
        self._connection = self._connect(place)
        try:
            original.backup(self._connection)
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from None
        self._upgrade(is_copy=True)

    def _create(self) -> int:
        if self.value("SELECT 1 FROM sqlite_master, pragma_user_version WHERE user_version = 0"):
            raise self._damaged("it has no format version")
        self.fetch("PRAGMA journal_mode = WAL")
        with self.transaction():
            if not self.value("PRAGMA user_version"):
                schema.create(self)
                self.execute(f"PRAGMA user_version = {schema.FORMAT}")
        return schema.FORMAT

    @contextmanager
    def transaction(self, limit: float | None = None) -> Iterator[None]:
        if self._obstacle:
            raise self._obstacle
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        finally:
            if self._connection.in_transaction:
                self._connection.rollback()

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        try:
            return self._run(sql, parameters).rowcount
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from None

    def fetch(self, sql: str, parameters: Sequence[object] = ()) -> list[Sequence[Any]]:
        try:
            return self._run(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from None

    def select(
        self, columns: str, rest: str, parameters: Sequence[object] = ()
    ) -> list[Sequence[Any]]:
        # sqlite3 gives up the GIL for every value that it reads, and then has to win it back from
        # a busy event loop. As one JSON text, any number of rows costs that once.
        sql = f"SELECT json_group_array(json_array({columns})) FROM (SELECT {columns} {rest})"
        rows: list[Sequence[Any]] = json.loads(self.value(sql, parameters))
        return rows

    def insert(self, sql: str, parameters: Sequence[object]) -> int:
        # RETURNING would need SQLite 3.35.
        self.execute(sql, parameters)
        return int(self.value("SELECT last_insert_rowid()"))

    def now(self) -> float:
        return time.time()

    def lock(self, job: int) -> None:
        """A transaction has the whole file to itself already."""

    def claim(self, job: int) -> bool:
        if job not in self._claims and (lock := self._try_lock(job, _CLAIM)):
            self._claims[job] = lock
        return job in self._claims

    def attend(self, worker: int) -> None:
        """The claim shows that already."""

    def is_running(self, job: int) -> bool:
        if job in self._claims or not self._lock_file(job).exists():
            return False
        if lock := self._try_lock(job, _PROBE):
            lock.close()
        return lock is None

    def reclaim_space(self) -> None:
        # While another job is writing, the space is only reused.
        with suppress(StoreUnavailable):
            self.execute("VACUUM")
        self.erase_deleted()

    def erase_deleted(self) -> None:
        """`secure_delete` has overwritten them, but the log still holds the older pages."""
        self.fetch("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._connection.close()
        for lock in self._claims.values():
            lock.close()

    def _insert(
        self, table: str, columns: Sequence[str], rows: list[Sequence[object]], tail: str
    ) -> None:
        head = f"INSERT INTO {table} ({','.join(columns)}) VALUES"
        marks = f"({','.join('?' * len(columns))})"
        start = 0
        while start < len(rows):
            # Powers of two keep the different statements, which are dear to prepare, few.
            count = min(len(rows) - start, _VALUES_PER_STATEMENT // len(columns))
            count = 1 << count.bit_length() - 1
            values = list(chain.from_iterable(rows[start : start + count]))
            self.execute(f"{head} {','.join([marks] * count)} {tail}", values)
            start += count

    def _lock_file(self, job: int) -> Path:
        return self._folder / f"job-{job}.lock"

    def _try_lock(self, job: int, script: str) -> sqlite3.Connection | None:
        """SQLite's lock on an empty file works on every system, and ends with the process."""
        try:
            lock = sqlite3.connect(self._lock_file(job), timeout=0)
            lock.executescript(script)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                return None
            raise self._explained(error) from None
        return lock

    def _run(self, sql: str, parameters: Sequence[object]) -> sqlite3.Cursor:
        if "ANY(?)" in sql:
            sql = sql.replace("= ANY(?)", "IN (SELECT value FROM json_each(?))")
            parameters = [json.dumps(each) if type(each) is list else each for each in parameters]
        try:
            return self._connection.execute(sql, parameters)
        except UnicodeEncodeError:
            return self._connection.execute(sql, list(map(storable, parameters)))

    def _explained(self, error: sqlite3.DatabaseError) -> Exception:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return StoreUnavailable(f"The state in {self.label} is busy: {error}")
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return StoreFull(f"Cannot write to {self.label} ({error}). Is the disk full?")
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                return StoreReadOnly(f"The state in {self.label} cannot be written to: {error}")
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                return self._damaged(str(error))
        return StoreError(f"The state in {self.label} cannot be used: {error}")

    def _damaged(self, cause: str) -> StoreError:
        return StoreError(
            f"The state in {self.label} is damaged ({cause}) and was left as it is. "
            f"Move {FILE_NAME} away, or name another state."
        )

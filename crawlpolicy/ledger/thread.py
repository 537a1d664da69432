"""The store's thread. The database is never called from any other."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from crawlpolicy.job import Job
from crawlpolicy.ledger.writer import LedgerWriter
from crawlpolicy.store.location import connect

T = TypeVar("T")

# Importing is most of a start, so the processor time so far tells when the command was given.
# That holds for a process's first run, and only if it follows soon.
_launch = [time.monotonic() - time.thread_time()]
_LONGEST_START = 60.0


class LedgerThread:
    def __init__(self, state: str, job: Job, options: dict[str, Any], stale_after: float) -> None:
        """Open the store and begin the round. This blocks, so that a refusal precedes all else."""
        now = time.monotonic()
        launched = max(_launch.pop(), now - _LONGEST_START) if _launch else now

        def begin() -> LedgerWriter:
            database = connect(state, create=True)
            try:
                return LedgerWriter(database, job, options, stale_after, launched)
            except BaseException:
                database.close()
                raise

        self._executor = ThreadPoolExecutor(1, thread_name_prefix="store")
        self.writer = self._executor.submit(begin).result()

    def run(self, work: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._executor, work, *arguments)

    def close(self) -> None:
        self._executor.submit(self.writer.database.close).result()
        self._executor.shutdown()

"""The ledger's thread, as the event loop sees it. The database is called from no other."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.messages import Batch, BatchResult
from crawlpolicy.ledger.writer import LedgerWriter
from crawlpolicy.store.items import Fields
from crawlpolicy.store.location import connect
from crawlpolicy.store.reader import JobReader, Receipt

T = TypeVar("T")

# Importing is most of a start, so the processor time so far tells when the command was given.
# That holds for a process's first run, and only if it follows soon.
_launch = [time.monotonic() - time.thread_time()]
_LONGEST_START = 60.0


class LedgerThread:
    """Runs a `LedgerWriter`. These methods are the only way across the boundary."""

    def __init__(self, state: str, config: RunConfig) -> None:
        """Open the store and begin the round. This blocks, so that a refusal precedes all else."""
        age = min(time.monotonic() - _launch.pop(), _LONGEST_START) if _launch else 0.0
        self._executor = ThreadPoolExecutor(1, thread_name_prefix="ledger")
        self._database = database = self._executor.submit(connect, state, create=True).result()
        self._hurry = database.hurry = threading.Event()
        try:
            opening = self._executor.submit(LedgerWriter, database, config, database.now, age)
            self._writer = opening.result()
        except BaseException:
            self.close()
            raise
        self.start = self._writer.start
        self.label = database.label
        #: In a folder, a lease lasts as long as its holder runs.
        self.lease_seconds = config.lease_seconds if database.shared else None

    async def commit(self, batch: Batch) -> BatchResult:
        return await self._run(lambda: self._writer.commit(batch))

    async def leave(self, batch: Batch, *, over: bool, owing: bool) -> bool:
        return await self._run(lambda: self._writer.leave(batch, over=over, owing=owing))

    async def tidy(self, *, is_round_over: bool) -> None:
        await self._run(lambda: self._writer.tidy(is_round_over=is_round_over))

    async def end_round(self) -> None:
        await self._run(self._writer.end_round)

    async def read(self, query: Callable[[JobReader], T]) -> T:
        return await self._run(lambda: query(self._writer.reader()))

    async def items(self, after: Mapping[int, int] | None) -> AsyncIterator[tuple[Receipt, Fields]]:
        """As `JobReader.items`."""
        stored = await self.read(lambda reader: reader.items(after))
        while some := await self._run(lambda: list(islice(stored, 100))):
            await self._run(self._writer.heartbeat)
            for each in some:
                yield each

    def hurry(self) -> None:
        """From now on, do not wait long for a database that is away."""
        self._hurry.set()

    def close(self) -> None:
        self._executor.submit(self._database.close).result()
        self._executor.shutdown()

    def _run(self, work: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._executor, work)

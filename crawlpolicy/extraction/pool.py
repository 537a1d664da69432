"""Extraction in worker processes, so that no page can stall or crash the crawl."""

import asyncio
from collections import deque
from typing import Any

from crawlpolicy.extraction.plan import Document, Plan
from crawlpolicy.extraction.process import ExtractionError, Process, Task

__all__ = ["ExtractionError", "Pool"]

# Starting a worker costs about this long, so a shorter wait is no reason for another.
_PATIENCE = 0.25


class Pool:
    """Up to *workers* processes, each allowed *timeout* seconds of its own time for a page."""

    def __init__(self, plan: Plan, workers: int, timeout: float = 10) -> None:
        self._plan = plan
        self._limit = max(1, workers)
        self._timeout = timeout
        self._processes: list[Process] = []
        self._waiting: deque[Task] = deque()
        self._review: asyncio.TimerHandle | None = None
        self._closed = False

    def start(self) -> None:
        """Start the first worker, so that it loads while the first page downloads."""
        if not self._processes and not self._closed:
            self._grow()

    async def extract(self, document: Document) -> dict[str, Any]:
        """Return the document's fields, or raise ExtractionError."""
        if self._closed:
            raise ExtractionError("the extraction pool is closed")
        loop = asyncio.get_running_loop()
        task = Task(document, loop.create_future(), loop.time())
        self._waiting.append(task)
        self._dispatch()
        return await task.result

    async def close(self) -> None:
        """End the workers. Pages that are still under way fail."""
        self._closed = True
        if self._review is not None:
            self._review.cancel()
        processes = list(self._processes)
        for process in processes:
            process.stop("the extraction pool is closed")
        while self._waiting:
            self._waiting.popleft().settle("the extraction pool is closed")
        for process in processes:
            await process.wait_closed()

    def _dispatch(self) -> None:
        while self._waiting and (free := [each for each in self._processes if each.has_room]):
            task = self._waiting.popleft()
            if not task.result.done():
                min(free, key=lambda process: len(process.tasks)).send(task)
        if not self._waiting:
            return
        if not self._processes:
            self._grow()
        elif self._review is None and len(self._processes) < self._limit:
            self._review = asyncio.get_running_loop().call_later(_PATIENCE, self._review_backlog)

    def _review_backlog(self) -> None:
        self._review = None
        now = asyncio.get_running_loop().time()
        overdue = self._waiting and now - self._waiting[0].queued_at >= _PATIENCE
        if overdue and len(self._processes) < self._limit and all(p.ready for p in self._processes):
            self._grow()
        self._dispatch()

    def _grow(self) -> None:
        try:
            process = Process(self._plan, self._timeout, self._dispatch, self._replace)
        except OSError as error:
            while self._waiting and not self._processes:
                self._waiting.popleft().settle(f"the extraction worker did not start: {error}")
        else:
            self._processes.append(process)

    def _replace(self, process: Process, reason: str) -> None:
        self._processes.remove(process)
        if process.tasks:
            process.tasks.popleft().settle(reason)
            self._waiting.extendleft(reversed(process.tasks))
        elif not process.ready and not self._processes:
            # Without this, a worker that can never start would be restarted for ever.
            while self._waiting:
                self._waiting.popleft().settle(f"the extraction worker did not start: {reason}")
        if not self._closed:
            self._dispatch()

"""Extraction in worker processes, so that no page can stall or crash the crawl."""

from __future__ import annotations

import asyncio
import gc
import time
from collections import deque
from typing import TYPE_CHECKING, Any

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.plan import (
    Extraction,
    ExtractionError,
    Plan,
    ResponseFacts,
    time_limit,
)
from crawlpolicy.workers.messages import Request, Setup, WorkerUnavailable, failure_of
from crawlpolicy.workers.process import Process, Task

if TYPE_CHECKING:
    from turbohtml import Document as Tree

__all__ = ["ExtractionError", "Pool", "WorkerUnavailable"]

# Starting a worker costs about this long, so a shorter wait is no reason for another.
_REVIEW_INTERVAL = 0.25
_SLOW = 1.5
# Rules that have once held up the event loop for this long go to the workers from then on.
_LONGEST_HERE = 0.1
# In pages, so that a few large documents hold up no download, and in bytes.
_LEAST_BACKLOG, _LARGEST_BACKLOG = 16, 4 * 2**20
_START_TIMEOUT = 120.0
# A page whose workers keep being killed is itself the cause, as by the memory that it takes.
_MOST_KILLS = 3


class Pool:
    """Up to *workers* processes, each allowed *timeout* seconds of its own time for a page."""

    def __init__(self, plan: Plan, workers: int, timeout: float = 10) -> None:
        self._plan = plan
        self._is_light = plan.is_light
        self._limit = max(1, workers)
        self._timeout = timeout
        self._processes: list[Process] = []
        self._waiting: deque[Task] = deque()
        self._review: asyncio.TimerHandle | None = None
        # Pages were waiting for a worker at the last review.
        self._behind = False
        self._closed = False
        self._killed_starts = 0

    def start(self) -> None:
        """Start the first worker, so that it loads while the first page downloads."""
        if not (self._processes or self._closed or self._is_light):
            self._grow()

    def is_behind(self) -> bool:
        """Whether so much waits for a worker that more pages would only take up memory."""
        if len(self._waiting) < _LEAST_BACKLOG:
            return False
        return sum(len(task.request.document.body) for task in self._waiting) > _LARGEST_BACKLOG

    async def extract(self, document: Document) -> dict[str, Any]:
        """Just the fields, for a caller that gives no item out and so has no use for the facts."""
        return (await self.run(document, ResponseFacts())).fields

    async def run(
        self, document: Document, facts: ResponseFacts, tree: Tree | None = None
    ) -> Extraction:
        """`extract_item`. Raise ExtractionError if the page is at fault, else WorkerUnavailable.

        Given the document's *tree*, a light plan is run here: that costs less than a hand-over.
        """
        if self._closed:
            raise ExtractionError("the extraction pool is closed")
        if self._is_light and tree is not None:
            return self._run_here(document, facts, tree)
        del tree  # It takes many times the size of the page, which may have long to wait.
        task = Task(Request(document, facts), asyncio.get_running_loop().create_future())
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
            self._waiting.popleft().settle(ExtractionError("the extraction pool is closed"))
        for process in processes:
            await process.wait_closed()

    def _run_here(self, document: Document, facts: ResponseFacts, tree: Tree) -> Extraction:
        from crawlpolicy.extraction.item import extract_item  # Else only workers need it.

        # A collection of the whole crawl's objects would look like a slow rule.
        was_collecting = gc.isenabled()
        gc.disable()
        started = time.thread_time()
        try:
            return extract_item(document, facts, self._plan, tree)
        except Exception as error:
            raise failure_of(error) from None
        finally:
            self._is_light = time.thread_time() - started < _LONGEST_HERE
            if was_collecting:
                gc.enable()

    def _dispatch(self) -> None:
        while self._waiting and (free := [each for each in self._processes if each.has_room]):
            task = self._waiting.popleft()
            if not task.result.done():
                min(free, key=lambda process: len(process.tasks)).send(task)
        if self._waiting and not self._processes:
            self._grow()
        if self._review is None and (self._waiting or any(p.tasks for p in self._processes)):
            self._review = asyncio.get_running_loop().call_later(
                _REVIEW_INTERVAL, self._review_workers
            )

    def _review_workers(self) -> None:
        """One timer for all pages, since a timer each would cost more than a quick page does."""
        self._review = None
        now = asyncio.get_running_loop().time()
        for process in list(self._processes):
            # A longer gap means that the machine slept, or that the crawler was stopped or busy.
            process.count_time(now, at_most=2 * _REVIEW_INTERVAL)
            self._check(process, process.busy_seconds)
        self._dispatch()
        was_behind = self._behind
        self._behind = bool(self._waiting) and all(process.ready for process in self._processes)
        if was_behind and self._behind and len(self._processes) < self._limit:
            self._grow()

    def _check(self, process: Process, seconds: float) -> None:
        limit = self._timeout
        if process.tasks:
            limit = time_limit(process.tasks[0].request.document, limit)
        if not process.ready and seconds > _START_TIMEOUT:
            process.stop("it took too long")
        elif process.tasks and seconds > limit:
            process.stop(f"extraction took over {limit:g} s")
        elif process.tasks and seconds > _SLOW and not process.is_slow:
            # What was sent cannot be taken back, so the first answer to each page counts.
            process.is_slow = True
            self._waiting.extendleft(reversed(list(process.tasks)[1:]))

    def _grow(self) -> None:
        try:
            process = Process(Setup(self._plan, self._timeout), self._dispatch, self._replace)
        except OSError as error:
            self._fail_waiting(WorkerUnavailable(f"the extraction worker did not start: {error}"))
        else:
            self._processes.append(process)

    def _replace(self, process: Process, reason: str) -> None:
        self._processes.remove(process)
        if process.tasks:
            task = process.tasks.popleft()
            if not process.is_slow:
                self._waiting.extendleft(reversed(process.tasks))
            task.kills += 1
            if process.was_killed and task.kills < _MOST_KILLS:
                self._waiting.appendleft(task)
            else:
                task.settle(ExtractionError(reason))
        elif process.was_killed and not process.ready and self._killed_starts < _MOST_KILLS:
            self._killed_starts += 1
        elif not (process.ready or self._closed):
            # Without this, a worker that can never start would be restarted for ever.
            self._fail_waiting(
                process.start_failure(f"the extraction worker did not start: {reason}")
            )
        if not self._closed:
            self._dispatch()

    def _fail_waiting(self, error: Exception) -> None:
        while self._waiting and not self._processes:
            self._waiting.popleft().settle(error)

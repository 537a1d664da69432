"""One worker process, as the pool sees it."""

import asyncio
import json
import os
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from crawlpolicy.extraction import frames
from crawlpolicy.extraction.plan import Document, Plan

# A zipped egg has no files to run, and multiprocessing would import Scrapy's __main__ again.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[3:]; "
    "from crawlpolicy.extraction.worker import serve; serve(int(sys.argv[1]), int(sys.argv[2]))"
)
# Quick pages go in batches, so that a worker does not idle while the event loop is busy.
_QUICK_SECONDS = 0.005
_QUICK_BATCH = 8
_BATCH = 2


class ExtractionError(Exception):
    """One page could not be extracted. The message is a line for the ledger."""


@dataclass(frozen=True, slots=True)
class Task:
    document: Document
    result: asyncio.Future[dict[str, Any]]

    def settle(self, answer: dict[str, Any] | str) -> None:
        if self.result.done():  # The caller was cancelled.
            return
        if isinstance(answer, str):
            self.result.set_exception(ExtractionError(answer))
        else:
            self.result.set_result(answer)


class Process(asyncio.Protocol):
    """Answers come in the order of `tasks`, so the first task is the one being worked on."""

    def __init__(
        self,
        plan: Plan,
        timeout: float,
        on_room: Callable[[], None],
        on_exit: Callable[["Process", str], None],
    ) -> None:
        self.tasks: deque[Task] = deque()
        self.ready = False
        #: Its queued pages have been offered to other workers.
        self.is_slow = False
        self._on_room = on_room
        self._on_exit = on_exit
        self._batch = _BATCH
        self._buffer = bytearray()
        self._stopped = False
        self._transport: asyncio.Transport | None = None
        self._loop = asyncio.get_running_loop()
        rules = None if plan.rules is None else json.dumps(plan.rules.source)
        self._greeting = (str(plan.kind), [*map(str, plan.include)], rules, plan.extractor), timeout
        self._channel = self._spawn()
        #: When it began the first task, or to load.
        self.busy_since = self._loop.time()
        self._connecting = self._loop.create_task(self._connect())

    @property
    def has_room(self) -> bool:
        return self.ready and not self.is_slow and len(self.tasks) < self._batch

    def send(self, task: Task) -> None:
        assert self._transport is not None
        self.tasks.append(task)
        if len(self.tasks) == 1:
            self.busy_since = self._loop.time()
        page = task.document
        message = page.url, page.body, page.encoding, page.media_type, page.language
        if not self._transport.is_closing():  # Otherwise connection_lost() is about to be called.
            self._transport.write(frames.pack(message))

    def stop(self, reason: str | None = None) -> None:
        """Kill and reap the process, which holds nothing worth a graceful exit."""
        if self._stopped:
            return
        self._stopped = True
        self._child.kill()
        code = self._child.wait()
        os.close(self._lifeline)
        if self._transport is not None:
            self._transport.abort()
        ending = f"signal {-code}" if code < 0 else f"exit code {code}"
        self._on_exit(self, reason or f"the extraction worker died ({ending})")

    async def wait_closed(self) -> None:
        await self._connecting

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        answers = frames.take(self._buffer)
        if not answers:
            return
        for answer, seconds in answers:
            if self.ready:
                self.tasks.popleft().settle(answer)
                self._batch = _QUICK_BATCH if seconds < _QUICK_SECONDS else _BATCH
            elif isinstance(answer, str):
                self.stop(answer)
                return
            self.ready = True
        self.busy_since, self.is_slow = self._loop.time(), False
        self._on_room()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self._stopped:
            self._transport.abort()
        else:
            self._transport.write(frames.pack(self._greeting))

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop()

    def _spawn(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        watched, self._lifeline = os.pipe()
        # Scrapy Cloud sets a default time-out, with which the worker could not wait for a page.
        theirs.setblocking(True)
        descriptors = theirs.fileno(), watched
        try:
            self._child = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, *map(str, descriptors), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                stdout=2,  # Standard output may be a feed, which a stray print() would corrupt.
                pass_fds=descriptors,
                process_group=0,  # Ctrl-C must not reach it: the crawl still finishes its pages.
            )
        except OSError:
            ours.close()
            os.close(self._lifeline)
            raise
        finally:
            theirs.close()
            os.close(watched)
        return ours

    async def _connect(self) -> None:
        await self._loop.create_unix_connection(lambda: self, sock=self._channel)

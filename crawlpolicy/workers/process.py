"""One worker process, as the pool sees it."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from crawlpolicy.extraction.plan import Extraction
from crawlpolicy.workers.messages import Request, Setup, WorkerUnavailable, pack, take

# A zipped egg has no files to run, and multiprocessing would import Scrapy's __main__ again.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[3:]; "
    "from crawlpolicy.workers.worker import serve; serve(int(sys.argv[1]), int(sys.argv[2]))"
)
# Quick pages go in batches, so that a worker does not idle while the event loop is busy.
_QUICK_SECONDS = 0.005
_QUICK_BATCH = 8
_BATCH = 2
_CRASHES = {
    getattr(signal, f"SIG{name}", None) for name in ("SEGV", "BUS", "ABRT", "FPE", "ILL", "PROF")
}


@dataclass(slots=True)
class Task:
    """A page, and the future that its caller waits for."""

    request: Request
    result: asyncio.Future[Extraction]
    #: How many workers were killed while they had it.
    kills: int = 0

    def settle(self, answer: Extraction | Exception) -> None:
        if self.result.done():  # The caller was cancelled.
            return
        if isinstance(answer, Exception):
            self.result.set_exception(answer)
        else:
            self.result.set_result(answer)


class Process(asyncio.Protocol):
    """Answers come in the order of `tasks`, so the first task is the one being worked on."""

    def __init__(
        self,
        setup: Setup,
        on_room: Callable[[], None],
        on_exit: Callable[["Process", str], None],
    ) -> None:
        self.tasks: deque[Task] = deque()
        self.ready = False
        #: Its queued pages have been offered to other workers.
        self.is_slow = False
        #: Whose fault it is if it ends before it is ready.
        self.start_failure: type[Exception] = WorkerUnavailable
        #: It was ended from outside, as by a person or for the machine's lack of memory.
        self.was_killed = False
        #: How long it has run on the first task, or to load.
        self.busy_seconds = 0.0
        self._on_room = on_room
        self._on_exit = on_exit
        self._batch = _BATCH
        self._buffer = bytearray()
        self._stopped = False
        self._transport: asyncio.Transport | None = None
        self._loop = asyncio.get_running_loop()
        self._setup = setup
        self._channel = self._spawn()
        self._counted_until = self._loop.time()
        self._is_paused = False
        self._connecting = self._loop.create_task(self._connect())

    @property
    def has_room(self) -> bool:
        return self.ready and not self.is_slow and len(self.tasks) < self._batch

    def send(self, task: Task) -> None:
        assert self._transport is not None
        self.tasks.append(task)
        if len(self.tasks) == 1:
            self._reset_time()
        if not self._transport.is_closing():  # Otherwise connection_lost() is about to be called.
            self._transport.write(pack(task.request))

    def count_time(self, now: float, at_most: float) -> None:
        """Add the time since the last count to `busy_seconds`, unless a signal has stopped it."""
        # Before Python 3.13, macOS has no waitid.
        with suppress(ChildProcessError, AttributeError):
            change = os.waitid(os.P_PID, self._child.pid, os.WSTOPPED | os.WCONTINUED | os.WNOHANG)
            if change is not None:
                self._is_paused = change.si_code != os.CLD_CONTINUED
        if not self._is_paused:
            self.busy_seconds += min(now - self._counted_until, at_most)
        self._counted_until = now

    def _reset_time(self) -> None:
        self.busy_seconds, self._counted_until = 0.0, self._loop.time()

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
        self.was_killed = reason is None and code < 0 and -code not in _CRASHES
        ending = f"signal {-code}" if code < 0 else f"exit code {code}"
        self._on_exit(self, reason or f"the extraction worker died ({ending})")

    async def wait_closed(self) -> None:
        await self._connecting

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        answers = take(self._buffer)
        if not answers:
            return
        for result, seconds in answers:
            if self.ready:
                assert result is not None
                self.tasks.popleft().settle(result)
                self._batch = _QUICK_BATCH if seconds < _QUICK_SECONDS else _BATCH
            elif isinstance(result, Exception):
                self.start_failure = type(result)
                self.stop(str(result))
                return
            self.ready = True
        self._reset_time()
        self.is_slow = False
        self._on_room()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self._stopped:
            self._transport.abort()
        else:
            self._transport.write(pack(self._setup))

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop()

    def _spawn(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        try:
            watched, self._lifeline = os.pipe()
        except OSError:
            ours.close()
            theirs.close()
            raise
        # Scrapy Cloud sets a default time-out, with which the worker could not wait for a page.
        theirs.setblocking(True)
        descriptors = theirs.fileno(), watched
        # The child inherits the mask, which protects it until it can ignore the signal.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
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
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            theirs.close()
            os.close(watched)
        return ours

    async def _connect(self) -> None:
        await self._loop.create_unix_connection(lambda: self, sock=self._channel)

"""The process that extracts: it reads a plan, then answers documents one by one."""

import fcntl
import gc
import os
import signal
import socket
import time
from contextlib import suppress

from crawlpolicy.extraction.plan import Extraction, ExtractionError, reason_of, time_limit
from crawlpolicy.workers.messages import Answer, WorkerUnavailable, failure_of, pack, read


def serve(channel_fd: int, lifeline_fd: int) -> None:
    # A service manager signals every process at once, and the crawl still finishes its pages.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    _die_with_parent(lifeline_fd)
    os.set_inheritable(channel_fd, False)
    with suppress(EOFError, ConnectionError):
        _answer(socket.socket(fileno=channel_fd))


def _answer(channel: socket.socket) -> None:
    stream = os.fdopen(channel.fileno(), "rb", 1 << 18, closefd=False)
    cores = os.cpu_count() or 1  # Each thread's CPU time counts.
    gc.disable()  # Start-up makes many objects and no garbage.
    try:
        from crawlpolicy.extraction.extract import prepare
        from crawlpolicy.extraction.item import extract_item

        plan, timeout = read(stream)
        prepare(plan)
    except (OSError, MemoryError) as error:
        channel.sendall(pack(Answer(WorkerUnavailable(reason_of(error)))))
        return
    except Exception as error:
        channel.sendall(pack(Answer(failure_of(error))))
        return
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    channel.sendall(pack(Answer(None)))
    while True:
        document, facts = read(stream)
        # The pool enforces the limit. This ends a spinning orphan where SIGIO is ignored (macOS).
        signal.setitimer(signal.ITIMER_PROF, (time_limit(document, timeout) + 5) * cores)
        started = time.perf_counter()
        result: Extraction | ExtractionError | WorkerUnavailable
        try:
            result = extract_item(document, facts, plan)
        except Exception as error:
            result = failure_of(error)
        signal.setitimer(signal.ITIMER_PROF, 0)
        channel.sendall(pack(Answer(result, time.perf_counter() - started)))


def _die_with_parent(lifeline_fd: int) -> None:
    """Have the kernel send SIGIO when the parent's end of the pipe closes, even by kill -9.

    Unlike a watching thread, that also ends a worker that is stuck inside C code.
    """
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline_fd, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline_fd, fcntl.F_SETFL, os.O_ASYNC)

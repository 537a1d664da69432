"""The process that extracts: it reads a plan, then answers documents one by one.

Each answer is (an extraction's parts or the reason for its failure, seconds spent). The first says
that the worker is ready.
"""

import fcntl
import gc
import json
import os
import signal
import socket
import time
from contextlib import suppress
from datetime import datetime
from typing import Any

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.plan import Plan, reason_of, time_limit
from crawlpolicy.workers import frames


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
    settings, timeout = frames.read(stream)
    cores = os.cpu_count() or 1  # Each thread's CPU time counts.
    gc.disable()  # Start-up makes many objects and no garbage.
    try:
        from crawlpolicy.extraction.extract import prepare, run

        plan = _plan(*settings)
        prepare(plan)
    except Exception as error:
        channel.sendall(frames.pack((reason_of(error), 0.0)))
        return
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    channel.sendall(frames.pack(({}, 0.0)))
    while True:
        url, body, encoding, media_type, language, truncated, fetched, type_ = frames.read(stream)
        document = Document(
            url=url,
            body=body,
            encoding=encoding,
            media_type=media_type,
            language=language,
            type=type_,
            truncated=truncated,
            fetched_at=fetched and datetime.fromisoformat(fetched),
        )
        # The pool enforces the limit. This ends a spinning orphan where SIGIO is ignored (macOS).
        signal.setitimer(signal.ITIMER_PROF, (time_limit(document, timeout) + 5) * cores)
        started = time.perf_counter()
        answer: tuple[Any, ...] | str
        try:
            result = run(document, plan)
            answer = result.fields, result.note, result.matched, result.relative_dates
        except Exception as error:
            answer = reason_of(error)
        signal.setitimer(signal.ITIMER_PROF, 0)
        channel.sendall(frames.pack((answer, time.perf_counter() - started)))


def _plan(
    kind: str, include: list[str], source: str | None, extractor: str | None, content: str
) -> Plan:
    from crawlpolicy.rules import Rules

    rules = None if source is None else Rules.parse(json.loads(source))
    return Plan(
        kind=kind, include=frozenset(include), rules=rules, extractor=extractor, content=content
    )


def _die_with_parent(lifeline_fd: int) -> None:
    """Have the kernel send SIGIO when the parent's end of the pipe closes, even by kill -9.

    Unlike a watching thread, that also ends a worker that is stuck inside C code.
    """
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline_fd, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline_fd, fcntl.F_SETFL, os.O_ASYNC)

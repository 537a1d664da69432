"""How a run is getting on: a live display on a terminal, and a line now and then in a log."""

import asyncio
import logging
import sys
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from scrapy.settings import BaseSettings

from crawlpolicy.reporting.logs import guard_log, is_terminal, logs_to_terminal, printable
from crawlpolicy.reporting.snapshot import Snapshot
from crawlpolicy.reporting.wording import counted, duration

if TYPE_CHECKING:
    from crawlpolicy.reporting.live import Display

logger = logging.getLogger(__name__)

_FRAME_SECONDS = 0.25
_FIRST_LINE_SECONDS = 5.0
_RATE_SECONDS = 20.0
_STDOUT_FEEDS = ("stdout:", "-", "/dev/stdout")


class Rate:
    """Pages a second, lately."""

    def __init__(self) -> None:
        self._readings: deque[tuple[float, int]] = deque()

    def measure(self, now: float, pages: int) -> float:
        self._readings.append((now, pages))
        while len(self._readings) > 2 and now - self._readings[1][0] >= _RATE_SECONDS:
            self._readings.popleft()
        then, earlier = self._readings[0]
        return max(pages - earlier, 0) / (now - then) if now > then else 0.0


class Progress:
    """Reports what `snapshot` returns. Start and stop it on the running event loop."""

    def __init__(self, settings: BaseSettings, snapshot: Callable[[], Snapshot]) -> None:
        self._settings = settings
        self._snapshot = snapshot
        self._display: Display | None = None
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        guard_log()
        if self._has_terminal():
            from crawlpolicy.reporting.live import Display

            self._display = Display()
            self._tasks.append(asyncio.create_task(self._draw(self._display)))
        interval = self._settings.getfloat("LOGSTATS_INTERVAL")
        if interval and not (self._display and logs_to_terminal(self._settings)):
            self._tasks.append(asyncio.create_task(self._log(interval)))

    def stop(self) -> None:
        while self._tasks:
            self._tasks.pop().cancel()
        if self._display:
            self._display.close()
            self._display = None

    def _has_terminal(self) -> bool:
        feeds = map(str, self._settings.getdict("FEEDS"))
        shared = is_terminal(sys.stdout) and any(uri.startswith(_STDOUT_FEEDS) for uri in feeds)
        if shared or not self._settings.getbool("LOG_ENABLED") or not is_terminal(sys.stderr):
            return False
        from crawlpolicy.reporting.terminal import console

        return console(stderr=True).is_interactive

    async def _draw(self, display: "Display") -> None:
        clock, rate = asyncio.get_running_loop().time, Rate()
        started = clock()
        while True:
            snapshot = self._snapshot()
            pace = _pace(snapshot, rate.measure(clock(), snapshot.counts.pages))
            display.show(snapshot, pace, clock() - started)
            await asyncio.sleep(_FRAME_SECONDS)

    async def _log(self, interval: float) -> None:
        clock, rate = asyncio.get_running_loop().time, Rate()
        rate.measure(clock(), self._snapshot().counts.pages)
        # The first lines come early, while someone may still be watching.
        pause = min(_FIRST_LINE_SECONDS, interval)
        while True:
            await asyncio.sleep(pause)
            snapshot = self._snapshot()
            logger.info("%s", progress_line(snapshot, rate.measure(clock(), snapshot.counts.pages)))
            pause = min(pause * 2, interval)


def progress_line(snapshot: Snapshot, rate: float) -> str:
    counts = snapshot.counts
    line = (
        f"{counted(counts.pages, 'page')}, {counted(counts.items, 'item')}, "
        f"{counts.pending:,} queued, {_pace(snapshot, rate)}"
    )
    if snapshot.waits:
        longest = max(snapshot.waits, key=lambda wait: wait.seconds)
        line += f"; {longest.host} waits {duration(longest.seconds)} ({longest.why})"
    if (others := len(snapshot.waits) - 1) > 0:
        line += f", with {counted(others, 'more host')} waiting"
    return printable(line)


def _pace(snapshot: Snapshot, rate: float) -> str:
    pace = f"{rate:,.1f} pages/s" if rate >= 1 else f"{rate * 60:.0f} pages/min"
    if rate and snapshot.pages_left > 0:
        return f"{pace}, about {duration(snapshot.pages_left / rate)} left"
    return pace

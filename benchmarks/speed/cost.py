"""What one command costs, with all the processes that it starts."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import NamedTuple

import psutil

from tests.harness import ROOT

CUSTOM = {"extract": "custom", "rules": '{"text": "p::text"}'}


class Cost(NamedTuple):
    cpu: float
    wall: float
    #: The peak of all its processes' resident memory together, in MB.
    memory: float
    #: The same for its first process alone.
    own_memory: float
    #: The seconds in which its main thread ran, or was ready to and waited for a core.
    busy: float

    @classmethod
    def median(cls, costs: Iterable["Cost"]) -> "Cost":
        return cls(*map(median, zip(*costs, strict=True)))


def crawlpolicy(folder: Path, **arguments: object) -> list[str]:
    """The command of a crawl whose state and items are in `folder`."""
    words = [sys.executable, "-m", "scrapy", "crawl", "site", "-o", f"{folder}/items.jsonl"]
    for name, value in ({"state": folder, "delay": 0, "concurrency": 16} | arguments).items():
        words += ["-a", f"{name}={value}"]
    return words


def seeds_file(folder: Path, urls: Iterable[str]) -> Path:
    path = folder / "seeds.txt"
    with path.open("w") as file:
        file.writelines(f"{url}\n" for url in urls)
    return path


def peer(name: str, folder: Path, start: str, *, rules: str = "{}") -> list[str]:
    module = f"benchmarks.speed.peers.{name}"
    return [sys.executable, "-m", module, start, f"{folder}/items.jsonl", rules]


def measure(
    command: list[str],
    *,
    proxy: str = "",
    seconds: float | None = None,
    cpu_log: list[tuple[float, float]] | None = None,
) -> Cost:
    """Run a command to its end, or interrupt it after `seconds`.

    `cpu_log` gets the time of day, and the first process's CPU time so far, ten times a second.
    """
    env = {name: value for name, value in os.environ.items() if "_proxy" not in name.lower()}
    # The peers are installed, and so compiled.
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    peak, own_peak, busy, ended = 0, 0, 0.0, Event()

    def watch(process: psutil.Process) -> None:
        nonlocal peak, own_peak, busy, seconds
        while not ended.wait(0.1):
            with suppress(psutil.Error, OSError):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                own_peak = max(own_peak, _peak_memory(process.pid))
                busy = _busy_seconds(process.pid)
                if cpu_log is not None:
                    cpu_log.append((time.time(), sum(process.cpu_times()[:2])))
            if seconds and time.monotonic() - started > seconds:
                seconds = None
                process.send_signal(signal.SIGINT)

    with TemporaryFile("w+") as log:
        started = time.monotonic()
        process = psutil.Popen(
            command,
            cwd=ROOT,
            env=env | ({"http_proxy": proxy} if proxy else {}),
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        Thread(target=watch, args=[process]).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - started
        ended.set()
        if os.waitstatus_to_exitcode(status) not in (0, 3):
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()[-3000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, peak / 1e6, own_peak / 1e6, busy)


def _busy_seconds(pid: int) -> float:
    running, waiting, _ = Path(f"/proc/{pid}/schedstat").read_text().split()
    return (int(running) + int(waiting)) / 1e9


def _peak_memory(pid: int) -> int:
    """As the kernel has recorded it, so that no brief peak is missed."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 if found else 0

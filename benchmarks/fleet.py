"""Four workers share a job while one is killed, one is frozen and the database crashes.

python -m benchmarks.fleet [--hosts 200] [--items 6000] [--delay 2] [--lease 15]
"""

import argparse
import json
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import pairwise
from tempfile import TemporaryDirectory

from tests.harness import Request, Response, Runner, Server, page, robots, wait_until
from tests.harness.postgresql import Cluster


@dataclass(frozen=True)
class Result:
    exported: int
    exported_twice: int
    in_two_feeds: int
    short_gaps: list[str]
    forbidden_fetches: int
    failed_workers: int
    fetched_again: int
    #: From the signal until another worker had fetched from the last of its hosts.
    seconds_after_kill: float
    seconds_after_freeze: float


def worker_of(request: Request) -> str:
    return request.headers["X-Worker"]


def start_worker(runner: Runner, name: str, *, settings=None, **arguments):
    """A crawl with a feed of its own, which the servers can tell from others by `worker_of`."""
    settings = {"DEFAULT_REQUEST_HEADERS": {"X-Worker": name}} | (settings or {})
    runner.feed = runner.folder / f"items-{name}.jsonl"
    return runner.start(settings=settings, **arguments)


class Web(ExitStack):
    """Endless sites. Every tenth asks for a longer delay."""

    def __init__(self, hosts: int, delay: float) -> None:
        super().__init__()
        #: A worker whose requests get no answer for now, and the hosts where it waits.
        self.stalled, self.waiting, self.go_on = None, set(), threading.Event()
        self.sites = [
            self.enter_context(Server(self._answer, address=f"127.1.{n // 250}.{n % 250 + 1}"))
            for n in range(hosts)
        ]
        self.gap = {site.host: delay * (1 if n % 10 else 1.2) for n, site in enumerate(self.sites)}
        self._delay = delay

    def _answer(self, request: Request) -> Response:
        if worker_of(request) == self.stalled:
            self.waiting.add(request.host)
            self.go_on.wait()
        if request.path == "/robots.txt":
            delay = f"Crawl-delay: {self.gap[request.host]}"
            return robots("User-agent: *", "Disallow: /private", delay)
        n = int(request.path[1:])
        return page(f"/{2 * n + 1}", f"/{2 * n + 2}", "/private")

    def served_by(self, worker: str) -> list[Server]:
        return [site for site in self.sites if site.log and worker_of(site.log[-1]) == worker]

    def seconds_to_move(self, worker: str, sites: list[Server], since: float) -> float:
        def moves(site: Server) -> list[float]:
            return [r.start for r in site.requests() if r.start > since and worker_of(r) != worker]

        wait_until(lambda: time.sleep(0.1) or all(map(moves, sites)), 60)
        return round(max(moves(site)[0] for site in sites) - since, 1)

    def short_gaps(self) -> Iterator[str]:
        for site in self.sites:
            for before, after in pairwise(site.log):
                # robots.txt is only read again if its reader was lost before it could tell others.
                least = self._delay if after.path == "/robots.txt" else self.gap[site.host]
                if (gap := after.start - before.end) < least:
                    yield f"{gap:.3f} s, {worker_of(before)} to {worker_of(after)}, {after.url}"


def measure(
    runner: Runner, cluster: Cluster, *, hosts: int, items: int, delay: float, lease: float
) -> Result:
    state = cluster.create_database()
    with Web(hosts, delay) as web:
        seeds = runner.folder / "seeds.txt"
        seeds.write_text("\n".join(site.url("/0") for site in web.sites))
        job = {"seeds_file": seeds, "state": state, "max_process": items, "delay": delay}
        job |= {"extract": "page", "report": None, "settings": {"CRAWLPOLICY_LEASE_SECONDS": lease}}
        killed, frozen, *_ = workers = [start_worker(runner, name, **job) for name in "abcd"]
        killed.until(lambda: time.sleep(0.1) or all(web.served_by(name) for name in "abcd"))

        # One is frozen with many requests under way, whose answers it finds when it wakes.
        web.stalled = "b"
        time.sleep(1.3 * delay)
        frozen.until(lambda: web.waiting)
        frozen.signal(signal.SIGSTOP)
        web.go_on.set()
        killed.signal(signal.SIGKILL).wait()
        since, had = time.monotonic(), {name: web.served_by(name) for name in "ab"}
        after_kill, after_freeze = (web.seconds_to_move(*each, since) for each in had.items())
        frozen.signal(signal.SIGCONT)
        frozen.until(lambda: "others took its hosts" in frozen.stderr)

        cluster.stop()
        cluster.start()
        assert all(worker.running for worker in workers[1:]), "too few items to see a restart"
        runs = [worker.wait() for worker in workers]

    export = runner.command("export", "-O", "-:jl", state=state).stdout.splitlines()
    exported = Counter(json.loads(line)["url"] for line in export)
    in_feeds = Counter(url for run in runs[1:] for url in run.urls)
    fetched = Counter(url for site in web.sites for url in site.urls())
    return Result(
        exported=len(exported),
        exported_twice=exported.total() - len(exported),
        in_two_feeds=(in_feeds - exported).total(),
        short_gaps=list(web.short_gaps()),
        forbidden_fetches=sum(url.endswith("/private") for url in fetched),
        failed_workers=sum(run.code != 0 or "Traceback" in run.stderr for run in runs[1:]),
        fetched_again=fetched.total() - len(fetched),
        seconds_after_kill=after_kill,
        seconds_after_freeze=after_freeze,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description="Crawl with four workers, and disturb them.")
    parser.add_argument("--hosts", type=int, default=200)
    parser.add_argument("--items", type=int, default=6000)
    parser.add_argument("--delay", type=float, default=2)
    parser.add_argument("--lease", type=float, default=15)
    options = parser.parse_args()

    with TemporaryDirectory() as folder, Runner(folder, echo=False) as runner, Cluster() as cluster:
        result = measure(runner, cluster, **vars(options))
    for gap in result.short_gaps:
        print(gap)
    for name, count in (vars(result) | {"short_gaps": len(result.short_gaps)}).items():
        print(f"{count:8,} {name.replace('_', ' ')}")
    faults = result.exported_twice + result.in_two_feeds + len(result.short_gaps)
    faults += result.forbidden_fetches + result.failed_workers
    return 1 if faults or result.exported != options.items else 0


if __name__ == "__main__":
    sys.exit(main())

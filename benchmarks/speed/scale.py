"""Many hosts and long queues."""

import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from benchmarks.speed import sites
from benchmarks.speed.cost import CUSTOM, Cost, crawlpolicy, measure, seeds_file
from benchmarks.speed.nginx import Hit, Nginx

_RULES = """
location /n/ {
    if ($host ~ ^resting) { add_header Retry-After 60 always; return 429; }
    if ($host ~ ^slow) { set $limit_rate 500; }
    try_files /leaf.html =404;
    sub_filter Leaf $host$request_uri;
}
location = / {
    if ($host ~ ^resting) { rewrite ^ /deep.html break; }
}
"""
_DELAY = 2
_SECONDS, _COUNTED = 60, 50
# nginx logs milliseconds, by a clock that it reads once for many events.
_CLOCK_ERROR = 0.005
_TIMED_PAGES = 10_000
_BROAD_PAGES = 30_000


def ceiling(folder: Path, runs: int) -> None:
    """200 hosts at delay=2, beside 20 that ask for rests of 60 s and 20 that answer slowly."""
    sites.hubs(folder / "site", index=100, deep=5000)
    kinds = {"healthy": 200, "resting": 20, "slow": 20}
    seeds = seeds_file(folder, (f"http://{k}{n}.test/" for k in kinds for n in range(kinds[k])))
    with Nginx(folder, folder / "site", _RULES) as server:
        command = crawlpolicy(folder, seeds_file=seeds, delay=_DELAY, **CUSTOM)
        cost = measure(command, proxy=server.origin, seconds=_SECONDS)
        log = server.take_log()
    end = min(hit.start for hit in log) + _COUNTED
    served = sum(hit.host.startswith("healthy") and hit.start < end for hit in log)
    gaps = _gaps(log)
    most = kinds["healthy"] * _COUNTED / _DELAY
    print(f"{served / most:.1%} of the ceiling on the healthy hosts")
    short = sum(gap < _DELAY - _CLOCK_ERROR for gap in gaps)
    print(f"{short} of {len(gaps):,} gaps too short; the least was {min(gaps):.3f} s")
    print(f"{cost.memory:.0f} MB")


def breadth(folder: Path, runs: int) -> None:
    """10,000 hosts at delay=2, whose polite ceiling is beyond the CPU, beside 200 at delay=0."""
    sites.hubs(folder / "site")
    rules = "".join(f"Disallow: /private/{n}/*.html\n" for n in range(20))
    (folder / "site/robots.txt").write_text(f"User-agent: *\n{rules}")
    costs = []
    for size, delay in (10_000, _DELAY), (200, 0):
        job = Path(mkdtemp(dir=folder))
        pages = _BROAD_PAGES // size
        urls = (f"http://h{host}.test/n/{n}" for host in range(size) for n in range(pages))
        with Nginx(job, folder / "site", _RULES) as server:
            command = crawlpolicy(job, seeds_file=seeds_file(job, urls), delay=delay, **CUSTOM)
            cost = measure(command, proxy=server.origin)
            log = server.take_log()
        assert len(log) == _BROAD_PAGES + size, "not every URL was fetched once"
        costs.append(cost.cpu / len(log))
        short = sum(gap < delay - _CLOCK_ERROR for gap in _gaps(log))
        print(
            f"{size:>6,} hosts: {len(log) / cost.wall:.0f} requests a second, "
            f"{1000 * costs[-1]:.2f} ms of CPU each, busy {cost.busy / cost.wall:.1%} of the time, "
            f"{cost.own_memory:.0f} MB ({cost.memory:.0f} with workers), {short} gaps too short",
            flush=True,
        )
    print(f"A request takes {costs[0] / costs[1]:.2f} times the CPU with 10,000 hosts")


def queue(folder: Path, runs: int) -> None:
    """100,000 and 1,000,000 queued URLs on one host."""
    for size in 100_000, 1_000_000:
        _grow(folder, runs, f"{size:,} URLs", (f"http://a.test/n/{n}" for n in range(size)))


def hosts(folder: Path, runs: int) -> None:
    """1,000 and 10,000 hosts, with 20 queued URLs each."""
    for size in 1000, 10_000:
        urls = (f"http://h{host}.test/n/{n}" for host in range(size) for n in range(20))
        _grow(folder, runs, f"{size:,} hosts", urls, pages=size * 5)


def _grow(
    folder: Path, runs: int, label: str, urls: Iterable[str], pages: int = _TIMED_PAGES
) -> None:
    """Fill a queue, and raise its limit by one page and by many. The difference is their cost."""
    folder = Path(mkdtemp(dir=folder))
    sites.hubs(folder / "site")
    seeds = seeds_file(folder, urls)
    with Nginx(folder, folder / "site", _RULES) as server:

        def crawl(limit: int) -> tuple[Cost, float]:
            command = crawlpolicy(folder, seeds_file=seeds, max_crawl=limit, **CUSTOM)
            started = time.time()
            cost = measure(command, proxy=server.origin)
            return cost, min(hit.start for hit in server.take_log()) - started

        filling = crawl(limit := 1)[0]
        few, many = [], []
        for _ in range(runs if pages <= _TIMED_PAGES else 1):
            few.append(crawl(limit := limit + 1))
            many.append(crawl(limit := limit + pages))
    least, most = (Cost.median(cost for cost, _ in each) for each in (few, many))
    print(
        f"{label:>16}: {1000 * (most.cpu - least.cpu) / pages:.2f} ms of CPU a page, "
        f"{max(filling.memory, most.memory):.0f} MB, queued in {filling.wall:.1f} s, "
        f"resumed in {median(wait for _, wait in few + many):.1f} s"
    )


def _gaps(log: list[Hit]) -> list[float]:
    by_host: dict[str, list[Hit]] = defaultdict(list)
    for hit in sorted(log):
        by_host[hit.host].append(hit)
    return [b.start - a.end for hits in by_host.values() for a, b in pairwise(hits)]

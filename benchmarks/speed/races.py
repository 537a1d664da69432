"""The same work for crawlpolicy and its peers, in turn."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.speed import sites
from benchmarks.speed.cost import Cost, crawlpolicy, measure, peer
from benchmarks.speed.nginx import Nginx
from tests.harness import need

Command = Callable[[Path], list[str]]


def race(folder: Path, server: Nginx, runs: int, entrants: dict[str, Command]) -> None:
    """Print the median costs, and their ratios to those of the first entrant."""
    costs: dict[str, list[Cost]] = {name: [] for name in entrants}
    pages = None
    for _ in range(runs):
        for name, command in entrants.items():
            costs[name].append(measure(command(Path(mkdtemp(dir=folder)))))
            fetched = sorted(hit.path for hit in server.take_log() if hit.status == 200)
            if fetched != (pages := pages or fetched):
                odd = sorted({*fetched} ^ {*pages})[:5]
                sys.exit(f"{name} fetched {len(fetched)} pages, not {len(pages)}; see {odd}")
    assert pages, "nothing was fetched"
    print(f"{len(pages):,} pages, medians of {runs} runs")
    print(f"{'':26}{'CPU ms a page':>20}{'wall s':>20}{'memory MB':>20}")
    ours = Cost.median(next(iter(costs.values())))
    for name, each in costs.items():
        cost = Cost.median(each)
        shown = (1000 * cost.cpu / len(pages), cost.wall, cost.memory)
        cells = (f"{a:11.2f} {b / c:7.2f}x" for a, b, c in zip(shown, cost, ours, strict=False))
        print(f"{name:26}{''.join(cells)}")


def by_rules(folder: Path, root: Path, path: str, runs: int, **selectors: str) -> None:
    with Nginx(folder, root) as server:
        start = server.origin + path
        rules = json.dumps({name: f"{css}::text" for name, css in selectors.items()})
        entrants = {"crawlpolicy": partial(crawlpolicy, seeds=start, extract="custom", rules=rules)}
        for name in "crawlspider", "crawlee", "aiohttp":
            entrants[name] = partial(peer, name, start=start, rules=rules)
        race(folder, server, runs, entrants)


def shop(folder: Path, runs: int) -> None:
    """Links and three CSS rules on a generated shop: pages of 40 kB with 100 links."""
    sites.shop(folder / "site")
    by_rules(folder, folder / "site", "/p/0.html", runs, name="h1", price=".price", text="main p")


def manual(folder: Path, runs: int) -> None:
    """Links and three CSS rules on PostgreSQL's manual."""
    root = need("postgresql-doc-15")
    by_rules(folder, root, "/index.html", runs, name="h2", code="code.literal", text="div p")


def extraction(folder: Path, runs: int) -> None:
    """extract=auto on real pages, beside a CrawlSpider with trafilatura."""
    sites.real_pages(folder / "site")
    with Nginx(folder, folder / "site") as server:
        start = f"{server.origin}/index.html"
        ours = partial(crawlpolicy, seeds=start, max_depth=0, process_patterns="/real-")
        theirs = partial(peer, "crawlspider", start=start, rules="trafilatura")
        entrants = {"crawlpolicy": ours, "crawlspider": theirs}
        race(folder, server, runs, entrants)


def one_page(folder: Path, runs: int) -> None:
    """A crawl of one page, with extract=auto."""
    sites.hubs(folder / "site")
    with Nginx(folder, folder / "site") as server:
        start = f"{server.origin}/leaf.html"
        entrants = {
            "crawlpolicy": partial(crawlpolicy, seeds=start),
            "crawlspider": partial(peer, "crawlspider", start=start),
        }
        race(folder, server, 3 * runs, entrants)

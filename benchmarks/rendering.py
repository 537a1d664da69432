"""What rendering costs. Linux only.

python -m benchmarks.rendering memory [--pages 1000]     of the crawler, Node and Chromium
python -m benchmarks.rendering requests [--pages 1000]   of render=auto, against no rendering
python -m benchmarks.rendering manuals [--pages 1000]    renders and requests on Debian's manuals
"""

import argparse
import re
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from mimetypes import guess_type
from pathlib import Path
from random import Random
from resource import RUSAGE_CHILDREN, getrusage
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

from tests.harness import Response, Runner, Server, page
from tests.harness.server import Request
from tests.rendering.sites import (
    PATIENT,
    bundled_apps,
    bundled_site,
    family,
    is_alive,
    scripted_shop,
)

_MANUALS = {
    "SQLite": "/usr/share/doc/sqlite3",
    "PostgreSQL": "/usr/share/doc/postgresql-doc-15/html",
    "Python": "/usr/share/doc/python3.11/html",
}
_PARTS = 5
_GROUPS = ("crawler", "Node", "Chromium")


def megabytes(pid: int) -> float:
    """The process's own memory, with what it shares divided among those that share it."""
    with suppress(OSError, TypeError):
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        return int(re.search(r"^Pss_Anon: +(\d+)", rollup, re.MULTILINE)[1]) / 1024
    return 0.0


def group_of(words: str) -> str:
    return "Node" if "run-driver" in words else "Chromium" if "chrom" in words else "crawler"


def requests(pages: int) -> int:
    """Crawl a static site whose pages each have a script, and then with some that need theirs."""
    static, apps = bundled_site(pages), bundled_apps(pages // 50)
    drawn = [path for path in apps if not path.endswith(".js")]
    links = [path for path in static if "/page-" in path and not path.endswith(".js")] + drawn
    Random(0).shuffle(links)
    mixed = static | apps | {"/": page(*links)}
    counts = []
    for name, routes, render in [
        ("static", static, "never"),
        ("static", static, "auto"),
        ("mixed", mixed, "auto"),
    ]:
        with (
            TemporaryDirectory() as folder,
            Runner(folder, echo=False) as runner,
            Server(routes) as site,
        ):
            run = runner(seeds=site.url(), render=render, extract="page", settings=PATIENT)
        counts.append(len(site.log))
        rendered = run.stats.get("crawlpolicy/render/pages", 0)
        print(f"{name:7} render={render:6}{len(site.log):6} requests{rendered:5} renders")
    missed = sum("Drawn: " not in run.item(path)["text"] for path in drawn)
    print(f"requests of auto / never on the static site: {counts[1] / counts[0]:.3f}")
    print(f"{missed} of the {len(drawn)} pages that need a browser were left plain")
    return 0 if counts[1] <= 1.1 * counts[0] and not missed else 1


def manuals(pages: int) -> int:
    """Crawl each static manual with and without pressing. The server must see the same."""
    differences = 0
    for name, folder in _MANUALS.items():
        if not Path(folder).exists():
            print(f"{name}: not installed")
            continue
        seen = []
        for click in "auto", "none":
            with (
                TemporaryDirectory() as state,
                Runner(state, echo=False) as runner,
                Server(partial(_file, Path(folder))) as web,
            ):
                run = runner(
                    seeds="http://manual.test/index.html",
                    proxy=web,
                    render="auto",
                    click=click,
                    order="breadth",
                    max_crawl=pages,
                    extract="custom",
                    rules={"title": "title"},
                    settings=PATIENT,
                )
            seen.append(set(web.urls()))
            rendered = run.stats.get("crawlpolicy/render/pages", 0)
            marked = sum("partial" in row["reason"] for row in run.ledger.values())
            print(
                f"{name:11} click={click:5}{len(run.items):5} items{rendered:4} renders"
                f"{len(web.log):6} requests{marked:3} partial",
                flush=True,
            )
        differences += len(seen[0] - seen[1])
    print(f"{differences} requests were made only with pressing")
    return 1 if differences else 0


def _file(folder: Path, request: Request) -> Response | int:
    file = folder / unquote(urlsplit(request.path).path).lstrip("/")
    if request.host != "manual.test" or request.path == "/robots.txt" or not file.is_file():
        return 404
    return Response(file.read_bytes(), content_type=guess_type(file)[0] or "text/plain")


def memory(pages: int) -> int:
    samples: defaultdict[int, list[Counter[str]]] = defaultdict(list)
    met: set[int] = set()
    with (
        TemporaryDirectory() as folder,
        Runner(folder, echo=False) as runner,
        Server(scripted_shop(pages)) as site,
    ):
        seeds = Path(folder, "seeds.txt")
        seeds.write_text("\n".join(site.url(f"/product/{n}") for n in range(pages)))
        crawl = runner.start(seeds_file=seeds, render="always")
        while crawl.running:
            processes = family(crawl.pid) | {crawl.pid: ""}
            met.update(processes)
            sample: Counter[str] = Counter()
            for pid, words in processes.items():
                sample[group_of(words)] += megabytes(pid)
            if 0 < (done := sum(path.startswith("/api/") for path in site.paths())) < pages:
                samples[done * _PARTS // pages].append(sample)
            time.sleep(1)
        run = crawl.wait()

    print("pages".ljust(12), *(f"{name:>9}" for name in (*_GROUPS, "all")), " (median MB)")
    totals = []
    for part, some in sorted(samples.items()):
        totals.append(median(each.total() for each in some))
        sizes = [*(median(each[name] for each in some) for name in _GROUPS), totals[-1]]
        span = f"{part * pages // _PARTS + 1}-{(part + 1) * pages // _PARTS}"
        print(span.ljust(12), *(f"{size:9.0f}" for size in sizes))
    rendered, left = run.stats.get("crawlpolicy/render/pages", 0), sum(map(is_alive, met))
    print(f"last fifth / second fifth: {totals[-1] / totals[1]:.2f}")
    print(f"{rendered} rendered, {len(run.items)} items, {left} processes left")
    print(f"{sum(getrusage(RUSAGE_CHILDREN)[:2]) / pages:.2f} s of CPU a page")
    return 0 if rendered == len(run.items) == pages and not left else 1


def main() -> int:
    measures = {"memory": memory, "requests": requests, "manuals": manuals}
    parser = argparse.ArgumentParser(description="Measure what rendering costs.")
    parser.add_argument("measure", choices=measures, nargs="?", default="memory")
    parser.add_argument("--pages", type=int, default=1000, help="how many pages the site has")
    arguments = parser.parse_args()
    return measures[arguments.measure](arguments.pages)


if __name__ == "__main__":
    sys.exit(main())

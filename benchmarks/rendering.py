"""Render many pages and watch the memory of the crawler, Node and Chromium. Linux only.

python -m benchmarks.rendering [--pages 1000]
"""

import argparse
import re
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from statistics import median
from tempfile import TemporaryDirectory

from tests.harness import Runner, Server
from tests.rendering.sites import family, is_alive, scripted_shop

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


def main() -> int:
    parser = argparse.ArgumentParser(description="Watch memory over many rendered pages.")
    parser.add_argument("--pages", type=int, default=1000, help="how many pages to render")
    pages = parser.parse_args().pages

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


if __name__ == "__main__":
    sys.exit(main())

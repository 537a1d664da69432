"""Count the unwanted pages that real crawls fetch before they have 90% of the wanted ones.

python -m benchmarks.order [--only TEXT] [--concurrency 1] [--most PAGES] [--keep FOLDER]
                           [--chart FILE]
"""

import argparse
import json
import math
import re
import sys
import time
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from urllib.parse import quote

from benchmarks.order.chart import chart
from benchmarks.order.tasks import ORIGIN, TASKS
from tests.harness import Response, Runner, Server

SHARE = 0.9
CHARTED = ("postgresql-doc-15 /sql-", "shop /product/", "shop /guide/")


def crawl(site, wanted, order, concurrency, enough=math.inf, most=None):
    """The paths that the server was asked for, in order, each with whether it exists."""
    asked, hits = [], []

    def answer(request):
        if request.path == "/robots.txt":
            return 404
        markup = request.host == "site.test" and site.markup(request.path)
        asked.append((request.path, bool(markup)))
        if markup and re.search(wanted, request.path):
            hits.append(request.path)
        return Response(markup) if markup else 404

    with (
        TemporaryDirectory() as folder,
        Runner(folder, echo=False) as runner,
        Server(answer) as server,
    ):
        process = runner.start(
            seeds=ORIGIN + site.start,
            process_regex=wanted,
            order=order,
            max_crawl=most,
            concurrency=concurrency,
            extract="custom",
            rules={"title": "title::text"},
            report=None,
            proxy=server,
        )
        while process.running and len(hits) < enough:
            time.sleep(0.05)
        if len(hits) < enough and (run := process.wait()).code:
            sys.exit(run.output)
        return list(asked)


def kept(file, *arguments, **limits):
    if not file.exists():
        file.write_text(json.dumps(crawl(*arguments, **limits)))
    return json.loads(file.read_text())


def breadth_first(task, keep, most):
    """One crawl serves all of a site's tasks, since this order ignores what is wanted."""
    site = task.site
    wanted = "|".join(each.wanted for each in TASKS if each.site is site)
    return kept(keep / f"{site.name}.json", site, wanted, "breadth", 1, most=task.count and most)


def curve(asked, wanted):
    """The number of the fetch that brought each wanted page."""
    return [n for n, (path, exists) in enumerate(asked, 1) if exists and re.search(wanted, path)]


def measure(options, keep):
    ratios, curves = {}, {}
    print("| Site | Wanted | Wanted pages | Breadth | Learned | Ratio |\n|---|---|--:|--:|--:|--:|")
    for task in TASKS:
        if options.only not in task.name:
            continue
        if task.site.folder and not task.site.folder.exists():
            sys.exit(f"Debian's package {task.site.name} is not installed")
        everything = breadth_first(task, keep, options.most)
        breadth = curve(everything, task.wanted)
        count = task.count or len(breadth)
        enough = math.ceil(SHARE * count)
        file = keep / f"{quote(task.name, safe='')}-{options.concurrency}.json"
        asked = kept(file, task.site, task.wanted, "learned", options.concurrency, enough)
        learned = curve(asked, task.wanted)[:enough]
        ours = learned[enough - 1] - enough
        if reached := len(breadth) >= enough:
            theirs = breadth[enough - 1] - enough
            curves[task.name] = {"breadth": breadth[:enough], "learned": learned}
        else:
            theirs = len(everything) - len(breadth)
        ratios[task] = ours / theirs
        more, less = ("", "") if reached else ("over ", "under ")
        print(
            f"| {task.site.name}{' (held out)' * task.held_out} | `{task.wanted}` | {count:,} "
            f"| {more}{theirs:,} | {ours:,} | {less}{ours / theirs:.2%} |",
            flush=True,
        )
    return ratios, curves


def main():
    parser = argparse.ArgumentParser(description="Compare order=learned with order=breadth.")
    parser.add_argument("--only", default="", help="run the tasks whose name holds this")
    parser.add_argument("--concurrency", type=int, default=1, help="of the learned crawls")
    parser.add_argument("--most", type=int, help="pages of a generated site to crawl breadth-first")
    parser.add_argument("--keep", type=Path, help="keep the crawls here, and reuse those kept")
    parser.add_argument("--chart", type=Path, help="write the curves as SVG")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        keep = options.keep or Path(scratch)
        keep.mkdir(parents=True, exist_ok=True)
        ratios, curves = measure(options, keep)
    if not ratios:
        parser.error(f"no task's name holds {options.only}")
    mean, worst = geometric_mean(ratios.values()), max(ratios.values())
    print(f"\nGeometric mean {mean:.2%}, worst {worst:.2%}")
    if held_out := [ratio for task, ratio in ratios.items() if task.held_out]:
        print(f"Held out: geometric mean {geometric_mean(held_out):.2%}, worst {max(held_out):.2%}")
    if options.chart:
        options.chart.write_text(chart({name: curves[name] for name in CHARTED if name in curves}))
    return int(mean > 0.03 or worst > 0.25)


if __name__ == "__main__":
    sys.exit(main())

"""Kill a crawl with SIGKILL at random moments, and count what the last run has to show.

python -m benchmarks.kills [--pages 5000] [--kills 20] [--seed 0]
"""

import argparse
import random
import signal
import sys
import time
from collections import Counter
from dataclasses import dataclass
from tempfile import TemporaryDirectory

from tests.harness import Request, Response, Runner, Server, page, robots


@dataclass(frozen=True)
class Result:
    kills: int
    missing_items: int
    extra_items: int
    wrong_rows: int
    fetched_again: int


def measure(runner: Runner, pages: int, kills: int, seed: int) -> Result:
    chance = random.Random(seed)
    finishing = False

    def answer(request: Request) -> Response:
        if request.path == "/robots.txt":
            return robots("User-agent: *", "Disallow: /private/")
        n = int(request.path.removeprefix("/p/"))
        # One page is kept back, so that the round cannot end before the last kill.
        wait = 0 if finishing or n < pages - 1 else 600
        linked = [*range(4 * n + 1, min(4 * n + 5, pages)), n // 2, n * 7 % pages]
        return page(*(f"/p/{k}" for k in linked), f"/private/{n}", delay=wait)

    with Server(answer) as site:
        job = {"seeds": site.url("/p/0"), "concurrency": 8, "extract": "page"}
        killed = 0
        for mark in sorted(chance.sample(range(pages - 1), kills)):
            process = runner.start(**job)
            if chance.random() < 0.2:  # while it starts up and recovers
                time.sleep(chance.uniform(0.5, 2))
            else:
                goal = max(mark, len(site.log) + 1)
                process.until(lambda goal=goal: len(site.log) >= goal)
                time.sleep(chance.uniform(0, 0.05))
            killed += process.signal(signal.SIGKILL).wait().code == -signal.SIGKILL
        finishing = True
        run = runner(**job)

    wanted = Counter(site.url(f"/p/{n}") for n in range(pages))
    rows = dict.fromkeys(wanted, "OK")
    rows |= {site.url(f"/private/{n}"): "ROBOTS_BLOCKED" for n in range(pages)}
    return Result(
        kills=killed,
        missing_items=(wanted - Counter(run.urls)).total(),
        extra_items=(Counter(run.urls) - wanted).total(),
        wrong_rows=len({url for url, _ in rows.items() ^ run.outcomes.items()}),
        fetched_again=len(site.pages()) - pages,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description="Kill a crawl again and again.")
    parser.add_argument("--pages", type=int, default=5000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    with TemporaryDirectory() as folder, Runner(folder, echo=False) as runner:
        result = measure(runner, options.pages, options.kills, options.seed)
    for name, count in {"pages": options.pages, **vars(result)}.items():
        print(f"{count:8,} {name.replace('_', ' ')}")
    return 1 if result.missing_items or result.extra_items or result.wrong_rows else 0


if __name__ == "__main__":
    sys.exit(main())

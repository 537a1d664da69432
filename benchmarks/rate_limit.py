"""How a crawl at delay=0 settles against a rate limit that the server does not announce.

python -m benchmarks.rate_limit [--pages 600] [--rate 5]
"""

import argparse
import sys
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from tempfile import TemporaryDirectory

from tests.harness import Request, Response, Runner, Server, fan, status

#: The goal: at least this share of the limit, with less than that share of answers 429.
LEAST_RATE, MOST_REFUSED = 0.6, 0.05


class Window:
    """Admits `rate` requests in any one second."""

    def __init__(self, rate: int) -> None:
        self.admitted = deque([float("-inf")] * rate, maxlen=rate)

    def admits(self, now: float) -> bool:
        if now - self.admitted[0] < 1:
            return False
        self.admitted.append(now)
        return True


class Spacing:
    """Admits a request every 1/`rate` seconds, as nginx's limit_req does without a burst."""

    def __init__(self, rate: int) -> None:
        self.interval, self.due = 1 / rate, float("-inf")

    def admits(self, now: float) -> bool:
        if now < self.due:
            return False
        self.due = now + self.interval
        return True


@dataclass(frozen=True)
class Result:
    #: Pages a second over the whole crawl, and over its second half.
    overall: float
    settled: float
    refused: float
    lost: int


def measure(limiter: Window | Spacing, retry_after: bool, concurrency: int, pages: int) -> Result:
    routes, lock = fan(pages - 1), threading.Lock()
    refusal = status(429, {"Retry-After": "1"} if retry_after else {})

    def answer(request: Request) -> Response:
        with lock:
            return (
                routes.get(request.path, status(404)) if limiter.admits(request.start) else refusal
            )

    with (
        TemporaryDirectory() as folder,
        Runner(folder, echo=False) as runner,
        Server(answer) as site,
    ):
        process = runner.start(seeds=site.url(), concurrency=concurrency, extract="page")
        run = process.wait(patience=pages * 5)
    times = [request.start for request in site.log if request.status == 200]

    def rate(moments: list[float]) -> float:
        return (len(moments) - 1) / (moments[-1] - moments[0])

    return Result(
        overall=rate(times),
        settled=rate(times[len(times) // 2 :]),
        refused=sum(request.status == 429 for request in site.log) / len(site.log),
        lost=len(routes.keys() - set(run.paths)),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description="Crawl servers with a hidden rate limit.")
    parser.add_argument("--pages", type=int, default=600)
    parser.add_argument("--rate", type=int, default=5, help="requests a second that are admitted")
    options = parser.parse_args()

    cases = list(product([Window, Spacing], [False, True], [1, 8]))
    with ThreadPoolExecutor(len(cases)) as pool:
        futures = [
            pool.submit(measure, limiter(options.rate), retry_after, concurrency, options.pages)
            for limiter, retry_after, concurrency in cases
        ]
    print("limiter  Retry-After  concurrency  of the limit: overall  settled    429s  lost")
    missed = 0
    for (limiter, retry_after, concurrency), future in zip(cases, futures, strict=True):
        result = future.result()
        overall, settled = result.overall / options.rate, result.settled / options.rate
        met = settled >= LEAST_RATE and result.refused < MOST_REFUSED and not result.lost
        missed += not met
        print(
            f"{limiter.__name__.lower():8} {'yes' if retry_after else 'no':>11} {concurrency:12}"
            f" {overall:22.0%} {settled:8.0%} {result.refused:7.1%} {result.lost:5}"
            + ("" if met else "  misses the goal")
        )
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())

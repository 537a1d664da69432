"""Crawl many random misbehaving sites and audit each crawl from the server's log.

python -m benchmarks.unruly [--seeds 200] [--first 0]
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from tests.harness import Runner, Server
from tests.harness.audit import Audit
from tests.harness.unruly import Web


def audit(seed: int) -> tuple[list[str], Counter[str]]:
    """The faults of one crawl, and a count of what it was put through."""
    web = Web(seed)
    with (
        TemporaryDirectory() as folder,
        Runner(folder, echo=False) as runner,
        Server(web.routes) as server,
    ):
        try:
            run = web.crawl(runner, server)
            faults = Audit(web, server.log, run.urls, run.outcomes, run.code).faults()
        except AssertionError as error:  # it hung, or wrote no ledger
            return [f"no result: {error}"], Counter()
    seen = Counter(run.outcomes.values())
    seen.update(requests=len(server.log), items=len(run.items))
    return faults, seen


def main() -> int:
    parser = argparse.ArgumentParser(description="Audit crawls of random misbehaving sites.")
    parser.add_argument("--seeds", type=int, default=200, help="how many sites")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--at-once", type=int, default=8, help="crawls to run side by side")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.seeds)

    total: Counter[str] = Counter()
    faulty = 0
    with ThreadPoolExecutor(options.at_once) as pool:
        for seed, (faults, seen) in zip(seeds, pool.map(audit, seeds), strict=True):
            total += seen
            faulty += bool(faults)
            for fault in faults:
                print(f"seed {seed}: {fault}", flush=True)
    for name, count in total.most_common():
        print(f"{count:8,} {name}")
    print(f"{faulty} of {len(seeds)} crawls had a fault")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())

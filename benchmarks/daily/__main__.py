"""Run a daily job against a changing site, kill it at random, and check what it says is there.

python -m benchmarks.daily [blog|listing] [--seeds 200] [--rounds 5] [--first 0]
"""

import argparse
import sys
import traceback
from collections import Counter
from tempfile import TemporaryDirectory

from benchmarks.daily import blog, listing
from tests.harness import Runner
from tests.harness.forks import Forks
from tests.harness.runner import clean_environment

MODELS = {"blog": blog.run_days, "listing": listing.run_days}


def main() -> int:
    parser = argparse.ArgumentParser(description="Check a daily job against a model of its site.")
    parser.add_argument("model", nargs="?", choices=MODELS, default="blog")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()

    tally, wrong = Counter[str](), 0
    with Forks(clean_environment()) as forks:
        for seed in range(options.first, options.first + options.seeds):
            with TemporaryDirectory() as folder, Runner(folder, False, forks) as runner:
                try:
                    tally += MODELS[options.model](runner, seed, options.rounds)
                except AssertionError:
                    print(f"Seed {seed}: {traceback.format_exc(limit=-1)}", flush=True)
                    wrong += 1
    for name, count in ("seeds", options.seeds), *sorted(tally.items()), ("wrong", wrong):
        print(f"{count:8,} {name}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())

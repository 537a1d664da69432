"""How well `like`, `types` and `survey` pick a real site's pages, and what a wiki's views cost.

Each site is built once, in the cache, and its answers are recorded there.
"""

import argparse
from pathlib import Path

from benchmarks.sites import kinds, waste
from benchmarks.sites.catalog import CACHE, SITES


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sites", description=__doc__)
    parser.add_argument("what", choices=["like", "types", "survey", "waste", "commits"])
    parser.add_argument("--cache", type=Path, default=CACHE)
    parser.add_argument("--only", default="", help="take the sites whose name holds this")
    parser.add_argument("--examples", type=int, default=3, help="of each kind, for like")
    options = parser.parse_args()
    cache = options.cache.resolve()
    if options.what == "waste":
        waste.measure(cache, options.only)
        return
    if options.what == "commits":
        waste.commits(cache)
        return
    sites = [site for site in SITES if options.only in site.name]
    if not sites:
        parser.error(f"no site's name holds {options.only}")
    trials = {"like": kinds.like(options.examples), "types": kinds.types, "survey": kinds.survey}
    kinds.measure(trials[options.what], sites, cache)


if __name__ == "__main__":
    main()

"""python -m benchmarks.speed [WORK ...] [--runs 3]"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from benchmarks.speed.extremes import memory, stalls
from benchmarks.speed.races import extraction, manual, one_page, shop
from benchmarks.speed.scale import breadth, ceiling, hosts, queue

_RACES = (shop, manual, extraction, one_page)
WORKS = {w.__name__: w for w in (*_RACES, ceiling, breadth, queue, hosts, memory, stalls)}

parser = argparse.ArgumentParser(description="Measure crawlpolicy beside other crawlers.")
parser.add_argument("works", nargs="*", metavar="WORK", help=f"some of: {', '.join(WORKS)}")
parser.add_argument("--runs", type=int, default=3)
options = parser.parse_args()
if unknown := set(options.works) - WORKS.keys():
    parser.error(f"no such work: {', '.join(sorted(unknown))}")

for name in options.works or WORKS:
    print(f"\n{name}: {WORKS[name].__doc__}", flush=True)
    with TemporaryDirectory() as folder:
        try:
            WORKS[name](Path(folder), options.runs)
        except pytest.skip.Exception as reason:
            print(f"skipped: {reason}")

"""Crawl real sites with each earlier release, and then with this checkout on the same state.

python -m benchmarks.upgrades [NAME...]

The sites do not change. So nothing may be new, only a copy of another item may be deleted, and what
counts as changed must be read differently now. It needs the repository's history.
"""

import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.kept_pages import site_of
from tests.harness import ROOT, Runner, Server
from tests.harness.postgresql import Cluster

#: The commit that wrote each format.
RELEASES = {1: "1f48832", 2: "af52f75"}
SITES = ("opencart", "woocommerce", "wagtail")
JOBS = {
    "rules": {"extract": "custom", "rules": {"name": "h1::text", "links": "main a::attr(href)"}},
    "auto": {},
}
ENGINES = ("SQLite", "PostgreSQL")
_KINDS = ("new", "changed", "deleted")


def upgrade(release: Path, name: str, job: dict, state: str | None) -> str:
    routes, seeds = site_of(name)
    with TemporaryDirectory() as folder, Runner(folder, False) as crawl, Server(routes) as proxy:
        job = job | seeds | {"proxy": proxy, "state": state or crawl.state}
        before = {item["url"]: item for item in crawl(cwd=release, **job).items}
        run = crawl(only_new=True, settings={"STATS_DUMP": True}, **job)
    counts = {kind: run.stats.get(f"crawlpolicy/items/{kind}", 0) for kind in _KINDS}
    copies = sum(run.outcomes[url] == "DUPLICATE" for url in before)
    assert counts == {"new": 0, "changed": len(run.items), "deleted": copies}, counts
    fields = Counter[str]()
    for new in run.items:
        old = before[new["url"]]
        differing = [name for name in old if name != "fetched_at" and old[name] != new.get(name)]
        assert differing, f"a false change: {new['url']}"
        fields.update(differing)
    return f"{len(before)} items, {counts} {dict(fields.most_common(5)) or ''}"


def main() -> None:
    with TemporaryDirectory() as folder, Cluster() as cluster:
        for version, commit in RELEASES.items():
            release = Path(folder, commit)
            release.mkdir()
            files = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
            subprocess.run(["tar", "x"], input=files, cwd=release, check=True)
            for name, kind, engine in product(sys.argv[1:] or SITES, JOBS, ENGINES):
                state = cluster.create_database() if engine == "PostgreSQL" else None
                result = upgrade(release, name, JOBS[kind], state)
                print(f"format {version}, {name}, {kind}, {engine}: {result}", flush=True)


if __name__ == "__main__":
    main()

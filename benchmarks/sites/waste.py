"""What crawls of sites with many views of each page cost, counted by the server."""

import math
from itertools import product
from pathlib import Path

from benchmarks.sites.catalog import CGIT, GITEA, MEDIAWIKI
from benchmarks.sites.crawling import population, visiting
from benchmarks.sites.forges import COMMITS
from benchmarks.sites.serving import ORIGIN

_MOST_PAGES = 1500


def measure(cache: Path, only: str) -> None:
    print("| Site | Wanted | Pages | Fetches until all | Fetches in all | Cut |")
    print("|---|---|--:|--:|--:|--:|")
    warnings = []
    for site in MEDIAWIKI, CGIT:
        if only not in site.name:
            continue
        [kind] = site.kinds
        with site.open(cache) as recording:
            wanted = set(filter(kind.has, population(site, recording)))
            for rule in None, f"^{ORIGIN}{kind.regex}$":
                with visiting(recording) as (runner, server):
                    run = runner(
                        seeds=ORIGIN + site.start,
                        process_regex=rule,
                        max_crawl=_MOST_PAGES,
                        proxy=server,
                    )
                paths = server.paths()
                until = math.inf
                if wanted <= set(run.paths):
                    until = 1 + max(map(paths.index, wanted))
                end = f"{len(paths):,}"
                if "LIMIT_REACHED" in run.outcomes.values():
                    end = f"over {_MOST_PAGES:,}"
                print(
                    f"| {site.name} "
                    f"| {kind.name if rule else 'everything'} | {len(wanted)} | {until:,} | {end} "
                    f"| {[*run.outcomes.values()].count('TRAP'):,} |",
                    flush=True,
                )
                warnings += [line for line in run.stderr.splitlines() if "outgrowing" in line]
    print("", *warnings, sep="\n")


def commits(cache: Path) -> None:
    """How many of a Gitea repository's commits a pattern alone finds, and what the log advises."""
    [kind] = GITEA.kinds
    print("| Pattern | Pages allowed | Requests | Commits found | Copies |\n|---|--:|--:|--:|--:|")
    advice = []
    with GITEA.open(cache) as recording:
        for path, most in product(("/ann/notes/commit/:*", "/*/commit/*"), (30, 120)):
            with visiting(recording) as (runner, server):
                run = runner(pattern=ORIGIN + path, extract="url", max_crawl=most, proxy=server)
            found = sum(map(kind.has, run.paths))
            print(
                f"| `{path}` | {most} | {len(server.paths())} | {found} of {COMMITS} "
                f"| {len(run.paths) - found} |"
            )
            advice += [line for line in run.stderr.splitlines() if "leave them out" in line]
    print("", *advice, sep="\n")

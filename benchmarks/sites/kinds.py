"""F1 of the pages that each command picks, against the pages that a kind really has."""

import json
import random
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean

from benchmarks.sites.catalog import Kind, Site
from benchmarks.sites.crawling import population, visiting
from benchmarks.sites.serving import ORIGIN, Recording

#: Gives a kind with the paths that were picked for it, once for each run.
Trial = Callable[[Site, Recording, Sequence[str]], Iterator[tuple[Kind, Collection[str]]]]
# A recorded error would be the same at the next try.
_ONCE = {"settings": {"RETRY_TIMES": 0}}


def f1(picked: Iterable[str], right: Iterable[str]) -> float:
    picked, right = set(picked), set(right)
    return 2 * len(picked & right) / (len(picked) + len(right))


def examples_of(kind: Kind, pages: Sequence[str], count: int) -> list[str]:
    return random.Random(kind.name).sample(sorted(filter(kind.has, pages)), count)


def like(count: int) -> Trial:
    """Each run gets one example, and the regex that it logs is applied to all pages."""

    def trial(site: Site, recording: Recording, pages: Sequence[str]):
        for kind in site.kinds:
            for example in examples_of(kind, pages, count):
                with visiting(recording) as (runner, server):
                    run = runner(
                        like=ORIGIN + example, extract="url", max_process=1, proxy=server, **_ONCE
                    )
                [regex] = re.findall(r"like the example match the regex (.*)", run.stderr)
                yield kind, _matching(regex, pages)

    return trial


def types(site: Site, recording: Recording, pages: Sequence[str]):
    """A whole crawl, whose items are what it picked."""
    for kind in site.kinds:
        if kind.type:
            with visiting(recording) as (runner, server):
                run = runner(seeds=ORIGIN + site.start, types=kind.type, proxy=server, **_ONCE)
            yield kind, run.paths


def survey(site: Site, recording: Recording, pages: Sequence[str]):
    """Each main kind is compared with the listed kind that is nearest to it."""
    with visiting(recording) as (runner, server):
        run = runner.command(
            "survey", ORIGIN + site.start, "--json", delay=0, proxy=server, **_ONCE
        )
    listed = [_matching(json.loads(line)["regex"], pages) for line in run.stdout.splitlines()]
    for kind in site.kinds:
        yield kind, max(listed, key=lambda picked: f1(picked, filter(kind.has, pages)))


def measure(trial: Trial, sites: Iterable[Site], cache: Path) -> None:
    print("| Site | Pages | Kind | Of that kind | F1 |\n|---|--:|---|--:|--:|")
    scores: dict[str, list[float]] = {}
    for site in sites:
        with site.open(cache) as recording:
            pages = population(site, recording)
            runs: dict[Kind, list[float]] = {}
            for kind, picked in trial(site, recording, pages):
                runs.setdefault(kind, []).append(f1(picked, filter(kind.has, pages)))
        for kind, results in runs.items():
            scores.setdefault("Held out" if site.held_out else "Studied", []).append(mean(results))
            print(
                f"| {site.name}{' (held out)' * site.held_out} | {len(pages):,} | {kind.name} "
                f"| {sum(map(kind.has, pages)):,} | {mean(results):.3f} |",
                flush=True,
            )
    for group, results in scores.items():
        print(f"\n{group}: mean {mean(results):.3f}, worst {min(results):.3f}")


def _matching(regex: str, pages: Sequence[str]) -> list[str]:
    return [path for path in pages if re.search(regex, ORIGIN + path)]

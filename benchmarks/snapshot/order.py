"""The order in which real crawls ask for pages, and what they cut. It is the same in every run."""

from collections.abc import Iterator
from typing import Any

from benchmarks.order.__main__ import crawl
from benchmarks.order.tasks import TASKS
from benchmarks.sites.catalog import CACHE, CGIT, DOKUWIKI, MEDIAWIKI, Site
from benchmarks.sites.crawling import visiting
from benchmarks.sites.serving import ORIGIN

_PAGES = 400
_TITLES = {"extract": "custom", "rules": {"title": "title::text"}}


def cases(every: int) -> Iterator[tuple[str, dict[str, Any]]]:
    for task in TASKS[::every]:
        asked = crawl(task.site, task.wanted, "learned", 1, most=_PAGES)
        yield task.name, {"requests": [path for path, _ in asked]}
    for site in MEDIAWIKI, DOKUWIKI, CGIT:
        yield site.name, _views(site, None)
        yield f"{site.name} {site.kinds[0].name}", _views(site, f"^{ORIGIN}{site.kinds[0].regex}$")


def _views(site: Site, wanted: str | None) -> dict[str, Any]:
    with site.open(CACHE) as recording, visiting(recording) as (runner, server):
        start = ORIGIN + site.start
        run = runner(seeds=start, process_regex=wanted, max_crawl=_PAGES, proxy=server, **_TITLES)
    cut = sorted(url for url, outcome in run.outcomes.items() if outcome == "TRAP")
    return {"requests": server.paths(), "cut": cut}

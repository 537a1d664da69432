"""Random misbehaving sites, judged by a checker that knows nothing of the crawler."""

from dataclasses import replace

import pytest

from tests.harness.audit import Audit, permits
from tests.harness.unruly import OUTSIDE, Web


def kinds(*evidence):
    return {fault.partition(":")[0] for fault in Audit(*evidence).faults()}


@pytest.mark.parametrize("seed", [1, 2, 5, 7])
def test_no_wish_is_broken_and_nothing_is_lost(serve, crawl, seed):
    web = Web(seed)
    server = serve(web.routes)
    run = web.crawl(crawl, server)

    assert Audit(web, server.log, run.urls, run.outcomes, run.code).faults() == []
    assert len(run.items) > 5
    assert "Traceback" not in run.stderr


def test_the_checker_catches_a_crawl_that_ignores_robots_txt(serve, crawl):
    web = Web(4)
    web.delay = 0.5
    server = serve(web.routes)
    run = web.crawl(crawl, server, delay=0, settings={"ROBOTSTXT_OBEY": False, "RETRY_TIMES": 0})

    found = kinds(web, server.log, run.urls, run.outcomes, run.code)
    assert found >= {"forbidden fetch", "short gap"}


def test_the_checker_catches_each_change_to_the_evidence(serve, crawl):
    web = Web(3)
    server = serve(web.routes)
    run = web.crawl(crawl, server)
    log, items, outcomes, code = server.log, run.urls, run.outcomes, run.code
    assert kinds(web, log, items, outcomes, code) == set()

    def with_fetch_of(url):
        _, _, host, path = url.split("/", 3)
        later = max(request.end for request in log) + 10
        extra = replace(log[0], host=host, path=f"/{path}", start=later, end=later, status=404)
        return kinds(web, [*log, extra], items, outcomes, code)

    blocked = next(url for url, outcome in outcomes.items() if outcome == "ROBOTS_BLOCKED")
    assert "forbidden fetch" in with_fetch_of(blocked)
    assert "forbidden fetch" in with_fetch_of(f"http://{OUTSIDE}/")
    assert "forbidden fetch" in with_fetch_of(f"{web.seeds[0]}never-linked")
    hurried = [replace(r, start=r.start / 100, end=r.end / 100) for r in log]
    assert kinds(web, hurried, items, outcomes, code) == {"short gap"}
    without_seed = [request for request in log if request.url != web.seeds[0]]
    assert "missed page" in kinds(web, without_seed, items, outcomes, code)

    noindex = next(url for url, page in web.pages.items() if not permits(page, "index"))
    assert kinds(web, log, [*items, noindex], outcomes, code) == {"forbidden item"}
    assert kinds(web, log, [*items, items[0]], outcomes, code) == {"forbidden item"}
    assert kinds(web, log, items[1:], outcomes, code) == {"missed item"}
    fewer = {url: outcome for url, outcome in outcomes.items() if url != blocked}
    assert kinds(web, log, items, fewer, code) == {"no row"}
    assert kinds(web, log, items, outcomes | {blocked: "PENDING"}, code) == {"wrong row"}
    assert kinds(web, log, items, outcomes, 1) == {"wrong exit code"}

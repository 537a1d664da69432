"""Workers share a job, and jobs share hosts, through PostgreSQL."""

import json
import signal
import threading
from collections import Counter
from itertools import groupby

from benchmarks import fleet
from benchmarks.fleet import start_worker, worker_of
from tests.harness import Response, fan, gaps, page, robots, status, wait_until
from tests.harness.listing import Listing
from tests.harness.mirrors import exported
from tests.harness.postgresql import PASSWORD, Relay, query

SHORT_LEASE = {"CRAWLPOLICY_LEASE_SECONDS": 4}


class Chains:
    """Sites on which each page links to the next, until `end` is called."""

    def __init__(self, serve, count, *robots_lines):
        self._ended = False
        routes = {"/robots.txt": robots("User-agent: *", *robots_lines), "*": self._answer}
        self.sites = [serve(routes, address=f"127.0.1.{n + 1}") for n in range(count)]
        self.seeds = [site.url("/0") for site in self.sites]

    def _answer(self, request):
        return page() if self._ended else page(f"/{int(request.path[1:]) + 1}", "/private")

    def end(self):
        self._ended = True

    def holders(self):
        """How many of the sites each worker was the last to visit."""
        return Counter(worker_of(site.log[-1]) for site in self.sites if site.log)

    def urls(self, worker=None):
        requests = (r for site in self.sites for r in site.log if r.path != "/robots.txt")
        return sorted(r.url for r in requests if r.status == 200 and worker in (None, worker_of(r)))


def test_a_kill_a_freeze_and_a_crash_of_the_database(crawl, cluster):
    result = fleet.measure(crawl, cluster, hosts=200, items=1500, delay=3, lease=5)

    assert (result.exported, result.exported_twice, result.in_two_feeds) == (1500, 0, 0)
    assert (result.short_gaps, result.forbidden_fetches, result.failed_workers) == ([], 0, 0)


def test_workers_come_and_go_and_a_host_keeps_its_wishes(serve, crawl, postgresql):
    web, hook = Chains(serve, 6, "Disallow: /private", "Crawl-delay: 0.4"), serve({"/": "ok"})
    job = {"seeds": web.seeds, "state": postgresql, "webhook": hook.url(), "restart": True}
    job |= {"extract": "page"}
    a, b = (start_worker(crawl, name, **job) for name in "ab")
    a.until(lambda: web.holders() == {"a": 3, "b": 3})
    c = start_worker(crawl, "c", **job)
    c.until(lambda: web.holders() == {"a": 2, "b": 2, "c": 2})

    resting = next(site for site in web.sites if worker_of(site.log[-1]) == "a")
    answer = resting.routes["*"]
    resting.routes["*"] = status(429, {"Retry-After": "4"})
    a.until(lambda: resting.log[-1].status == 429)
    resting.routes["*"] = answer
    left = a.signal(signal.SIGINT).wait()
    b.until(lambda: web.holders() == {"b": 3, "c": 3})
    assert hook.log == []
    web.end()
    runs = {"a": left, "b": b.wait(), "c": c.wait()}

    assert [run.code for run in runs.values()] == [3, 0, 0]
    for name, run in runs.items():
        assert run.urls == web.urls(name)
        assert PASSWORD not in run.output
    assert "same command" not in runs["b"].output + runs["c"].output
    for site in web.sites:
        assert site.paths().count("/robots.txt") == 1
        assert "/private" not in site.paths()
        assert min(gaps(site.log)) >= 0.4
    assert gaps(resting.log)[[r.status for r in resting.log].index(429)] >= 4
    assert len(set(web.urls())) == len(web.urls())
    [call] = hook.log
    assert json.loads(call.body)["counts"]["items"] == len(web.urls())
    assert query(postgresql, "SELECT round, state FROM jobs") == [(1, "finished")]
    assert query(postgresql, "SELECT id FROM workers") == []


def test_another_worker_completes_the_records_of_one_that_is_killed(serve, crawl, postgresql):
    shops = [Listing(dict.fromkeys(range(6), 20), instead={"/item/5": Response(delay=60)})]
    shops.append(Listing(shops[0].prices, instead=shops[0].instead))
    sites = [serve(shop, address=f"127.0.1.{n + 1}") for n, shop in enumerate(shops)]
    job = {"seeds": [site.url("/list") for site in sites], "rows": "auto", "details": True}
    job |= {"rules": {"sku": ".sku::text"}, "state": postgresql, "settings": SHORT_LEASE}
    first = start_worker(crawl, "a", **job)
    first.until(lambda: all(site.requests("/item/5") for site in sites))
    shops[0].instead.clear()
    second = start_worker(crawl, "b", **job)
    first.signal(signal.SIGKILL).wait()

    assert second.wait().code == 0
    found = exported(crawl, state=postgresql)
    assert {url: (item["price"], item["sku"]) for url, item in found.items()} == {
        site.url(f"/item/{n}"): ("20.00", f"K-{n}") for site in sites for n in range(6)
    }


def test_two_jobs_take_turns_on_a_host(serve, crawl, postgresql):
    web = Chains(serve, 1, "Disallow: /private")
    [site] = web.sites
    site.routes["/broken"] = 500
    job = {"seeds": web.seeds, "state": postgresql, "delay": 0.3, "extract": "url"}
    job |= {"settings": {"RETRY_TIMES": 2}}
    a = start_worker(crawl, "a", **job, job_name="one")
    b = start_worker(crawl, "b", **job | {"seeds": [*web.seeds, site.url("/broken")]})
    a.until(lambda: len(list(groupby(map(worker_of, site.log)))) >= 4)
    web.end()
    runs = a.wait(), b.wait()

    assert [run.code for run in runs] == [0, 0]
    assert min(gaps(site.log)) >= 0.3
    # Its retries take longer than a turn, and are not cut short by one.
    assert (runs[1].row("/broken")["outcome"], len(site.requests("/broken"))) == ("HTTP_ERROR", 3)


def test_a_worker_whose_connection_hangs_stops_before_its_hosts_move(serve, crawl, postgresql):
    web = Chains(serve, 2, "Disallow: /private")
    job = {"seeds": web.seeds, "delay": 0.2, "extract": "page", "settings": SHORT_LEASE}
    with Relay(postgresql) as relay:
        a = start_worker(crawl, "a", **job, state=relay.url)
        b = start_worker(crawl, "b", **job, state=postgresql)
        a.until(lambda: web.holders() == {"a": 1, "b": 1})
        # One answer would outlast the lease, and so overlap with the next holder's requests.
        site = next(site for site in web.sites if worker_of(site.log[-1]) == "a")
        answer = site.routes["*"]
        site.routes["*"] = lambda r: page(delay=6) if worker_of(r) == "a" else answer(r)
        asked = len(site.log)
        a.until(lambda: len(site.log) > asked or not site.log[-1].complete)
        relay.silent = True
        b.until(lambda: web.holders() == {"b": 2})
        site.routes["*"] = answer
        relay.silent = False
        a.until(lambda: web.holders() == {"a": 1, "b": 1})
        web.end()
        runs = a.wait(), b.wait()

    assert [run.code for run in runs] == [0, 0]
    assert min(gap for site in web.sites for gap in gaps(site.log)) >= 0.2
    assert sorted(runs[0].urls + runs[1].urls) == sorted(set(web.urls()))


def test_a_lone_worker_resumes_at_once(serve, crawl, postgresql):
    release = threading.Event()
    site = serve(fan(4))
    site.routes["/p/3"] = lambda request: release.wait() and page()
    job = {"seeds": site.url(), "state": postgresql, "extract": "page", "order": "breadth"}
    # Waiting for this lease to end would fail the test.
    first = crawl.start(**job, settings={"CRAWLPOLICY_LEASE_SECONDS": 3600})
    first.until(lambda: site.requests("/p/3") and crawl.feed.exists())
    first.until(lambda: crawl.feed.read_text().count("\n") == 4)
    first.signal(signal.SIGKILL).wait()
    release.set()
    paths = ["/", "/p/0", "/p/1", "/p/2", "/p/3"]

    assert crawl.start(**job).wait(45).paths == paths
    assert site.pages() == [*paths, "/p/3"]
    assert query(postgresql, "SELECT id FROM workers") == []


def test_a_wrong_password_is_one_line_that_does_not_show_it(serve, crawl, postgresql):
    site = serve(fan(1))
    settings = {"CRAWLPOLICY_STATE": postgresql.replace(PASSWORD, "hunter2"), "LOG_LEVEL": "DEBUG"}
    run = crawl(seeds=site.url(), state=None, settings=settings, code=1)

    [error] = [line for line in run.stderr.splitlines() if "ERROR" in line]
    assert "password authentication failed" in error
    for unwanted in "hunter2", "Traceback", "trying again":
        assert unwanted not in run.output
    assert site.log == []


def test_a_worker_with_other_limits_keeps_to_the_rounds(serve, crawl, postgresql):
    site = serve(fan(9))
    site.routes["/p/3"] = lambda request: wait_until(lambda: joined) and page()
    job, joined = {"seeds": site.url(), "state": postgresql, "order": "breadth"}, False
    first = start_worker(crawl, "a", **job, max_crawl=7).until(lambda: site.pages())
    second = start_worker(crawl, "b", **job, max_crawl=2)
    second.until(lambda: "keeps to the limits" in second.stderr and "Joining" in second.stderr)
    joined = True

    assert len(first.wait().items + second.wait().items) == len(site.pages()) == 7

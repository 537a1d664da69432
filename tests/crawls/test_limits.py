"""Limits are met exactly, and what gives no page or item uses none of them up."""

from collections import Counter
from urllib.parse import urlsplit

import pytest

from tests.harness import fan, page, redirect, robots, status


def uneven(request):
    """A site without end, where many links lead to no page or no item."""
    if request.path == "/robots.txt":
        return robots("User-agent: *", "Disallow: /private")
    kind, _, number = request.path[1:].partition("/")
    n = int(number or 0)
    links = [f"/{kind}/{n}" for kind in ("gone", "private", "moved", "noindex")]
    return {
        "gone": 404,
        "moved": redirect(f"/landed/{n}"),
        "landed": page(),
        "noindex": page(robots="noindex"),
    }.get(kind, page(*links, *(f"/p/{3 * n + k}" for k in (1, 2, 3)), delay=n % 3 / 100))


def pages_served(site):
    return [r for r in site.log if r.status == 200 and r.path != "/robots.txt"]


@pytest.mark.parametrize("concurrency", [1, 16])
def test_max_crawl(serve, crawl, concurrency):
    site = serve(uneven)
    run = crawl(seeds=site.url(), max_crawl=37, concurrency=concurrency)

    assert len(pages_served(site)) == 37
    assert run.urls == sorted(r.url for r in pages_served(site) if "noindex" not in r.path)
    assert "LIMIT_REACHED" in run.outcomes.values()
    assert "PENDING" not in run.outcomes.values()


@pytest.mark.parametrize("concurrency", [3, 32])
def test_max_process(serve, crawl, concurrency):
    run = crawl(seeds=serve(uneven).url(), max_process=23, concurrency=concurrency)

    assert len(run.items) == 23
    assert run.urls == sorted(url for url, row in run.ledger.items() if row["processed"])
    assert "PENDING" not in run.outcomes.values()


@pytest.mark.parametrize("limit", ["max_crawl_per_host", "max_process_per_host"])
def test_limits_per_host(serve, crawl, limit):
    web = serve({"*": uneven, "small.test/": page()})
    seeds = ["http://a.test/", "http://b.test/", "http://small.test/"]
    run = crawl(seeds=seeds, **{limit: 11}, concurrency=8, proxy=web)

    counted = run.urls if "process" in limit else [r.url for r in pages_served(web)]
    by_host = Counter(urlsplit(url).netloc for url in counted)
    assert by_host == {"a.test": 11, "b.test": 11, "small.test": 1}


def test_a_big_host_cannot_use_up_a_limit_alone(serve, crawl):
    web = serve(
        fan(8) | {"big.test/": page(*(f"/b/{n}" for n in range(500))), "big.test/*": page()}
    )
    web.routes["/robots.txt"] = 404
    run = crawl(seeds=["http://big.test/", "http://small.test/"], max_crawl=60, proxy=web)

    assert len(run.items) == 60
    assert len(web.pages("small.test")) == 9


def resting_web(seconds):
    """Hosts that ask for a rest in each way there is, and then have pages too."""
    later = {"Retry-After": str(seconds)}
    return {
        "page.test/": [status(429, later), page()],
        "error.test/": [status(500, later), page()],
        "robots.test/robots.txt": [status(429, later), 404],
        "delay.test/robots.txt": robots("User-agent: *", f"Crawl-delay: {seconds}"),
        "redirect.test/": status(302, later | {"Location": "http://target.test/"}),
    }


@pytest.mark.parametrize(("limit", "workers"), [("max_crawl", 2), ("max_process", 1)])
def test_healthy_hosts_use_up_a_limit_while_others_rest(serve, crawl, request, limit, workers):
    resting = resting_web(500)
    web = serve(resting | {"/robots.txt": 404, "*": lambda r: page(f"{r.path}a", f"{r.path}b")})
    hosts = [key.partition("/")[0] for key in resting] + ["a.test", "b.test"]
    job = {"seeds": [f"http://{host}/" for host in hosts], "extract": "page", limit: 30}
    if workers > 1:
        job["state"] = request.getfixturevalue("postgresql")
    processes = [crawl.start(**job, feed=None, proxy=web) for _ in range(workers)]
    processes[0].until(lambda: len(pages_served(web)) >= 30)
    runs = [process.wait() for process in processes]

    assert [run.code for run in runs] == [0] * workers
    assert {r.host for r in pages_served(web)} == {"a.test", "b.test"}
    assert len(pages_served(web)) == 30


def test_after_a_long_rest_a_url_goes_on_with_its_attempts(serve, crawl):
    resting = resting_web(4) | {"never.test/": status(429, {"Retry-After": "4"})}
    web = serve(resting | {"/robots.txt": 404, "*": page()})
    seeds = [f"http://{key.partition('/')[0]}/" for key in resting]
    job = {"seeds": seeds, "extract": "page", "proxy": web, "settings": {"RETRY_TIMES": 1}}
    run = crawl(**job, max_crawl=6)

    assert len(pages_served(web)) == len(run.items) == 5
    assert run.outcomes["http://never.test/"] == "RATE_LIMITED"
    assert run.row("http://never.test/")["attempts"] == 2


def test_limits_hold_while_the_store_is_behind_with_links(serve, crawl):
    def hub(request):
        return page(*(f"{request.path}/{n}" for n in range(2000)))

    hubs = {f"/hub/{n}": hub for n in range(12)}
    site = serve(hubs | {"*": page()})
    run = crawl(seeds=list(map(site.url, hubs)), concurrency=12, max_crawl=20, extract="page")

    assert len(site.pages()) == len(run.items) == 20
    assert len(run.ledger) == 12 + 12 * 2000

"""The crawler's own faults and delays are never taken for a site's."""

from tests.harness import fan, page, status


def test_a_mistake_in_the_handler_is_not_the_networks_fault(serve, crawl):
    site = serve(fan(2))
    job = {"seeds": site.url(), "extract": "page"}
    handlers = {"DOWNLOAD_HANDLERS": {"http": "faults.FaultyHandler"}}
    run = crawl(**job, settings=handlers | {"FAULTY": "/"}, code=1)
    assert "TypeError: a mistake of our own" in run.stderr
    assert run.outcomes == {site.url(): "PENDING"}

    run = crawl(**job, settings=handlers | {"FAULTY": "/p/0"})
    assert run.paths == ["/", "/p/1"]
    assert (run.row("/p/0")["outcome"], run.row("/p/0")["attempts"]) == ("EXTRACT_FAILED", 1)


def test_a_round_is_over_although_its_last_requests_end_during_a_commit(serve, crawl):
    web = serve(
        {"robots.test/robots.txt": status(429, {"Retry-After": "500"})}
        | {"a.test/": page("/a", delay=4), "/a": page("/b")}
    )
    seeds = ["http://robots.test/", "http://a.test/"]
    settings = {"EXTENSIONS": {"faults.BusyMachine": 0}}
    run = crawl(seeds=seeds, extract="page", max_crawl=2, proxy=web, settings=settings)
    assert run.urls == ["http://a.test/", "http://a.test/a"]

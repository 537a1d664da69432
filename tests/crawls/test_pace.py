"""The gap between the end of a response and the next request to the same host."""

import threading
from statistics import mean

from tests.harness import fan, gaps, most_at_once, page, redirect, robots, status, wait_until


def test_the_default_is_two_seconds(serve, crawl):
    site = serve({"/": page()})
    crawl(seeds=site.url(), delay=None)

    assert site.paths() == ["/robots.txt", "/"]
    assert gaps(site.log)[0] >= 2


def test_the_gap_is_the_largest_of_delay_crawl_delay_and_response_time(serve, crawl):
    web = serve(
        fan(4)
        | {
            "asks.test/robots.txt": robots("User-agent: *", "Crawl-delay: 0.5"),
            "asks-little.test/robots.txt": robots("User-agent: *", "Crawl-delay: 0.01"),
            "hops.test/p/0": redirect("http://asks.test/landing"),
            "hops.test/p/1": redirect("/landing"),
            "hops.test/p/2": [status(500), page()],
            "/landing": page(),
            "slow.test/robots.txt": status(404, delay=0.4),
            "drips.test/p/1": page(drip=0.1, piece=150),
        }
        | {f"slow.test{path}": answer for path, answer in fan(3, delay=0.4).items()}
    )
    hosts = ["asks.test", "asks-little.test", "hops.test", "slow.test", "drips.test"]
    seeds = [f"http://{host}/" for host in hosts] + ["https://two.test/", "http://two.test:81/"]
    run = crawl(seeds=seeds, delay=0.15, concurrency=8, proxy=web)

    assert set(run.outcomes.values()) <= {"OK", "REDIRECTED"}
    for host in hosts:
        assert min(gaps(web.requests(host=host))) >= 0.15, host
    assert min(gaps(web.requests(host="asks.test"))) >= 0.5
    assert mean(gaps(web.requests(host="slow.test"))[1:]) >= 0.4
    # Ports and schemes share the pace of their host name.
    assert min(gaps(web.requests(host="two.test") + web.requests(host="two.test:81"))) >= 0.15


def test_concurrency_counts_only_without_any_gap(serve, crawl):
    def in_company(request):
        wait_until(lambda: len(web.pages("open.test")) >= 5)
        return page(delay=0.2)

    web = serve(fan(12, delay=0.02) | {f"open.test/p/{n}": in_company for n in range(12)})
    web.routes["asks.test/robots.txt"] = robots("User-agent: *", "Crawl-delay: 0.05")
    crawl(seeds=["http://open.test/", "http://asks.test/"], concurrency=4, proxy=web)

    assert most_at_once(web.requests(host="open.test")) == 4
    assert min(gaps(web.requests(host="asks.test"))) >= 0.05


def test_a_resting_or_silent_host_holds_up_no_other(serve, crawl):
    queue = page(*(f"/p/{n}" for n in range(600)))
    web = serve(fan(40))
    web.routes |= {
        "rests.test/": queue,
        "rests.test/robots.txt": robots("User-agent: *"),
        "silent.test/": queue,
        **{f"rests.test/p/{n}": status(429, {"Retry-After": "500"}) for n in range(600)},
        **{f"silent.test/p/{n}": page(delay=500) for n in range(600)},
    }

    def once_the_others_are_stuck(request):
        wait_until(lambda: len(web.pages("rests.test")) == len(web.pages("silent.test")) == 2)
        return web.routes["/"]

    web.routes["quick.test/"] = once_the_others_are_stuck
    seeds = [f"http://{name}.test/" for name in ("rests", "silent", "quick")]
    process = crawl.start(seeds=seeds, proxy=web, settings={"DOWNLOAD_TIMEOUT": 500})
    process.until(lambda: len(web.pages("quick.test")) == 41)

    assert len(web.pages("rests.test")) == len(web.pages("silent.test")) == 2


def test_jobs_in_one_folder_share_a_hosts_gap(serve, crawl):
    site = serve(fan(6))
    job = {"seeds": site.url(), "delay": 0.3, "feed": None, "extract": "url"}
    processes = [crawl.start(**job, job_name=name) for name in "ab"]

    assert [process.wait().code for process in processes] == [0, 0]
    assert len(site.pages()) == 14
    assert min(gaps(site.log)) >= 0.3


def test_another_job_in_the_folder_does_not_erase_a_rest(serve, crawl):
    go_on = threading.Event()
    site = serve({"/b": page(), "/a": status(429, {"Retry-After": "3600"})})
    slow = serve({"/": lambda request: go_on.wait() and page()}, address="127.0.0.2")
    other = crawl.start(seeds=[site.url("/b"), slow.url()], feed=None)
    other.until(lambda: site.pages() and slow.pages())
    crawl(seeds=site.url("/a"), code=3)
    go_on.set()
    assert other.wait().code == 0

    site.forget()
    crawl(seeds=site.url("/a"), code=3)
    assert site.log == []


def test_hosts_with_a_gap_share_their_domains_limit(serve, crawl):
    web = serve({"/": page(delay=0.1), "/robots.txt": status(404, delay=0.1)})
    seeds = [f"http://h{n}.{domain}.co.uk/" for n in range(40) for domain in ("a", "b")]
    run = crawl(seeds=seeds, delay=0.1, extract="url", proxy=web)

    assert len(run.items) == 80
    assert most_at_once(r for r in web.log if r.host.endswith(".a.co.uk")) <= 8
    assert 8 < most_at_once(web.log) <= 16


def test_concurrent_requests_is_a_limit_with_a_delay_too(serve, crawl):
    web = serve({"/": page(delay=0.1), "/robots.txt": robots("User-agent: *", "Crawl-delay: 1")})
    seeds = [f"http://h{n}.test/" for n in range(40)]
    run = crawl(seeds=seeds, extract="url", proxy=web, settings={"CONCURRENT_REQUESTS": 4})

    assert (len(run.items), most_at_once(web.log)) == (40, 4)


def test_many_hosts_fit_a_low_limit_on_open_files(serve, crawl):
    web = serve({"/": page(delay=0.2), "/robots.txt": status(404, delay=0.2)})
    seeds = [f"http://h{n}.test/" for n in range(200)]
    limited = ("-c", 'ulimit -n 128; exec scrapy "$@"', "sh", "crawl", "site", "-O", crawl.feed)
    run = crawl.command(
        *limited, program="sh", results=(crawl.feed, None), seeds=seeds, delay=0.1, proxy=web
    )

    assert len(run.items) == 200
    assert "downloader/exception_count" not in run.stats


def test_large_pages_all_get_through_a_small_budget(serve, crawl):
    web = serve(fan(2, body=f"<!--{'x' * 600_000}-->"))
    seeds = [f"http://h{n}.test/" for n in range(4)]
    run = crawl(seeds=seeds, extract="page", proxy=web, settings={"CRAWLPOLICY_BODY_MEMORY": 1})

    assert len(run.items) == 12

"""robots.txt as RFC 9309 has it, where stock Scrapy and protego do not."""

import pytest

from tests.harness import Response, fan, gaps, page, redirect, robots, status

CLOSED = ("User-agent: *", "Disallow: /")


def test_requests_that_wait_for_one_robots_txt_are_all_judged_by_it(serve, crawl):
    rules = robots(
        "# Ours", "User-agent: *", "Allow: /private/open", "Disallow: /private/", delay=0.4
    )
    site = serve({"/robots.txt": rules, "*": page()})
    private = [f"/private/{n}" for n in range(8)]
    run = crawl(seeds=[site.url(p) for p in [*private, "/a", "/private/open"]], concurrency=16)

    assert site.pages() == run.paths == ["/a", "/private/open"]
    [first, *others] = site.log
    assert site.requests("/robots.txt") == [first]
    assert all(request.start >= first.end for request in others)
    for path in private:
        assert run.outcomes[path] == "ROBOTS_BLOCKED"
        assert run.row(path)["reason"] == "robots.txt line 4: Disallow: /private/"


def test_what_each_robots_txt_means(serve, crawl):
    no_a = "Disallow: /a"
    padding = ["# " + "x" * 1000] * 490
    files = {
        "rules-in-a-404": robots(*CLOSED, status=404),
        "denied": status(403),
        "html": Response("<html><body>Disallow: /</body></html>"),
        "own-group": robots(*CLOSED, "", "User-agent: CrawlPolicy", no_a),
        "versioned": robots(*CLOSED, "", "User-agent: crawlpolicy/1.0", no_a),
        "part-of-token": robots("User-agent: crawl", "Disallow: /", "", "User-agent: *", no_a),
        "bom": Response(f"\ufeffUser-agent: *\r\n{no_a}\r\n", content_type="text/plain"),
        "tie": robots("User-agent: *", "Disallow: /b", "Allow: /b", no_a),
        "long": robots("User-agent: *", *padding, no_a),
        "moved": redirect("/r/1"),
        "recovers": [status(500), robots("User-agent: *", no_a)],
    }
    web = serve({f"{name}.test/robots.txt": file for name, file in files.items()})
    web.routes |= {f"/r/{n}": redirect(f"/r/{n + 1}") for n in (1, 2, 3)}
    web.routes |= {"/r/4": redirect("/r/5"), "/r/5": robots("User-agent: *", no_a)}
    web.routes |= {"/": page("/a", "/b"), "/a": page(), "/b": page()}
    run = crawl(seeds=[f"http://{name}.test/" for name in files], proxy=web)

    for name in files:
        allowed = ["/", "/a", "/b"] if name in ("rules-in-a-404", "denied", "html") else ["/", "/b"]
        assert [p for p in web.pages(f"{name}.test") if "/r/" not in p] == allowed, name
        expected = "OK" if "/a" in allowed else "ROBOTS_BLOCKED"
        assert run.outcomes[f"http://{name}.test/a"] == expected
    assert web.paths("recovers.test")[:2] == ["/robots.txt"] * 2


def test_rules_are_per_scheme_host_and_port_and_for_the_bot_that_is_named(serve, crawl):
    origins = ["http://a.test", "https://a.test", "http://a.test:8080", "http://b.a.test"]
    web = serve({"*": page(), "/": page("/0", "/1", "/2", "/3", "/shop/cart?a=&b")})
    for n, origin in enumerate(origins):
        web.routes[f"{origin}/robots.txt"] = robots(
            *["User-agent: crawlpolicy", "Disallow: /", "User-agent: AcmeBot", f"Disallow: /{n}"],
            # The shorter rule would be the longer if it were measured percent-encoded.
            *["Allow: /*?a=&b", "Disallow: /shop/cart"],
        )
    crawl(seeds=origins, bot_name="acmebot", proxy=web)

    for n, origin in enumerate(origins):
        asked = [r.path for r in web.log if r.origin == origin]
        assert asked[0] == "/robots.txt"
        assert sorted(asked[1:]) == ["/", *(f"/{k}" for k in range(4) if k != n)]
    assert all("acmebot" in r.headers["User-Agent"] for r in web.log)


def test_a_robots_txt_that_cannot_be_had_allows_nothing(serve, crawl):
    failures = {
        "error.test": status(500),
        "busy.test": status(429),
        "down.test": status(503),
        "silent.test": robots("User-agent: *", delay=60),
        "cut.test": robots(*CLOSED, cut=14),
        "eternity.test": robots("User-agent: *", "Crawl-delay: 1e9"),
    }
    web = serve(fan(2) | {f"{host}/robots.txt": answer for host, answer in failures.items()})
    web.routes["/robots.txt"] = 404
    run = crawl(
        seeds=[f"http://{host}/" for host in [*failures, "fine.test"]],
        settings={"RETRY_TIMES": 1, "CRAWLPOLICY_ROBOTS_TIMEOUT": 3},
        proxy=web,
        code=3,
    )

    for host in failures:
        assert web.pages(host) == []
        assert run.outcomes[f"http://{host}/"] == "HOST_STOPPED"
    for host in "error.test", "busy.test", "cut.test":
        assert min(gaps(web.requests(host=host))) >= 1
    assert len(web.paths("down.test")) == 1
    assert "Crawl-delay" in run.row("http://eternity.test/")["reason"]
    assert len(run.items) == 3


def test_the_owner_of_a_site_can_ignore_it_and_is_told_so(serve, crawl):
    site = serve(fan(1) | {"/robots.txt": robots(*CLOSED)})
    run = crawl(seeds=site.url(), settings={"ROBOTSTXT_OBEY": False})

    assert run.paths == ["/", "/p/0"]
    assert any("WARNING" in line and "robots.txt" in line for line in run.stderr.splitlines())


@pytest.mark.parametrize("extract", ["url", "page"])
def test_rules_that_are_slow_to_apply_are_obeyed_all_the_same(serve, crawl, extract):
    rules = [f"Disallow: /*{'*'.join(str(n))}*Z" for n in range(5000)]
    links = ["/p/12Z", "/p/12Y", "/c/7Z", "/c/7Y"]
    site = serve({"/robots.txt": robots("User-agent: *", *rules), "/": page(*links), "*": page()})
    run = crawl(seeds=site.url(), extract=extract, crawl_patterns="/c/", process_patterns="/p/")

    assert run.paths == ["/p/12Y"]
    assert site.requests("/c/7Y")
    assert bool(site.requests("/p/12Y")) is (extract == "page")
    assert not [path for path in site.pages() if "Z" in path]
    assert run.row("/p/12Z")["reason"] == "robots.txt line 14: Disallow: /*1*2*Z"
    assert run.outcomes["/c/7Z"] == "ROBOTS_BLOCKED"

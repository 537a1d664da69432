"""What each kind of answer does to its URL and to its host."""

import gzip
import time
import zlib
from email.utils import formatdate

import brotli

from tests.harness import Response, chain, fan, gaps, page, prose, redirect, status, wait_until


def test_failures_are_retried_or_skipped(serve, crawl):
    #: The answers, the outcome, and how many requests it takes to get there.
    table = {
        "400": (400, "HTTP_ERROR", 1),
        "404": (404, "HTTP_ERROR", 1),
        "410": (410, "HTTP_ERROR", 1),
        "401": (401, "ACCESS_DENIED", 1),
        "403": (403, "ACCESS_DENIED", 1),
        "408": (408, "HTTP_ERROR", 3),
        "429": (429, "RATE_LIMITED", 3),
        "500": (500, "HTTP_ERROR", 3),
        "502": ([502, 504, page()], "OK", 3),
        "cut": (page(cut=40), "INVALID_URL", 3),
        "cut-once": ([page(cut=40), page()], "OK", 2),
        "hung-up": ([page(cut=-1), page()], "OK", 2),
        "silent": ([page(delay=60), page()], "OK", 2),
    }
    web = serve({f"{name}.test/x": row[0] for name, row in table.items()} | chain("/", "/x"))
    run = crawl(
        seeds=[f"http://{name}.test/" for name in table],
        settings={"RETRY_TIMES": 2, "DOWNLOAD_TIMEOUT": 4},
        proxy=web,
    )

    for name, (_, outcome, attempts) in table.items():
        row, requests = run.row(f"http://{name}.test/x"), web.requests("/x", f"{name}.test")
        assert (row["outcome"], row["attempts"], len(requests)) == (outcome, attempts, attempts)
        assert row["processed"] == (outcome == "OK")
        assert all(gap >= 2**n for n, gap in enumerate(gaps(requests))), name
    assert run.row("http://410.test/x")["status"] == 410
    assert run.stats["crawlpolicy/outcome/ACCESS_DENIED"] == 2
    assert "Traceback" not in run.stderr


def test_too_many_requests_slow_the_whole_host(serve, crawl):
    def until_a_date(request):
        return status(429, {"Retry-After": formatdate(time.time() + 3.5, usegmt=True)})

    first = {"seconds": status(429, {"Retry-After": "2"}), "date": until_a_date, "bare": 429}
    first["nonsense"] = status(429, {"Retry-After": "presently"})
    paths = ["/", "/1", "/2", "/3", "/4"]
    web = serve(chain(*paths) | {f"{name}.test/": [a, page("/1")] for name, a in first.items()})
    run = crawl(seeds=[f"http://{name}.test/" for name in first], proxy=web)

    assert run.paths == sorted(paths * 4)
    for name, wait in {"seconds": 2, "date": 2, "bare": 1, "nonsense": 1}.items():
        rest, *recovery = gaps(web.requests(host=f"{name}.test")[1:])
        assert rest >= wait, name
        assert all(gap >= 0.75**n for n, gap in enumerate(recovery, 1)), name


def test_a_429_also_stops_the_requests_that_would_run_beside_it(serve, crawl):
    answers = iter([status(429, {"Retry-After": "3"})])

    def leaf(request):
        wait_until(lambda: len(site.pages()) >= 1 + 4)
        return next(answers, page(delay=1 if len(site.pages()) == 1 + 4 else 0))

    site = serve(fan(6) | {f"/p/{n}": leaf for n in range(6)})
    assert len(crawl(seeds=site.url(), concurrency=4).items) == 7

    [refusal] = [request for request in site.log if request.status == 429]
    afterwards = site.log[2 + 4 :]
    assert afterwards[0].start - refusal.end >= 3
    assert min(gaps(afterwards)) > 0


def test_a_503_stops_its_host_until_the_next_run_has_waited(serve, crawl):
    leaves = [f"/p/{n}" for n in range(5)]
    answers = iter([page(), status(503, {"Retry-After": "4"})])
    web = serve(fan(5) | {f"down.test{path}": lambda _: next(answers, page()) for path in leaves})
    job = {"seeds": ["http://down.test/", "http://up.test/"], "proxy": web}
    stopped = crawl(**job, code=3)

    assert [r.status for r in web.requests(host="down.test")] == [404, 200, 200, 503]
    outcomes = sorted(stopped.outcomes[f"http://down.test{path}"] for path in leaves)
    assert outcomes == ["HOST_STOPPED"] * 4 + ["OK"]
    assert len(stopped.items) == 8
    assert any("down.test" in line and "503" in line for line in stopped.stderr.splitlines())

    resumed = crawl(**job)
    assert gaps(web.requests(host="down.test"))[3] >= 4
    assert resumed.paths == sorted(["/", *leaves] * 2)
    assert len(web.pages("up.test")) == 6
    assert len(web.pages("down.test")) == 7


def test_a_503_can_be_waited_out_but_no_wait_is_shortened(serve, crawl):
    web = serve(
        chain("/", "/x")
        | {
            "brief.test/x": [status(503, {"Retry-After": "2"}), page()],
            "bare.test/x": [503, page()],
            "long.test/x": [status(503, {"Retry-After": "601"}), page()],
            "busy.test/x": [status(429, {"Retry-After": "86400"}), page()],
        }
    )
    seeds = [f"http://{name}.test/" for name in ("brief", "bare", "long", "busy")]
    run = crawl(seeds=seeds, on_503="wait", proxy=web, code=3)

    for host, wait in ("brief.test", 2), ("bare.test", 1):
        assert run.outcomes[f"http://{host}/x"] == "OK"
        assert gaps(web.requests("/x", host))[0] >= wait
    for host in "long.test", "busy.test":
        assert run.outcomes[f"http://{host}/x"] == "HOST_STOPPED"
        assert "Retry-After" in run.row(f"http://{host}/x")["reason"]
        assert len(web.requests("/x", host)) == 1


def test_an_outage_or_a_block_does_not_burn_through_the_queue(serve, crawl):
    failures = {"broken.test": 500, "blocked.test": 403, "gone.test": page(cut=-1)}
    sick = dict(failures)

    def leaf(request):
        if request.host == "dead-links.test":
            return 404
        return sick.get(request.host, page()) if len(web.pages(request.host)) > 3 else page()

    web = serve(fan(12) | {f"/p/{n}": leaf for n in range(12)})
    job = {
        "seeds": [f"http://{host}/" for host in [*failures, "dead-links.test"]],
        "settings": {"CRAWLPOLICY_FAILURE_STREAK": 3, "RETRY_TIMES": 0},
        "proxy": web,
    }
    stopped = crawl(**job, code=3)

    for host in failures:
        assert len(web.pages(host)) == 3 + 3
        outcomes = sorted(code for url, code in stopped.outcomes.items() if host in url)
        assert outcomes == ["HOST_STOPPED"] * 10 + ["OK"] * 3
    assert len(web.pages("dead-links.test")) == 13

    sick.clear()
    assert len(crawl(**job).items) == 3 * 13 + 1
    assert len(web.pages("dead-links.test")) == 13


def test_slips_that_a_browser_forgives_lose_no_page(serve, crawl):
    def html(text, headers, **options):
        return Response(f"<title>{text}</title>", headers=headers, **options)

    routes = {
        "/overrun": Response(
            "<title>overrun</title> and more", headers={"Content-Length": 22}, sized=False
        ),
        "/twice": html("twice", {"Content-Length": 20}),
        "/spaced": html("spaced", {"No Name": "x"}),
        "/chunked": Response(
            "16\r\n<title>chunked</title>\r\n0\r\n\r\n", headers={"Transfer-Encoding": "chunked"}
        ),
    }
    unclear = {"/unclear": html("unclear", {"Content-Length": 3})}
    unclear["/wordy"] = html("wordy", {"X-Long": "x" * 70_000})
    site = serve(routes | unclear | {"/": page(*routes, *unclear, "/" + "y" * 3000)})
    run = crawl(seeds=site.url(), extract="page", settings={"RETRY_TIMES": 0})

    assert {path: f"/{run.item(path)['title']}" for path in routes} == {p: p for p in routes}
    assert run.outcomes["/unclear"] == "INVALID_URL"
    assert "headers are too long" in run.row("/wordy")["reason"]
    (long,) = (row for url, row in run.ledger.items() if "/yy" in url)
    assert long["reason"] == "is longer than 2083 characters"


def test_the_longest_of_several_retry_afters_holds(serve, crawl):
    site = serve({"/": [status(429, {"Retry-After": ["2, 3", "1"]}), page()]})
    crawl(seeds=site.url(), extract="url")

    assert gaps(site.log)[-1] >= 3


def test_a_retry_goes_past_the_http_cache(serve, crawl, tmp_path):
    site = serve({"/": [500, page()]})
    cache = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": tmp_path, "HTTPCACHE_IGNORE_HTTP_CODES": 1}

    assert crawl(seeds=site.url(), extract="url", settings=cache).paths == ["/"]


def test_a_packed_page_is_taken_if_and_only_if_it_is_whole(serve, crawl):
    markup = f"<title>whole</title><p>{prose(0, 200)}</p>".encode()
    gzipped, flushing = gzip.compress(markup), zlib.compressobj(wbits=31)
    flushed = flushing.compress(markup) + flushing.flush(zlib.Z_SYNC_FLUSH)

    def packed(body, encoding="gzip", length=None, **options):
        headers = {"Content-Encoding": encoding}
        if length:
            headers["Content-Length"], options["sized"] = length, False
        return Response(body, headers=headers, **options)

    whole = {
        "plain": packed(gzipped),
        "unpacked-length": packed(gzipped, length=len(markup)),
        "unpacked-length-br": packed(brotli.compress(markup), "br", len(markup)),
        "text-after": packed(gzipped + b"\n<!-- served in 0.1 s -->"),
        "two-members": packed(gzip.compress(markup[:9]) + gzip.compress(markup[9:])),
        "no-checksum": packed(gzipped[:-8]),
        "only-flushed": packed(flushed),
        "deflate": packed(zlib.compress(markup) + b"\n", "deflate"),
        "raw-deflate": packed(zlib.compress(markup, wbits=-15), "Deflate"),
    }
    broken = {
        "cut": packed(gzipped, cut=len(gzipped) // 2),
        "cut-before-sending": packed(gzipped[:-100]),
        "cut-with-no-length": packed(gzipped[:-100], sized=False),
        "cut-at-a-flush": packed(flushed, sized=False),
        "cut-unpacked-length": packed(gzipped[:-100], length=len(markup)),
        "cut-second-member": packed(gzipped + gzipped[:-100]),
        "wrong-checksum": packed(gzipped[:-8] + bytes(8)),
        "not-packed": packed(markup),
    }
    web = serve({f"{name}.test/": answer for name, answer in (whole | broken).items()})
    seeds = {name: f"http://{name}.test/" for name in whole | broken}
    run = crawl(seeds=[*seeds.values()], extract="page", proxy=web, settings={"RETRY_TIMES": 0})

    outcomes = {name: run.outcomes[url].replace("DUPLICATE", "OK") for name, url in seeds.items()}
    assert outcomes == dict.fromkeys(whole, "OK") | dict.fromkeys(broken, "INVALID_URL")
    # All the others have its very bytes.
    assert [item["title"] for item in run.items] == ["whole"]


def test_the_head_of_a_redirect_or_an_error_is_enough(serve, crawl):
    routes = {
        "/hangs-up": redirect("/1", 301, cut=0),
        "/stalls": redirect("/2", 301, drip=60, piece=1),
        "/gone": status(404, cut=3),
        "/noindex": page(headers={"X-Robots-Tag ": "noindex"}),
    }
    web = serve(routes | {"/": page(*routes), "/1": page(), "/2": page()})
    for encoding in "gzip", "br":
        web.routes[f"{encoding}.test/robots.txt"] = status(403, {"Content-Encoding": encoding})
    run = crawl(seeds=["http://gzip.test/", "http://br.test/"], extract="page", proxy=web)

    assert run.paths == sorted(["/", "/1", "/2"] * 2)
    assert run.outcomes["http://br.test/gone"] == "HTTP_ERROR"
    assert run.outcomes["http://br.test/noindex"] == "META_BLOCKED"
    assert {row["attempts"] for row in run.ledger.values()} == {1}


def test_retry_after_on_a_redirect_is_waited_out(serve, crawl):
    targets = {"http://a.test/": "http://a.test/near", "http://b.test/": "http://c.test/far"}
    web = serve({"/near": page(), "/far": page()})
    for url, target in targets.items():
        web.routes[url] = status(302, {"Location": target, "Retry-After": "2"})
    crawl(seeds=[*targets], extract="page", proxy=web)

    for pair in targets.items():
        assert gaps(request for request in web.log if request.url in pair)[0] >= 2

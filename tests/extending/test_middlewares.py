"""Users' middlewares, Scrapy's HTTP cache and other download handlers, under the spider `site`."""

import gzip
import pickle

import pytest

from tests.harness import Response, fan, page, redirect

SCRAPYS_HANDLER = "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"


def test_a_spider_middleware_may_withhold_change_and_add(serve, crawl, exported):
    site = serve(fan(3) | {"/added": page()})
    run = crawl(seeds=site.url(), settings={"SPIDER_MIDDLEWARES": {"components.Withhold": 543}})

    pages = [item for item in run.items if "url" in item]
    assert sorted(item["title"] for item in pages if item["seen"]) == ["/", "/added", "/p/2"]
    assert {"note": "added"} in run.items
    assert sorted(map(str, exported())) == sorted(map(str, run.items))
    for path in "/p/0", "/p/1":
        assert (run.outcomes[path], run.row(path)["crawled"]) == ("NOT_MATCHED", True)
        assert "withheld" in run.row(path)["reason"]
    assert (run.row("/added")["hop"], run.row("/added")["parent_url"]) == (2, site.url("/p/2"))


def test_a_spider_middleware_that_fails_costs_only_that_page(serve, crawl):
    site = serve(fan(3))
    run = crawl(seeds=site.url(), settings={"SPIDER_MIDDLEWARES": {"components.Breaks": 543}})

    assert run.paths == ["/", "/p/2"]
    assert run.outcomes["/p/0"] == run.outcomes["/p/1"] == "EXTRACT_FAILED"
    assert "on the way in" in run.stderr
    assert "on the way out" in run.stderr


@pytest.mark.parametrize("priority", [100, 543, 611])
def test_a_downloader_middleware_sees_failures_before_any_retry(serve, crawl, seen, priority):
    site = serve(fan(2) | {"/p/0": [page(cut=-1), page()], "/p/1": [500, page()]})
    settings = {"DOWNLOADER_MIDDLEWARES": {"components.Rotate": priority}, "SEEN": seen.path}
    run = crawl(seeds=site.url(), extract="page", settings=settings)

    assert seen() == ["DownloadFailedError", 500]
    assert run.paths == ["/", "/p/0", "/p/1"]
    assert run.row("/p/0")["attempts"] == 2


def test_a_downloader_middleware_may_answer_or_ignore(serve, crawl):
    site = serve(fan(2) | {"/behind": page()})
    run = crawl(seeds=site.url(), settings={"DOWNLOADER_MIDDLEWARES": {"components.Answer": 543}})

    assert site.pages() == ["/", "/behind"]
    assert (run.item("/p/0")["title"], run.row("/p/0")["status"]) == ("Mine", 200)
    assert "not today" in run.row("/p/1")["reason"]


def test_a_downloader_middleware_may_change_a_pages_links_but_not_its_directives(serve, crawl):
    site = serve(
        {"/": '<meta name=robots content=noindex><a data-href="/a">a</a>', "/a": page()}, tls=True
    )
    settings = {"DOWNLOADER_MIDDLEWARES": {"components.Rewrite": 543}, "DOWNLOAD_WARNSIZE": 10}
    run = crawl(seeds=site.url(), extract="page", rules={"title": "title::text"}, settings=settings)

    assert (run.outcomes["/"], run.paths) == ("META_BLOCKED", ["/a"])
    assert int(run.item("/a")["title"]) > 100, "the middleware sees the certificate"
    assert "over the warn size" in run.stderr


def test_a_request_that_a_signal_handler_refuses_has_a_row(serve, crawl):
    site = serve(fan(3) | {"/p/1": [500, page()]})
    run = crawl(seeds=site.url(), extract="page", settings={"EXTENSIONS": {"components.Veto": 0}})

    assert run.paths == ["/", "/p/2"]
    assert run.outcomes["/p/0"] == run.outcomes["/p/1"] == "NOT_MATCHED"


def test_scrapys_download_options_hold(serve, crawl, seen):
    endless = page(text="word " * 9000, drip=0.05, piece=2000)
    site = serve({"/": page("/cut", "/endless"), "/cut": page(cut=200), "/endless": endless})
    settings = {"DOWNLOADER_MIDDLEWARES": {"components.Watch": 543}, "SEEN": seen.path}
    crawl(seeds=site.url(), extract="page", settings=settings)

    responses = {name: (address, flags) for name, address, flags in seen()}
    assert responses["cut"] == ("127.0.0.1", ["dataloss"])
    assert responses["endless"] == ("127.0.0.1", ["download_stopped"])
    assert {request.client for request in site.log} == {"127.0.0.9"}


def test_retry_http_codes_says_what_is_retried(serve, crawl):
    site = serve(fan(2) | {"/p/0": [404, page()], "/p/1": [500, page()]})
    run = crawl(seeds=site.url(), extract="page", settings={"RETRY_HTTP_CODES": "404,502"})

    assert site.pages() == ["/", "/p/0", "/p/0", "/p/1"]
    assert run.paths == ["/", "/p/0"]


@pytest.mark.parametrize(("ciphers", "code"), [("ECDHE+AESGCM", 0), ("AES128-SHA", 1)])
def test_only_the_chosen_ciphers_are_offered(serve, crawl, ciphers, code):
    settings = {"DOWNLOADER_CLIENT_TLS_CIPHERS": ciphers, "DOWNLOAD_TLS_MAX_VERSION": "TLSv1.2"}
    site = serve(fan(0), tls=True)
    crawl(seeds=site.url(), extract="url", settings=settings, code=code)
    assert site.pages() == ([] if code else ["/"])


def test_the_http_cache_holds_only_whole_pages(serve, crawl, tmp_path):
    notes = Response("Some notes", content_type="text/plain")
    site = serve({"/": page("/p/1", "/notes", etag=True), "/p/1": page(etag=True), "/notes": notes})
    cache = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": tmp_path}
    crawl(seeds=site.url(), process_patterns="/p/")
    crawl(seeds=site.url(), process_patterns="/p/", settings=cache)
    other = crawl(seeds=site.url(), settings=cache)
    site.forget()
    for file in tmp_path.rglob("pickled_meta"):
        file.write_bytes(pickle.dumps(pickle.loads(file.read_bytes()) | {"timestamp": 86400}))
    cached = crawl(seeds=site.url(), include="links", settings=cache)

    times = {each["fetched_at"] for each in (*cached.items, *cached.ledger.values())}
    assert times == {"1970-01-02T00:00:00+00:00"}
    assert cached.stderr.count("HTTPCACHE_ENABLED is on") == 1
    assert site.pages() == []
    for run in other, cached:
        assert run.paths == ["/", "/notes", "/p/1"]
        assert run.item("/notes")["text"] == "Some notes"
        assert {row["status"] for row in run.ledger.values()} == {200}


def test_the_ledger_is_as_complete_with_scrapys_own_handler(serve, crawl):
    secret = gzip.compress(b'<meta name="robots" content="noindex"><a href="/behind">on</a>')
    routes = {
        "/packed": Response(secret, headers={"Content-Encoding": "gzip"}),
        "/old": redirect("/new"),
        "/huge": page(text="x" * 200_000),
        "/slow": page(delay=5),
        "/gone": 404,
    }
    site = serve(routes | {"/": page(*routes), "/new": page(), "/behind": page()})
    settings = {"DOWNLOAD_MAXSIZE": 100_000, "DOWNLOAD_TIMEOUT": 2, "RETRY_TIMES": 0}
    settings["DOWNLOAD_HANDLERS"] = {"http": SCRAPYS_HANDLER}
    run = crawl(seeds=site.url(), extract="page", settings=settings)

    assert run.paths == ["/", "/behind", "/new"]
    assert [(run.outcomes[path], run.row(path)["status"]) for path in routes] == [
        ("META_BLOCKED", 200),
        ("REDIRECTED", 302),
        ("TOO_LARGE", None),
        ("INVALID_URL", None),
        ("HTTP_ERROR", 404),
    ]

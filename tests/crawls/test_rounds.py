"""Running a job again, once it has finished."""

import pytest

from tests.harness import chain, fan, page, prose, redirect, sitemap


def size_of(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def test_an_unchanged_site_costs_no_bodies_and_no_more_state(serve, crawl):
    dated = {"Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}

    def by_date(request):
        unchanged = request.headers["If-Modified-Since"] == dated["Last-Modified"]
        return 304 if unchanged else page("/behind", headers=dated)

    site = serve(fan(150, etag=True))
    site.routes |= {"/p/0": by_date, "/behind": page(etag=True), "/p/1": [403, page()]}
    site.routes["/p/2"] = page("/unseen", robots="none", etag=True)
    job = {"seeds": site.url(), "concurrency": 4, "extract": "page"}
    first = crawl(**job)
    sizes = []
    for _ in range(3):
        site.forget()
        again = crawl(**job)
        sizes.append(size_of(crawl.state))

        assert {(r.status, r.sent) for r in site.log if r.path != "/robots.txt"} == {(304, 0)}
        assert len(site.pages()) == 151
        assert again.outcomes == first.outcomes
        assert again.row("/p/9")["crawled"]
        assert again.outcomes["/p/1"] == "ACCESS_DENIED"
        assert {i["url"]: i["text"] for i in again.items} == {
            i["url"]: i["text"] for i in first.items
        }
        assert len(again.items) == 150
    assert sizes[-1] <= sizes[0] * 1.1

    assert "/p/1" in crawl(**job, restart=True).paths


def test_only_new_gives_what_was_added_or_says_something_else(serve, crawl):
    paths = ["/tagged", "/same", "/noise", "/edited", "/removed"]
    site = serve(dict.fromkeys(paths, page()) | {"/": page(*paths), "/tagged": page(etag=True)})
    job = {"seeds": site.url(), "process_regex": r"/[a-z]+$", "only_new": True, "extract": "page"}
    assert crawl(**job).paths == sorted(paths)

    site.routes |= {
        "/": page(*paths[:-1], "/added"),
        "/noise": page(head="<script>var nonce = 2</script>"),
        "/edited": page(text=prose("second edition")),
        "/added": page(),
    }
    run = crawl(**job)

    assert run.paths == ["/added", "/edited"]
    assert [run.outcomes[path] for path in ("/tagged", "/same", "/noise")] == ["UNCHANGED"] * 3
    assert site.url("/removed") not in run.ledger
    for count in "1 new", "1 changed", "1 vanished":
        assert count in run.output


def test_an_unchanged_lastmod_saves_the_fetch(serve, crawl):
    dates = {"/a": "2024-01-01", "/b": "2024-01-01", "/undated": None}
    site = serve({"/sitemap.xml": sitemap(dates)} | dict.fromkeys(dates, page()))
    job = {"seeds": site.url("/sitemap.xml"), "only_new": True}
    assert crawl(**job).paths == ["/a", "/b", "/undated"]

    site.routes |= {"/sitemap.xml": sitemap(dates | {"/b": "2024-02-01"}), "/b": page(text="New")}
    site.forget()
    run = crawl(**job)

    assert site.pages() == ["/b", "/sitemap.xml", "/undated"]
    assert run.paths == ["/b"]
    assert run.outcomes["/a"] == "UNCHANGED"


def test_a_raised_limit_continues_the_round_and_the_same_limit_begins_another(serve, crawl):
    paths = [f"/{n}" for n in range(9)]
    site = serve(chain(*paths))
    assert crawl(seeds=site.url("/0"), max_crawl=3).paths == paths[:3]

    assert crawl(seeds=site.url("/0"), max_crawl=7, delay=0.01).paths == paths[:7]
    assert site.pages() == paths[:7]

    site.forget()
    assert crawl(seeds=site.url("/0"), max_crawl=7).paths == site.pages() == paths[:7]


def test_a_dead_host_does_not_freeze_a_job(serve, crawl):
    web = serve(fan(1) | {"dead.test/": 503})
    job = {"seeds": ["http://dead.test/", "http://live.test/"], "proxy": web, "code": 3}
    job["settings"] = {"CRAWLPOLICY_STALE_ROUND_HOURS": 0}
    crawl(**job)
    web.routes["/"] = page()
    run = crawl(**job)

    assert web.pages("live.test") == ["/", "/", "/p/0"]
    assert run.paths == ["/"]
    assert "1 vanished" in run.output


@pytest.mark.parametrize(
    ("engine", "failure"), [("folder", 500), ("postgresql", redirect("/down"))], ids=["500", "302"]
)
def test_what_lies_behind_a_failing_page_has_not_vanished(serve, crawl, request, engine, failure):
    routes = {
        "/": page("/list", "/p/gone"),
        "/list": page("/old"),
        "/old": redirect("/more"),
        "/more": page("/p/deep"),
        "/p/deep": page(etag=True),
        "/p/gone": page(),
    }
    site = serve(dict(routes))
    state = crawl.state if engine == "folder" else request.getfixturevalue("postgresql")
    job = {"seeds": site.url(), "process_patterns": "/p/", "only_new": True, "state": state}
    job |= {"extract": "page", "settings": {"RETRY_TIMES": 0}}
    crawl(**job)

    site.routes |= {"/": page("/list"), "/list": failure, "/down": 500}
    assert "1 vanished" in crawl(**job).output

    site.routes |= routes
    site.forget()
    assert crawl(**job).paths == ["/p/gone"]
    assert [r.status for r in site.log if r.path == "/p/deep"] == [304]


def test_a_round_that_meets_a_limit_forgets_nothing_beyond_it(serve, crawl):
    site = serve(chain("/", "/a", "/b", "/c", etag=True))
    job = {"seeds": site.url(), "only_new": True, "extract": "page"}
    crawl(**job)
    crawl(**job, max_crawl=2)
    crawl(**job, max_crawl=2)
    site.forget()

    assert crawl(**job).items == []
    assert [r.status for r in site.log if r.path in ("/b", "/c")] == [304, 304]


def test_a_directive_that_a_304_lifts_restores_the_field(serve, crawl):
    site = serve({"/": page(etag=True, headers={"X-Robots-Tag": "nosnippet"})})
    assert not crawl(seeds=site.url()).item("/").get("snippet")

    site.routes["/"] = page(etag=True, headers={"X-Robots-Tag": "all"})
    assert crawl(seeds=site.url()).item("/")["snippet"]

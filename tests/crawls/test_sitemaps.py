"""Sitemaps: when they are read, in what order, and in what shapes."""

import gzip
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests.harness import Response, page, redirect, robots, sitemap


def index(paths):
    def markup(request):
        entries = (f"<sitemap><loc>{request.origin}{path}</loc></sitemap>" for path in paths)
        return f"<sitemapindex>{''.join(entries)}</sitemapindex>"

    return Response(markup, content_type="application/xml")


def packed(response):
    """Gzip that only its bytes give away."""
    return Response(
        lambda request: gzip.compress(response.content(request)), content_type="text/xml"
    )


MAPS = ["/inner.xml", "/list.txt", "/maps.xml", "/packed.xml"]


@pytest.mark.parametrize(
    ("sitemaps", "seeded", "items", "maps"),
    [
        ("true", True, ["/p/linked", "/p/packed", "/p/plain", "/p/related"], MAPS),
        ("only", False, ["/p/packed", "/p/plain"], MAPS),
        ("false", False, ["/p/linked"], []),
    ],
)
def test_the_argument_decides_what_is_read(serve, crawl, sitemaps, seeded, items, maps):
    site = serve(
        {
            "/": page("/p/linked"),
            "/maps.xml": index(["/inner.xml", "/maps.xml"]),
            "/inner.xml": index(["/packed.xml", "/list.txt", "/maps.xml"]),
            "/packed.xml": packed(sitemap(["/p/packed"])),
            "/list.txt": lambda request: Response(
                f"{request.origin}/p/plain\n", content_type="text/plain"
            ),
            "/p/packed": page("/p/related"),
            "/p": 404,
            "*": page(),
        }
    )
    site.routes["/robots.txt"] = robots(f"Sitemap: {site.url('/maps.xml')}")
    run = crawl(pattern=site.url("/p/*"), seeds=site.url() if seeded else None, sitemaps=sitemaps)

    assert run.paths == items
    assert [path for path in site.pages() if "." in path] == maps


@pytest.mark.parametrize(
    ("name", "order", "most"),
    # The one is named after the pattern. The other has to be found by trying each kind.
    [("products", "breadth", 2), ("goods", "learned", 6)],
)
def test_ten_items_do_not_cost_five_hundred_sitemaps(serve, crawl, name, order, most):
    kinds = ["blog", "tags", "users", name]
    maps = {
        f"/maps/{kind}-{n}.xml": sitemap(
            [f"/{'product' if kind == name else kind}/{n}-{each}" for each in range(20)]
        )
        for kind in kinds
        for n in range(125)
    }
    site = serve(maps | {"/sitemap.xml": index(list(maps)), "/robots.txt": 404, "*": page()})
    run = crawl(pattern=site.url("/product/*"), max_process=10, order=order)

    assert len(run.items) == 10
    assert sum(path.endswith(".xml") for path in site.paths()) <= most


@pytest.mark.parametrize("rule", [{"process_patterns": "/p/"}, {}], ids=["read", "processed"])
def test_a_sitemap_that_a_page_has_linked_to_is_still_read(serve, crawl, rule):
    routes = {"/": page("/posts.xml"), "/posts.xml": sitemap(["/p/1"], etag=True), "/p/1": page()}
    slow_index = replace(index(["/posts.xml"]), delay=1)
    site = serve(routes | {"/sitemap.xml": index(["/late.xml"]), "/late.xml": slow_index})
    job = {"seeds": site.url(), "sitemaps": True, "concurrency": 4, "extract": "page", **rule}
    for _ in range(2):
        run = crawl(**job)

        assert "/p/1" in run.paths
        assert crawl.command("export", "-O", "-:jsonl").stdout.count("\n") == len(run.items)


def test_entries_obey_skip_scope_and_nofollow(serve, crawl):
    other_port = serve({"/map.xml": sitemap(["/p"])})
    broken = [f"http://[bad/{number}" for number in range(2500)]
    entries = f"<sitemap><loc>{other_port.url('/map.xml')}</loc></sitemap>"
    site = serve(
        {
            "/index.xml": index(["/skip/map.xml", "/closed.xml"]),
            "/away.xml": Response(
                f"<sitemapindex>{entries}</sitemapindex>", content_type="text/xml"
            ),
            "/closed.xml": sitemap(["/unasked"], headers={"X-Robots-Tag": "nofollow"}),
            "/stored.gz": Response(
                lambda request: gzip.compress(sitemap(["/p", *broken]).content(request)),
                content_type="binary/octet-stream",
            ),
            "/go": redirect("/skip/page"),
            "/p": page(),
        }
    )
    seeds = ["/away.xml", "/go", "/index.xml", "/stored.gz"]
    skip = {"skip": [site.url("/skip/*")]}
    run = crawl(seeds=[*map(site.url, seeds)], url_priority=skip, extract="page")

    assert site.pages() == sorted([*seeds, "/closed.xml", "/p"])
    assert other_port.log == []
    assert {run.outcomes[text] for text in broken} == {"INVALID_URL"}
    assert run.outcomes[site.url("/unasked")] == "META_BLOCKED"


def test_indexes_that_each_name_another_end(serve, crawl):
    site = serve(lambda request: index([f"/{int(request.path[1:-4]) + 1}.xml"]))
    site.routes["/robots.txt"] = 404
    run = crawl(seeds=site.url("/1.xml"))

    assert len(site.pages()) == 10
    assert "10 levels" in run.row("/11.xml")["reason"]


def test_a_sitemap_that_cannot_be_read_names_the_cause_and_deletes_nothing(serve, crawl):
    wide, cut = sitemap(["/a"]), sitemap(["/b", "/c"])
    site = serve({"/maps.xml": index(["/wide", "/cut"]), "/wide": wide, "/cut": cut, "*": page()})
    job = {"seeds": site.url("/maps.xml"), "extract": "page"}
    assert crawl(**job).paths == ["/a", "/b", "/c"]

    site.routes["/wide"] = replace(wide, body=lambda at: wide.content(at).decode().encode("utf-16"))
    site.routes["/cut"] = replace(cut, body=lambda at: cut.content(at)[:-30])
    run = crawl(**job)

    assert run.paths == ["/b"]
    assert run.outcomes["/wide"] == run.outcomes["/cut"] == "EXTRACT_FAILED"
    assert "UTF-16" in run.row("/wide")["reason"]
    assert "cut short" in run.row("/cut")["reason"]
    assert crawl.command("export", "--all", "-O", "-:jsonl").stdout.count("\n") == 3


def test_neither_a_feeds_date_nor_todays_lastmod_hides_an_edit(serve, crawl):
    def feed(request):
        item = f"<link>{request.origin}/post</link><pubDate>2024-01-01T10:00:00Z</pubDate>"
        return f"<rss><channel><item>{item}</item></channel></rss>"

    today = sitemap({"/page": datetime.now(UTC).date().isoformat()})
    site = serve({"/rss": Response(feed, content_type="text/xml"), "/map": today, "*": page()})
    job = {"seeds": [site.url("/rss"), site.url("/map")], "only_new": True, "extract": "page"}
    crawl(**job)

    site.routes |= {"/post": page(text="Corrected"), "/page": page(text="Updated")}
    assert crawl(**job).paths == ["/page", "/post"]

"""A page is read for links, extracted, both, or never fetched."""

from collections import Counter

from tests.harness import chain, page, redirect, wait_until

SHOP = {
    "/": page("/category/a", "/product/1", "/about"),
    "/category/a": page("/category/a?page=2", "/product/2", "/product/2-print", "/PRODUCT/3"),
    "/category/a?page=2": page("/product/4", "/product/café au lait"),
    "/product/1": page("/product/behind-a-product", body='<b class="offer">Buy</b>'),
    "/product/2": page(body='<b class="offer">Buy</b> <i>discontinued</i>'),
    "/about": page("/product/behind-about"),
    "*": page(),
}
CAFE = "/product/caf%C3%A9%20au%20lait"
LISTINGS = ["/", "/category/a", "/category/a?page=2"]


def test_listings_are_crawled_and_products_processed(serve, crawl):
    site = serve(SHOP)
    run = crawl(
        seeds=site.url(), crawl_patterns="/category/", process_patterns="/product/||!print$"
    )

    products = ["/product/1", "/product/2", "/product/4", CAFE]
    assert site.pages() == LISTINGS + products
    assert run.paths == products
    assert {url: (row["crawled"], row["processed"]) for url, row in run.ledger.items()} == (
        {site.url(path): (True, False) for path in LISTINGS}
        | {site.url(path): (False, True) for path in products}
        | {site.url(path): (False, False) for path in ["/about", "/product/2-print", "/PRODUCT/3"]}
    )

    skipped = run.row("/about")
    assert (skipped["outcome"], skipped["attempts"], skipped["status"]) == ("NOT_MATCHED", 0, None)
    assert "/category/" in skipped["reason"]
    assert "/product/" in skipped["reason"]
    assert "print" in run.row("/product/2-print")["reason"]

    facts = {"hop": 3, "parent_url": site.url("/category/a?page=2"), "status": 200}
    item, row = run.item("/product/4"), run.row("/product/4")
    assert item.items() >= (facts | {"seed": site.url(), "title": "/product/4"}).items()
    assert row.items() >= (facts | {"source": "link", "attempts": 1, "outcome": "OK"}).items()
    assert row["fetched_at"].startswith(item["fetched_at"][:10])

    for outcome, count in Counter(run.outcomes.values()).items():
        assert run.stats[f"crawlpolicy/outcome/{outcome}"] == count


def test_without_a_process_rule_the_crawl_rule_decides(serve, crawl):
    site = serve(SHOP)
    run = crawl(seeds=site.url(), crawl_patterns="/category/||café au")

    assert site.pages() == [*LISTINGS, CAFE]
    assert run.paths == [*LISTINGS[1:], CAFE]


def test_a_regex_replaces_patterns_and_markup_narrows_it(serve, crawl):
    site = serve(SHOP)
    run = crawl(
        seeds=site.url(),
        crawl_patterns="/about",
        crawl_regex=r"/category/(?!.*page=)",
        process_regex=r"/product/\d{1,2}$",
        html_patterns='class="offer"||!discontinued',
    )

    assert site.pages() == ["/", "/category/a", "/product/1", "/product/2"]
    assert run.paths == ["/product/1"]
    assert not run.row("/product/2")["processed"]
    assert any("WARNING" in line and "crawl_regex" in line for line in run.stderr.splitlines())


def test_urls_are_given_on_sight_and_priorities_narrow_the_crawl(serve, crawl):
    site = serve(SHOP)
    run = crawl(
        seeds=site.url(),
        pattern=site.url("/product/*"),
        extract="url",
        url_priority={"only": [site.url("/category/*")], "skip": [site.url("/*page=2")]},
    )

    assert site.pages() == ["/", "/category/a"]
    assert run.paths == ["/product/1", "/product/2", "/product/2-print"]
    assert run.item("/product/1") == {
        "url": site.url("/product/1"),
        "parent_url": site.url(),
        "hop": 1,
    }


def test_depth_bounds_reading_and_a_process_rule_reaches_one_hop_further(serve, crawl):
    site = serve(chain("/", "/p/1", "/p/2", "/p/3"))
    run = crawl(seeds=site.url(), process_patterns="/p/", max_depth=0)

    assert site.pages() == ["/", "/p/1"]
    assert run.paths == ["/p/1"]
    assert len(run.ledger) == 2


def test_depth_without_a_process_rule_bounds_both(serve, crawl):
    site = serve(chain("/", "/1", "/2", "/3"))
    run = crawl(seeds=site.url(), max_depth=1)

    assert site.pages() == run.paths == ["/", "/1"]
    assert "max_depth" in run.row("/2")["reason"]


def test_hops_count_the_shortest_path_whatever_answers_first(serve, crawl):
    def late(request):
        wait_until(lambda: "/meet" in site.paths())
        return page("/meet", delay=0.3)

    site = serve(
        chain("/", "/long/1", "/long/2", "/meet", "/then", "/moved")
        | {"/": page("/long/1", "/short"), "/short": late, "/moved": redirect("/last")}
        | chain("/last", "/beyond")
    )
    run = crawl(seeds=site.url(), process_regex=".", max_hops=4, concurrency=4)

    hops = {"/meet": 2, "/then": 3, "/moved": 4, "/last": 4}
    assert {path: run.row(path)["hop"] for path in hops} == hops
    assert run.row("/meet")["parent_url"] == site.url("/short")
    assert site.pages() == sorted(["/", "/long/1", "/long/2", "/short", *hops])
    assert "/last" in run.paths

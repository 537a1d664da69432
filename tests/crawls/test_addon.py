"""One line in ADDONS makes somebody else's spider polite."""

import pytest_twisted
from scrapy import signals
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule
from scrapy.utils.defer import deferred_from_coro

from tests.harness import ROOT, fan, gaps, page, redirect, robots, status


class PlainSpider(CrawlSpider):
    name = "plain"
    rules = [Rule(LinkExtractor(), callback="parse_page", follow=True)]

    def __init__(self, starts, **kwargs):
        super().__init__(start_urls=starts.split(), **kwargs)

    def parse_page(self, response):
        yield {"url": response.url}


def run_plain_spider(crawl, *starts, **settings):
    """Runs it as a project of its own would, where this project's settings are not in force."""
    return crawl.spawn(
        *["runspider", __file__, "-O", crawl.feed],
        starts=" ".join(starts),
        settings={"ADDONS": {"crawlpolicy.Addon": 0}} | settings,
        state=None,
        cwd=crawl.folder,
        env={"PYTHONPATH": str(ROOT)},
        results=(crawl.feed, None),
    ).wait()


def test_a_crawl_spider_obeys_the_site(serve, crawl):
    private = [f"/private/{n}" for n in range(8)]
    inner = serve({"*": page()}, address="127.0.0.2", tls=True)
    routes = {
        "/noindex": page("/after-noindex", robots="noindex"),
        "/nofollow": page("/after-nofollow", headers={"X-Robots-Tag": "nofollow"}),
        "/refresh": page(robots="none", head='<meta http-equiv="refresh" content="0;url=/on">'),
        "/busy": [status(429, {"Retry-After": "2"}), page()],
        "/denied": 403,
        "/bounce": redirect("/private/by-redirect"),
        "/inwards": redirect(inner.url("/by-redirect")),
    }
    nofollow = '<a rel="nofollow" href="/by-rel?tags[]=a|b">x</a>'
    site = serve(
        routes
        | {
            "/": page(*private, *routes, nofollow, inner.url(), headers={"Set-Cookie": "a=b"}),
            "/robots.txt": robots("User-agent: *", "Disallow: /private/", "Crawl-delay: 0.2"),
            "*": page(),
        }
    )
    run = run_plain_spider(crawl, site.url(), *map(site.url, private), DOWNLOAD_DELAY=0)

    assert run.code == 0
    assert run.paths == ["/after-noindex", "/busy", "/nofollow"]
    assert site.pages() == sorted(["/", *routes, "/busy", "/after-noindex"])
    assert min(gaps(site.log)) >= 0.2
    assert gaps(site.log)[site.paths().index("/busy")] >= 2
    assert all(request.headers["Cookie"] is None for request in site.log)
    assert inner.connections == 0
    assert run.stats["crawlpolicy/outcome/ROBOTS_BLOCKED"] >= 9
    assert run.stats["crawlpolicy/outcome/ACCESS_DENIED"] == 1
    assert "Traceback" not in run.stderr


def test_a_crawl_spider_leaves_alone_a_host_that_is_down_or_forged(serve, crawl):
    down = serve(fan(6) | {f"/p/{n}": 503 for n in range(6)})
    unknown = serve(fan(1) | {"/robots.txt": 500}, address="127.0.0.2")
    forged = serve(fan(1), address="127.0.0.3", tls=True, certificates={"127.0.0.3": "untrusted"})
    starts = down.url(), unknown.url(), forged.url()
    run = run_plain_spider(crawl, *starts, DOWNLOAD_DELAY=0.1, RETRY_TIMES=1)

    assert len(down.pages()) == 2
    assert min(gaps(down.log)) >= 0.1
    assert set(unknown.paths()) == {"/robots.txt"}
    assert forged.connections
    assert forged.log == run.items == []


@pytest_twisted.ensureDeferred
async def test_it_works_inside_a_running_reactor(serve, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    site = serve(fan(3) | {"/robots.txt": robots("User-agent: *", "Disallow: /p/1")})
    runner = AsyncCrawlerRunner({"ADDONS": {"crawlpolicy.Addon": 0}, "DOWNLOAD_DELAY": 0.05})
    crawler, urls = runner.create_crawler(PlainSpider), []

    def collect(item):
        urls.append(item["url"])

    crawler.signals.connect(collect, signals.item_scraped)

    async def run():
        await runner.crawl(crawler, starts=site.url())

    await deferred_from_coro(run())

    assert sorted(urls) == [site.url("/p/0"), site.url("/p/2")]
    assert site.pages() == ["/", "/p/0", "/p/2"]
    assert min(gaps(site.log)) >= 0.05

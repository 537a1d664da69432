"""The middlewares and the scheduler inside this process's reactor, watched through signals."""

import pytest
import pytest_twisted
from scrapy import Request, signals
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.exceptions import CloseSpider, DontCloseSpider
from scrapy.utils.defer import deferred_from_coro

from crawlpolicy import SiteSpider
from crawlpolicy.extensions.run import Run
from crawlpolicy.network import internals
from tests.harness import fan, page, redirect, robots


@pytest.fixture
def crawler_for(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")

    def make(spider=SiteSpider):
        runner = AsyncCrawlerRunner({"CRAWLPOLICY_STATE": tmp_path, "DOWNLOAD_DELAY": 0})
        crawler = runner.create_crawler(spider)

        async def crawl(site, **arguments):
            await runner.crawl(crawler, seeds=site.url(), extract="url", **arguments)
            return Run.of(crawler)

        return crawler, lambda *args, **options: deferred_from_coro(crawl(*args, **options))

    return make


@pytest_twisted.ensureDeferred
async def test_every_page_is_scheduled_and_only_allowed_ones_reach_the_downloader(
    serve, crawler_for
):
    site = serve(
        {"/": redirect("/private"), "/robots.txt": robots("User-agent: *", "Disallow: /p")}
    )
    crawler, crawl = crawler_for()
    scheduled, sent = [], []

    def on_scheduled(request):
        scheduled.append(request.url)

    def on_sent(request):
        sent.append(request.url)

    crawler.signals.connect(on_scheduled, signals.request_scheduled)
    crawler.signals.connect(on_sent, signals.request_reached_downloader)
    run = await crawl(site)

    assert [url for url in scheduled if url.startswith("http")] == [
        site.url(),
        site.url("/private"),
    ]
    assert sent == [site.url("/robots.txt"), site.url()]
    assert run.summary.outcomes == {"REDIRECTED": 1, "ROBOTS_BLOCKED": 1}


@pytest_twisted.ensureDeferred
async def test_a_request_that_is_added_at_idle_is_judged_and_crawled(serve, crawler_for):
    site = serve({"/": page(), "/late": page("/later"), "/later": page()})
    crawler, crawl = crawler_for()
    late = [Request(site.url("/late")), Request("https://far.test/")]

    def on_idle():
        if late:
            crawler.engine.crawl(late.pop())
            raise DontCloseSpider

    crawler.signals.connect(on_idle, signals.spider_idle)
    run = await crawl(site)

    assert site.pages() == ["/", "/late", "/later"]
    assert (run.exit_code, run.summary.outcomes) == (0, {"OK": 3, "OUT_OF_SCOPE": 1})


@pytest_twisted.ensureDeferred
async def test_close_spider_leaves_its_page_and_the_rest_queued(serve, crawler_for):
    class Impatient(SiteSpider):
        def parse(self, response):
            raise CloseSpider("enough")

    run = await crawler_for(Impatient)[1](serve(fan(3, delay=0.3)), pattern="*/none")
    assert (run.exit_code, run.summary.outcomes) == (3, {"PENDING": 4})


def test_a_private_part_that_has_gone_fails_loudly():
    with pytest.raises(RuntimeError, match="needs the private _slot"):
        internals.is_closing(object())

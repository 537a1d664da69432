"""Under the add-on, a spider loses no request that Scrapy would keep, and hears of refusals."""

import signal

from scrapy import Request, Spider

from tests.harness import ROOT, fan, page, robots


class OwnSpider(Spider):
    name = "own"

    async def start(self):
        yield Request(self.first)

    def parse(self, response):
        yield {"url": response.url}
        for link in response.css("a::attr(href)").getall():
            yield response.follow(link, method="POST" if link == "/form" else "GET")


def start(crawl, site, **settings):
    return crawl.spawn(
        *["runspider", __file__, "-o", crawl.feed],
        first=site.url(),
        settings={"ADDONS": {"crawlpolicy.Addon": 0}, "LOG_LEVEL": "INFO"} | settings,
        state=None,
        cwd=crawl.folder,
        env={"PYTHONPATH": str(ROOT)},
        results=(crawl.feed, None),
    )


def test_jobdir_keeps_what_waited_at_ctrl_c(serve, crawl, tmp_path):
    site = serve(fan(100))
    first = start(crawl, site, JOBDIR=tmp_path / "job", DOWNLOAD_DELAY=0.2)
    assert len(first.until(lambda: len(site.log) > 4).signal(signal.SIGINT).wait().items) < 50
    run = start(crawl, site, JOBDIR=tmp_path / "job", DOWNLOAD_DELAY=0).wait()

    assert run.paths == site.pages() == sorted(site.routes)


def test_jobdir_keeps_the_queue_of_a_stopped_host(serve, crawl, tmp_path):
    site = serve(fan(20))
    site.routes = {"/": site.routes["/"], "/robots.txt": 404, "*": 503}
    start(crawl, site, JOBDIR=tmp_path / "job", DOWNLOAD_DELAY=0, RETRY_TIMES=0).wait()
    assert len(site.pages()) == 2
    site.routes["*"] = page()
    run = start(crawl, site, JOBDIR=tmp_path / "job", DOWNLOAD_DELAY=0).wait()

    assert len(run.items) == 21


def test_each_failure_and_refusal_is_logged(serve, crawl):
    site = serve({"/": page("/slow", "/form", "/private", "/noindex"), "/slow": page(delay=9)})
    site.routes |= {"/noindex": page(robots="noindex")}
    site.routes["/robots.txt"] = robots("User-agent: *", "Disallow: /private")
    log = start(crawl, site, DOWNLOAD_DELAY=0, DOWNLOAD_TIMEOUT=2, RETRY_TIMES=0).wait().stderr

    assert f"Error downloading <GET {site.url('/slow')}>" in log
    assert f"Refused <POST {site.url('/form')}>: INSECURE" in log
    assert f"Refused <GET {site.url('/private')}>: ROBOTS_BLOCKED" in log
    assert f"Dropped an item of {site.url('/noindex')}: noindex" in log

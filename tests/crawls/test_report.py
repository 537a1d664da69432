"""The HTML report, in Chromium."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from crawlpolicy.reporting.files import write_report
from crawlpolicy.store.location import connect
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Row
from tests.harness import need, page, robots, status

ATTACK = "</script><img src=x onerror=document.title=1>"


def browse(path, check):
    """Open the file and run `check` on it. The page must request nothing and raise nothing."""
    from playwright.sync_api import sync_playwright

    chromium, requests, errors = need("chromium"), [], []

    def visit():
        with sync_playwright() as playwright:
            tab = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
            tab.on("request", lambda request: requests.append(request.url))
            tab.on("pageerror", lambda error: errors.append(error))
            tab.on("console", lambda message: errors.append(message.text))
            tab.goto(path.as_uri())
            check(tab)

    # Playwright wants an event loop of its own.
    with ThreadPoolExecutor() as threads:
        threads.submit(visit).result()
    assert (requests, errors) == ([path.as_uri()], [])


def texts(tab, selector):
    return [" ".join(text.split()) for text in tab.locator(selector).all_inner_texts()]


def test_the_report_tells_the_crawl_and_can_be_searched(serve, crawl, tmp_path):
    hostile = f'<a href="http://[{ATTACK}">x</a>'
    site = serve(
        {
            "/robots.txt": robots("User-agent: *", "Disallow: /cart"),
            "/": page("/c/", "/cart", hostile),
            "/c/": [
                status(429, {"Retry-After": "0"}),
                page("/p/café", "/p/2", "/p/gone", "/about"),
            ],
            "/p/caf%C3%A9": page(body="<b>price</b>"),
            "/p/2": page(),
        }
    )
    rules = {"crawl_patterns": "/c", "process_patterns": ["/p/", ATTACK], "html_patterns": "price"}
    path = tmp_path / "report.html"
    crawl(seeds=site.url(), report=path, job_name="<b>shop", extract="page", **rules)

    def check(tab):
        assert tab.title() == "<b>shop: crawl report"
        assert tab.locator("img, b").count() == 0
        assert "ROBOTS_BLOCKED forbidden by robots.txt 1" in texts(tab, ".outcome")
        assert texts(tab, "#rules tbody tr") == [
            "crawl_patterns /c 3",
            "process_patterns /p/ 3",
            f"process_patterns {ATTACK} matched nothing",
            "html_patterns price 1",
        ]
        assert "/p/ list 3 1 1 2" in texts(tab, "#tree summary")
        assert texts(tab, "#hosts .state") == ["1"]
        assert len(texts(tab, ".entry")) == 8

        tab.fill("#search", "CAFÉ")
        tab.click(".entry")
        assert texts(tab, ".story li") == [site.url(), site.url("/c/"), site.url("/p/café")]
        tab.click("[data-outcome=INVALID_URL]")
        tab.click(".entry")
        assert texts(tab, ".entry button") == [f"http://[{ATTACK}"]
        tab.click(f"[data-prefix='{site.url('/p/')}']")
        assert texts(tab, "#found") == ["3 of 8"]
        assert tab.locator("img").count() == 0

        tab.set_viewport_size({"width": 360, "height": 700})
        assert tab.evaluate("document.documentElement.scrollWidth") == 360

    browse(path, check)


def test_a_long_ledger_is_sampled_and_loses_no_rare_outcome(serve, crawl, tmp_path):
    site, path = serve({"/": page("/z-gone")}), tmp_path / "report.html"
    crawl(seeds=site.url(), extract="page")
    with closing(connect(str(crawl.state), create=False)) as database:
        reader = JobReader.open(database)
        urls = [site.url(f"/tag/{n}") for n in range(25_000)]
        with database.transaction():
            reader.tables.put_rows(Row(url, "", "NOT_MATCHED", "no", "link", 1) for url in urls)
        reader.record.counts.outcomes["NOT_MATCHED"] = len(urls)
        write_report(reader, path)

    def check(tab):
        assert "20,000 of 25,002 URLs" in tab.inner_text("#urls")
        assert "/tag/ list 25,000 0 0 25,000" in texts(tab, "#tree summary")
        tab.click("#more")
        assert tab.locator(".entry").count() == 200
        tab.select_option("#outcome", "HTTP_ERROR")
        assert texts(tab, ".entry button") == [site.url("/z-gone")]

    browse(path, check)

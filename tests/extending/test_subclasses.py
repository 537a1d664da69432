"""Subclasses of `SiteSpider` in other projects, and Scrapy's commands for one page."""

import signal
import textwrap

import pytest

from tests.harness import ROOT, fan, page, robots


@pytest.fixture
def subclass(crawl):
    """Starts `scrapy runspider`, outside any project, on a class with this body."""

    def start(body, *command, **arguments):
        file = crawl.folder / "mine.py"
        head = "import crawlpolicy, scrapy\n\nclass Mine(crawlpolicy.SiteSpider):\n"
        body = f"name = 'mine'\ndelay = 0\nextract = 'page'\n{textwrap.dedent(body)}"
        file.write_text(head + textwrap.indent(body, "    "))
        report = crawl.folder / "ledger.jsonl"
        return crawl.spawn(
            *(command or ["runspider", file, "-O", crawl.feed]),
            cwd=crawl.folder,
            env={"PYTHONPATH": f"{ROOT}:{crawl.folder}"},
            results=(crawl.feed, report),
            **{"report": report} | arguments,
        )

    return start


def test_attributes_are_defaults_and_arguments_set_them(serve, subclass):
    site = serve(fan(5))
    body = f"""
        start_urls = ["{site.url("/nowhere")}"]
        process_patterns = ["/p/"]
        max_process = 1
        shop = "none"

        def parse(self, response):
            for item in super().parse(response):
                item["shop"] = self.shop
                yield item
    """
    run = subclass(body, seeds=site.url(), max_process=2, shop="north").wait()

    assert site.pages() == ["/", "/p/0", "/p/1"]
    assert [(item["shop"], item["title"]) for item in run.items] == [
        ("north", "/p/0"),
        ("north", "/p/1"),
    ]


@pytest.mark.parametrize(
    "constructor",
    [
        "def __init__(self, where, **kw):\n  super().__init__(**kw)\n  self.start_urls = [where]",
        "def __init__(self, where, **more):\n    super().__init__(seeds=where, **more)",
    ],
)
def test_a_constructor_may_work_out_the_arguments(serve, subclass, constructor):
    assert subclass(constructor, where=serve(fan(1)).url()).wait().paths == ["/", "/p/0"]


def test_its_requests_are_judged_like_links(serve, subclass):
    far = serve({"*": page()}, address="127.0.0.2")
    site = serve({"*": page(), "/robots.txt": robots("User-agent: *", "Disallow: /private")})
    site.routes |= {"/": page("/closed"), "/closed": page(robots="nofollow"), "/gone": 404}
    body = f"""
        def parse(self, response):
            yield from super().parse(response)
            if response.url.endswith("/"):
                yield from response.follow_all(["/", "/plain", "/private", "{far.url()}"])
                yield response.follow("/data", self.data, cb_kwargs={{"n": 7}}, meta={{"m": 8}})
                yield response.follow("/gone", self.data, errback=self.failed)
                yield scrapy.Request(response.urljoin("/form"), method="POST")
            elif response.url.endswith("/closed"):
                yield response.follow("/behind")

        def data(self, response, n):
            yield {{"url": response.url, "sum": n + response.meta["m"]}}

        def failed(self, failure):
            yield {{"url": failure.request.url, "failed": True}}
    """
    run = subclass(body, seeds=site.url()).wait()

    assert site.pages() == run.paths == ["/", "/closed", "/data", "/gone", "/plain"]
    assert (run.item("/data")["sum"], run.item("/gone")["failed"], far.log) == (15, True, [])
    assert (run.outcomes["/private"], run.outcomes["/behind"]) == ("ROBOTS_BLOCKED", "META_BLOCKED")
    assert run.outcomes[far.url()] == "OUT_OF_SCOPE"
    assert "/form>: only GET" in run.stderr


OWN_ITEMS = """
    def parse(self, response):
        for half in "ab":
            yield {"url": response.url, "half": half, "title": response.css("title::text").get()}
"""


def test_its_own_items_obey_directives_and_come_in_every_round(serve, subclass):
    site = serve(fan(2, etag=True) | {"/p/1": page(robots="noindex", etag=True)})
    for _ in range(2):
        run = subclass(OWN_ITEMS, seeds=site.url()).wait()
        assert sorted(item["title"] for item in run.items) == ["/", "/", "/p/0", "/p/0"]
        assert [run.outcomes[path] for path in ("/", "/p/0", "/p/1")] == [
            "OK",
            "OK",
            "META_BLOCKED",
        ]
        assert run.row("/p/0")["processed"]


def test_its_own_items_keep_to_limits_and_outlast_a_kill(serve, subclass):
    site = serve(fan(30, delay=0.03))
    assert len(subclass(OWN_ITEMS, seeds=site.url(), max_process=3).wait().items) == 3
    killed = subclass(OWN_ITEMS, seeds=site.url()).until(lambda: len(site.log) > 15)
    killed.signal(signal.SIGKILL).wait()
    run = subclass(OWN_ITEMS, seeds=site.url()).wait()

    assert len(run.items) == len({(item["url"], item["half"]) for item in run.items}) == 62


def test_a_callback_that_fails_costs_only_its_item(serve, subclass):
    body = (
        "def parse(self, response):\n    return [{'url': response.url, 'n': int(response.url[-1])}]"
    )
    run = subclass(body, seeds=serve(fan(1)).url()).wait()

    assert (run.paths, run.outcomes["/"]) == (["/p/0"], "EXTRACT_FAILED")
    assert "ValueError" in run.stderr


def test_our_crawl_command_gives_a_subclass_its_exit_codes(crawl, subclass):
    (crawl.folder / "scrapy.cfg").write_text("[settings]\ndefault = own")
    (crawl.folder / "own.py").write_text(
        "SPIDER_MODULES = ['mine']\nCOMMANDS_MODULE = 'crawlpolicy.commands'"
    )
    run = subclass("", "crawl", "mine", seeds="a.test", max_crawl="many").wait()

    assert (run.code, "Traceback" in run.stderr) == (2, False)
    assert "max_crawl: expected a whole number" in run.stderr


def test_parse_shows_one_pages_item_and_links(serve, crawl):
    site = serve({"/": page("/a", "/cart", "https://far.test/", title="Kettles")})
    run = crawl.command("parse", "--spider=site", site.url(), crawl_patterns="!/cart")

    assert "'title': 'Kettles'" in run.stdout
    assert f"[<GET {site.url('/a')}>]" in run.stdout
    assert (site.pages(), crawl.state.exists(), "ERROR" in run.stderr) == (["/"], False, False)


@pytest.mark.parametrize("options", [[], ["--spider=site"]])
@pytest.mark.parametrize("source", ["url", "file"])
def test_shell_and_fetch_take_what_the_user_typed(serve, crawl, options, source):
    file = crawl.folder / "page.html"
    file.write_text("<title>Kettles</title>")
    url = serve({"/": file.read_text()}).url() if source == "url" else file.as_uri()
    quick = {"state": None, "settings": {"DOWNLOAD_DELAY": 0}}
    code = "response.css('title::text').get()"

    assert crawl.command("shell", url, "-c", code, *options, **quick).stdout == "Kettles\n"
    assert crawl.command("fetch", url, *options, **quick).stdout == "<title>Kettles</title>\n"

"""`explain`, `report`, `export` and `jobs`. They start no crawler, so most run in this process."""

import csv
import io
import json
import pickle
import shutil
import threading
from collections import Counter
from typing import NamedTuple
from xml.etree import ElementTree

import pytest
from scrapy.cmdline import execute
from scrapy.settings import Settings

from tests.harness import Runner, Server, fan, page, redirect, robots, status, wait_until

ROUTES = {
    "/robots.txt": robots("User-agent: *", "Disallow: /p/hidden"),
    "/": page("/c/1", "/about", "https://elsewhere.test/", "http://[=bad"),
    "/c/1": page("/p/1", "/p/old", "/p/hidden", "/p/gone"),
    "/p/1": page(title="=1+1", robots="max-snippet:10"),
    "/p/old": redirect("/p/2"),
    "/p/2": page(),
}
RULES = {"crawl_patterns": "/c/", "process_patterns": "/p/"}


class Said(NamedTuple):
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """A state with two jobs, of which `shop` is the later."""
    with Server(ROUTES) as site, Runner(tmp_path_factory.mktemp("crawled")) as crawl:
        crawl(seeds=site.url(), job_name="older", extract="url", max_hops=0)
        yield site, crawl.state, crawl(seeds=site.url(), job_name="shop", extract="page", **RULES)


@pytest.fixture
def run(crawled):
    return crawled[2]


@pytest.fixture
def url(crawled):
    return crawled[0].url


@pytest.fixture
def scrapy(request, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*words, code=0, **arguments):
        if "state" not in arguments:
            arguments["state"] = request.getfixturevalue("crawled")[1]
        given = [
            ("-a", f"{name}={value}") for name, value in arguments.items() if value is not None
        ]
        settings = Settings()
        settings.setmodule("crawlpolicy.settings")
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            execute(["scrapy", *map(str, words), *(w for pair in given for w in pair)], settings)
        said = Said(*capsys.readouterr())
        assert ended.value.code == code, said
        return said

    return command


def verdicts(said):
    return [(each["in_scope"], each["crawl"], each["process"]) for each in said.objects]


def test_rules_are_tried_with_no_state_and_no_request(scrapy, serve):
    site = serve()
    urls = [*map(site.url, ["/", "/c/1", "/p/1#top", "/about"]), "elsewhere.test/p/1"]
    said = scrapy("explain", *urls, "--json", state=None, seeds=site.url(), **RULES)
    assert verdicts(said) == [
        (True, True, False),
        (True, True, False),
        (True, False, True),
        (True, False, False),
        (False, False, False),
    ]
    assert said.objects[3]["reasons"]["process"] == "matches no process pattern (/p/)"
    assert site.connections == 0


def test_without_seeds_scope_does_not_bind_and_lists_add_up(scrapy):
    urls = ["a.test/p/1", "b.test/p/old"]
    rule = ["-a", "process_patterns=!old"]
    said = scrapy("explain", *urls, *rule, "--json", state=None, process_patterns="/p/")
    assert verdicts(said) == [(True, True, True), (True, True, False)]


def test_a_seed_file_opens_the_scope(scrapy, tmp_path):
    (tmp_path / "seeds.txt").write_text("a.test/start\nb.test\n")
    urls = ["a.test/start", "b.test/x", "c.test"]
    said = scrapy("explain", *urls, "--json", state=None, seeds_file="seeds.txt", **RULES)
    assert verdicts(said) == [(True, True, False), (True, False, False), (False, False, False)]


def test_the_starts_that_a_pattern_implies_are_crawled(scrapy):
    urls = ["a.test/", "a.test/blog", "a.test/shop"]
    arguments = {"pattern": "https://a.test/blog/*", "crawl_patterns": "/page/"}
    said = scrapy("explain", *urls, "--json", state=None, **arguments)
    assert [each["crawl"] for each in said.objects] == [True, True, False]


def test_a_plain_http_link_is_judged_as_the_crawl_would_fetch_it(scrapy):
    said = scrapy(
        "explain", "http://a.test/p/1", "--json", state=None, pattern="https://a.test/p/*"
    )
    assert verdicts(said) == [(True, True, True)]
    assert "over HTTPS" in said.objects[0]["reasons"]["in_scope"]


def test_verdicts_are_shown_as_plain_text(scrapy):
    said = scrapy("explain", "a.test/x", state=None, process_patterns="[bold]*\x1b[2J")
    assert r"no   matches no process pattern ([bold]*\x1b[2J)" in said.out
    assert said.err.startswith("warning: ")
    assert "\x1b" not in said.out + said.err


def test_fetch_adds_robots_txt_directives_and_the_item(crawl, serve):
    site = serve(ROUTES)
    urls = [site.url("/p/1"), site.url("/p/hidden"), site.url("/p/1")]
    run = crawl.command("explain", *urls, "--fetch", "--json", delay=0, extract="page", **RULES)
    shown, hidden, again = Said(run.stdout, run.stderr).objects
    assert (shown["process"], shown["status"], shown["item"]["title"]) == (True, 200, "=1+1")
    assert 10 in shown["directives"].values()
    assert again == shown
    assert hidden["robots"] == {
        "allowed": False,
        "reason": "robots.txt line 2: Disallow: /p/hidden",
    }
    assert site.paths() == ["/robots.txt", "/p/1"]
    assert not crawl.state.exists()


def test_fetch_leaves_alone_a_host_that_asked_a_crawl_for_a_rest(crawl, serve):
    site = serve({"/": status(503, {"Retry-After": "3600"})})
    crawl(seeds=site.url("/"), code=3)
    run = crawl.command("explain", site.url("/"), "--fetch", "--json", state=crawl.state)
    (answer,) = Said(run.stdout, run.stderr).objects
    assert answer["outcome"] == "HOST_STOPPED"
    assert "Retry-After" in answer["reason"]
    assert site.paths() == ["/robots.txt", "/"]


def test_a_row_comes_with_its_path_from_the_seed(scrapy, run, url):
    (answer,) = scrapy("explain", url("/p/2"), "--json").objects
    assert answer.pop("path") == [url("/"), url("/c/1"), url("/p/old"), url("/p/2")]
    assert answer == run.ledger[url("/p/2")] | {"job": "shop"}
    out = scrapy("explain", url("/p/hidden").removeprefix("http://")).out
    assert "ROBOTS_BLOCKED  robots.txt line 2: Disallow: /p/hidden" in out
    assert url("/c/1") in out


def test_a_url_that_was_not_met_gets_the_jobs_verdicts_and_near_spellings(scrapy, url):
    (answer,) = scrapy("explain", url("/p/1/"), "--json").objects
    assert (answer["outcome"], answer["similar"]) == (None, [url("/p/1")])
    assert (answer["rules"]["crawl"], answer["rules"]["process"]) == (False, True)
    assert "outside the seeds' sites" in scrapy("explain", "far.test/p/1").out


def test_the_summary_is_of_the_latest_job_or_the_named_one(scrapy, run):
    out = scrapy("report").out
    assert out.startswith("Round 1 of shop finished: 2 items from ")
    assert "ROBOTS_BLOCKED  1  forbidden by robots.txt" in out
    assert scrapy("report", "--json").objects[0]["outcomes"] == Counter(run.outcomes.values())
    assert scrapy("report", "--json", job_name="older").objects[0]["job"] == "older"


def test_the_ledger_is_the_same_in_every_format(scrapy, run, tmp_path):
    rows = scrapy("report", "-O", "-:jsonl", "-O", "new/ledger.csv").objects
    assert rows == list(run.ledger.values())
    with (tmp_path / "new/ledger.csv").open(newline="") as file:
        table = list(csv.DictReader(file))
    assert list(table[0]) == list(rows[0])
    assert [(row["url"], row["reason"], row["crawled"]) for row in table] == [
        (row["url"], row["reason"], json.dumps(row["crawled"])) for row in rows
    ]


def test_export_gives_the_items_of_the_crawl_in_any_format(scrapy, run, tmp_path):
    items = sorted(run.items, key=lambda item: item["url"])
    names = ["a.json", "a.xml", "a.pickle", "-:jsonlines"]
    said = scrapy("export", *(word for name in names for word in ("-O", name)))
    assert said.objects == items == json.loads((tmp_path / "a.json").read_text())
    assert [url.text for url in ElementTree.parse("a.xml").findall("item/url")] == run.urls
    assert pickle.loads((tmp_path / "a.pickle").read_bytes()) == items[0]
    assert "Wrote 2 items of shop to a.json" in said.err


def test_export_to_csv_has_the_jobs_columns_and_appends(scrapy, url, tmp_path):
    for option in ("-O", "-O", "-o"):
        scrapy("export", option, "a.csv", job_name="older")
    rows = list(csv.reader(io.StringIO((tmp_path / "a.csv").read_text())))
    assert rows == [["url", "parent_url", "hop"], [url("/"), "", "0"], [url("/"), "", "0"]]
    assert scrapy("export", "-O", "-:csv", "-s", "FEED_EXPORT_FIELDS=title").out.split() == [
        "title",
        "'=1+1",
        "/p/2",
    ]


def test_jobs_are_listed_and_deleted(scrapy, crawled, run, tmp_path):
    state = shutil.copytree(crawled[1], tmp_path / "copy")
    shop, older = scrapy("jobs", "--json", state=state).objects
    assert (shop["name"], shop["state"], shop["items"]) == ("shop", "finished", 2)
    assert shop["size"] > older["size"] > 0
    assert scrapy("jobs", state=state).out.splitlines()[1].split()[:3] == ["shop", "finished", "1"]

    scrapy("jobs", "--delete", "older", "--delete", "shpo", state=state, code=1)
    scrapy("jobs", "--delete", "older", state=state)
    assert len(scrapy("export", "-O", "-:jl", state=state).objects) == 2
    scrapy("jobs", "--delete", "shop", state=state)
    assert "holds no job" in scrapy("jobs", state=state).out
    assert not [path for path in state.iterdir() if b"127.0.0.1:" in path.read_bytes()]


def test_looking_makes_no_state(scrapy, tmp_path):
    assert "No job has run" in scrapy("jobs", state="none").out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["explain"], 2, "name a URL"),
        (["explain", "ftp://ann:s3cret@a.test/"], 2, "not an http or https URL"),
        (["explain", "a.test", "--jsno"], 2, "unexpected '--jsno'"),
        (["explain", "a.test", "-a", "proces_regex=x"], 2, "did you mean process_regex"),
        (["explain", "a.test", "-a", "process_regex=("], 2, "not a valid regular expression"),
        (["report", "-a", "shop"], 2, "NAME=VALUE"),
        (["report", "a.csv"], 2, "name a file with -O"),
        (["report", "-O", "a.pdf"], 2, "csv, html, jsonl"),
        (["report", "-O", "old.csv/a.csv"], 1, "cannot write old.csv/a.csv"),
        (["report", "-O", "old.csv", "-a", "job_name=o'ther"], 1, "no job named"),
        (["export"], 2, "-O items.jsonl"),
        (["export", "-O", "old.csv", "-a", "seeds=other.test"], 1, "no job named 'other.test-"),
        (["export", "-O", "old.csv", "-s", "FEED_EXPORT_ENCODING=klingon"], 2, "klingon"),
        (["jobs", "--delete", ""], 2, "a job's name"),
    ],
)
def test_a_mistake_gets_one_line_and_touches_no_file(scrapy, tmp_path, words, code, message):
    (tmp_path / "old.csv").write_text("old")
    said = scrapy(*words, code=code)
    assert message in said.err
    assert (said.out, said.err.count("\n")) == ("", 1)
    assert "s3cret" not in said.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.fixture(params=["folder", "postgresql"])
def state(request, crawl):
    return crawl.state if request.param == "folder" else request.getfixturevalue("postgresql")


def test_every_command_works_while_the_crawl_runs(scrapy, crawl, serve, state, tmp_path):
    looked = threading.Event()
    site = serve(fan(3) | {"/p/2": lambda request: looked.wait(60) and page()})
    arguments = {"seeds": site.url(), "extract": "page", "order": "breadth", "state": state}
    crawling = crawl.start(**arguments).until(lambda: site.requests("/p/2"))
    wait_until(lambda: scrapy("jobs", "--json", state=state).objects[0]["items"] == 3)

    (job,) = scrapy("jobs", "--json", state=state).objects
    assert (job["state"], job["queued"]) == ("running", 1)
    assert "is running: 3 items" in scrapy("report", state=state).out
    assert "same command" not in scrapy("report", "-O", "-:html", state=state).out
    assert "PENDING" in scrapy("explain", site.url("/p/2"), state=state).out
    assert len(scrapy("export", "-O", "-:jl", **arguments).objects) == 3
    assert "is running" in scrapy("jobs", "--delete", job["name"], state=state, code=1).err

    looked.set()
    assert len(crawling.wait().items) == 4
    scrapy("jobs", "--delete", job["name"], state=state)
    assert scrapy("jobs", "--json", state=state).objects == []


def test_an_argument_that_a_command_would_ignore_is_refused(serve, crawl):
    site = serve({"/": page()})
    job = {"seeds": site.url(), "extract": "page", "delay": 0}
    crawl(**job)
    site.forget()
    assert crawl.command("export", "-O", "-:jsonl", **job).stdout
    for words, name, value in [
        (["export", "-O", "-:jsonl"], "rules", {"price": ".price::text"}),
        (["report"], "max_crawl", 5),
        (["explain", site.url()], "extract", "product"),
        (["survey", site.url()], "folder", crawl.folder / "copy"),
    ]:
        run = crawl.command(*words, **{name: value}, code=2)
        assert run.stderr.startswith(f"error: {name}: ")
        assert run.stdout == ""
    assert site.log == []

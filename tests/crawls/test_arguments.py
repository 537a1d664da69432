"""Arguments as the command line takes them, and what a run says and returns."""

import json

import pytest

from tests.harness import fan, page
from tests.harness.ports import refusing


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"max_crwal": 5}, ["max_crwal", "max_crawl"]),
        ({"process_regex": "/product/("}, ["process_regex"]),
        ({"max_hops": "two"}, ["max_hops", "two"]),
        ({"seeds_file": "no-such-list.csv"}, ["seeds_file", "no-such-list.csv"]),
        ({"seeds": None}, ["seeds", "pattern"]),
        ({"crawler": "x"}, ["crawler"]),
        ({"seeds": None, "pattern": "https://a.test:99999/*"}, ["pattern"]),
        ({"settings": {"DOWNLOAD_DELAY": "2s"}, "delay": None}, ["DOWNLOAD_DELAY", "2s"]),
        ({"settings": {"CRAWLPOLICY_ON_503": "retry"}}, ["CRAWLPOLICY_ON_503", "stop, wait"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_wrong_argument_stops_the_run_with_one_line(serve, crawl, tmp_path, arguments, words):
    site, log = serve(fan(1)), tmp_path / "crawl.log"
    crawl.feed.write_text('{"url": "from yesterday"}\n')
    settings = {"LOG_FILE": log} | arguments.get("settings", {})
    run = crawl(**{"seeds": site.url()} | arguments | {"settings": settings}, code=2)

    [message] = run.stderr.splitlines()
    for word in words:
        assert word in message
        assert word in log.read_text()
    assert "Traceback" not in log.read_text()
    assert run.urls == ["from yesterday"]
    assert site.connections == 0


def test_diffbot_parameters_work_as_a_job_and_other_arguments_win(serve, crawl, tmp_path):
    site = serve({"/": page("/c/1", "/about"), "/c/1": page("/p/1", "/q/1", "/r/1"), "*": page()})
    job = {
        "token": "t0ps3cret",
        "name": "nightly",
        "seeds": site.url(),
        "urlCrawlPattern": "/c/",
        "urlProcessPattern": "/p/||/q/",
        "maxToCrawl": -1,
        "maxToProcess": 1,
        "crawlDelay": 0,
    }
    (tmp_path / "job.json").write_text(json.dumps(job))
    run = crawl(job=tmp_path / "job.json", max_process=5, delay=None, _job="1f", _version="2")

    assert run.paths == ["/p/1", "/q/1"]
    assert any("WARNING" in line and "token" in line for line in run.stderr.splitlines())
    assert "t0ps3cret" not in run.output
    assert "nightly" in run.output


def test_seeds_add_up_from_every_source(serve, crawl, tmp_path):
    site = serve({"*": page()})
    rows = ["Name;Address", f"first; {site.url('/1')}", "", "bad;http://", f"x;{site.url('/2')}"]
    (tmp_path / "seeds.csv").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    run = crawl(
        seeds=[site.url("/3"), site.url("/4")],
        seeds_file=tmp_path / "seeds.csv",
        options=["-a", f"seeds={site.url('/5')} {site.url('/1')}"],
    )

    assert site.pages() == run.paths == ["/1", "/2", "/3", "/4", "/5"]
    assert sorted(run.outcomes.values()) == ["INVALID_URL"] + ["OK"] * 5
    assert {(row["source"], row["hop"]) for row in run.ledger.values()} == {("seed", 0)}


def test_a_crawl_without_items_says_why(serve, crawl):
    site = serve(fan(12))
    run = crawl(seeds=site.url(), crawl_patterns="/c/", process_patterns="/product/*")

    assert run.items == []
    warnings = [line for line in run.stderr.splitlines() if "WARNING" in line]
    assert any("/product/*" in line for line in warnings)
    assert any("12" in line and "/p/" in line for line in run.output.splitlines())


def test_the_run_fails_when_no_seed_can_be_fetched(serve, crawl):
    empty = serve()
    with refusing() as host:
        closed = f"http://{host}/"
        run = crawl(seeds=[empty.url(), closed], settings={"RETRY_TIMES": 0}, code=1)

    assert run.outcomes == {empty.url(): "HTTP_ERROR", closed: "INVALID_URL"}
    assert "Traceback" not in run.stderr

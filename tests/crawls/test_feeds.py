"""A feed is checked before the first request, and only what it has taken counts as delivered."""

import csv
import gzip
import json
import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec

import pytest

from tests.harness import fan, page, wait_until
from tests.harness.runner import SCRIPTS, path_of
from tests.harness.s3 import Bucket

GZIP = {"postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}
PATHS = sorted(fan(20))


@pytest.fixture
def s3():
    with Bucket("feeds") as bucket:
        yield bucket


def paths_in(lines):
    return sorted(path_of(json.loads(line)["url"]) for line in lines.splitlines())


def errors_of(run):
    assert "Traceback" not in run.stderr
    assert "Exception ignored" not in run.stderr
    return [line for line in run.stderr.splitlines() if "error:" in line.lower()]


def in_shell(crawl, script, **job):
    """In the script, "$@" is a crawl that adds its items to standard output."""
    words = ["-c", script, "bash", SCRIPTS / "scrapy", "crawl", "site", "-o", "-:jsonl"]
    return crawl.command(*words, program="bash", delay=0, extract="page", **job)


def test_an_unusable_feed_is_refused_before_any_request_or_write(serve, crawl, tmp_path):
    site, kept = serve(fan(1)), tmp_path / "kept.jsonl"
    kept.write_text("{}\n")
    files = {"old.json": "[]", "old.xml": "<items/>", "other.csv": "a,b\n1,2\n", "cut.gz": "\x1f"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    feeds = [
        ("nosuch://host/x.jsonl", {}, "nosuch"),
        (tmp_path / "%(nmae)s.jsonl", {}, "%(nmae)s"),
        (kept / "below.jsonl", {}, "Not a directory"),
        (tmp_path / "x", {"format": "xls"}, "xls"),
        (tmp_path / "x.csv", {"item_export_kwargs": {"delimiter": ";;"}}, "delimiter"),
        (tmp_path / "x.gz", {"format": "jsonl", "gzip_compresslevel": 99, **GZIP}, "option"),
        (kept.as_uri(), {}, "twice"),
        (tmp_path / "old.json", {}, "-O"),
        (tmp_path / "old.xml", {}, "-O"),
        (tmp_path / "other.csv", {}, "header"),
        (tmp_path / "cut.gz", {"format": "jsonl", **GZIP}, "overwrite"),
    ]
    if not find_spec("google"):
        feeds.append(("gs://key:secret@bucket/x.jsonl", {}, "google"))
    for uri, options, word in feeds:
        settings = {"FEEDS": {str(uri): options}}
        run = crawl(seeds=site.url(), feed=None, options=["-O", kept], settings=settings, code=2)
        [line] = errors_of(run)
        assert word in line
        assert "secret" not in line

    [line] = errors_of(crawl(seeds=site.url(), options=["-O", "x.xls"], code=2))
    assert "xls" in line
    [line] = errors_of(crawl(seeds=site.url(), changes=crawl.feed, code=2))
    assert "as changes and as a feed" in line
    assert site.log == []
    assert kept.read_text() == "{}\n"
    assert {name: (tmp_path / name).read_text() for name in files} == files
    assert not crawl.state.exists()


def test_a_server_that_refuses_the_feed_costs_no_item_and_shows_no_password(serve, crawl):
    site, closed = serve(fan(20)), serve()
    closed.close()
    job = {"seeds": site.url(), "extract": "page"}
    run = crawl(**job, feed=None, options=["-o", f"ftp://me:secret@{closed.host}/a.jsonl"], code=3)
    assert "refused" in errors_of(run)[0]
    assert "secret" not in run.output

    assert crawl(**job, feed="-o").paths == site.pages() == PATHS


def test_a_remote_feed_holds_every_item_after_a_resume(serve, crawl, s3):
    site = serve(fan(20) | {"/p/10": [503, page()]})
    job = {"seeds": site.url(), "extract": "page", "feed": "-o", "env": s3.environment}
    job["options"] = ["-o", "s3://feeds/all.jsonl", "-o", "s3://feeds/runs/%(time)s.jsonl"]
    job["settings"] = {"AWS_ENDPOINT_URL": s3.url}
    crawl(**job, code=3)
    assert 0 < len(paths_in(s3.read("all"))) < len(PATHS)
    time.sleep(1)  # The next run needs another %(time)s.

    assert crawl(**job).paths == PATHS
    assert paths_in(s3.read("all")) == paths_in(s3.read("runs/")) == PATHS


def test_a_feed_can_be_named_after_its_job(serve, crawl, tmp_path):
    options = ["-O", tmp_path / "%(job_name)s.jsonl"]
    crawl(seeds=serve(fan(20)).url(), job_name="shop", feed=None, options=options, extract="page")
    assert paths_in((tmp_path / "shop.jsonl").read_text()) == PATHS


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ('touch GONE; "$@" > /dev/full', "No space"),
        ('set -o pipefail; "$@" | (head -n 2; exec <&-; touch GONE)', "Broken pipe"),
    ],
)
def test_what_standard_output_did_not_take_comes_on_resume(serve, crawl, tmp_path, script, cause):
    gone = tmp_path / "gone"
    site = serve(fan(20) | {"/p/19": lambda _: wait_until(gone.exists) and page()})
    script = script.replace("GONE", str(gone))
    [line] = errors_of(in_shell(crawl, script, seeds=site.url(), code=3))
    assert cause in line

    run = crawl(seeds=site.url(), extract="page", feed=None, options=["-o", "-:jsonl"])
    assert paths_in(run.stdout) == site.pages() == PATHS


def test_when_one_file_is_full_no_feed_loses_or_repeats_an_item(serve, crawl, tmp_path):
    limit, table = 5_000_000, tmp_path / "items.csv"
    padding = b" " * (limit - 8000)
    crawl.feed.write_bytes(padding + b'{"url": "http://old.example/old"}')
    job = {"seeds": serve(fan(20)).url(), "extract": "page", "concurrency": 4}
    job |= {"feed": None, "options": ["-o", table, "-o", crawl.feed]}
    first = crawl(**job, max_file_size=limit, code=3)
    assert len(errors_of(first)) == 1
    assert 1 < len(first.paths) < len(PATHS)

    assert crawl(**job).paths == sorted([*PATHS, "/old"])
    with table.open(newline="") as file:
        assert sorted(path_of(row["url"]) for row in csv.DictReader(file)) == PATHS


def test_a_whole_gzip_feed_is_added_to_and_a_gzip_table_has_a_header(serve, crawl, tmp_path):
    lines, table = tmp_path / "items.gz", tmp_path / "table.gz"
    feeds = {str(lines): {"format": "jsonl"}, str(table): {"format": "csv", "overwrite": True}}
    job = {"seeds": serve(fan(20)).url(), "extract": "page", "feed": None}
    job["settings"] = {"FEEDS": {uri: options | GZIP for uri, options in feeds.items()}}
    crawl(**job, max_process=5)
    crawl(**job)

    assert paths_in(gzip.decompress(lines.read_bytes())) == PATHS
    with gzip.open(table, "rt", newline="") as file:
        assert sorted(path_of(row["url"]) for row in csv.DictReader(file)) == PATHS


def test_half_a_character_on_a_page_stops_no_feed(serve, crawl, tmp_path):
    data = r'{"@type": "Product", "name": "Mug \ud83d", "offers": {"price": "3"}}'
    site = serve({"/": page(head=f'<script type="application/ld+json">{data}</script>')})
    options = [word for kind in ("json", "csv", "xml") for word in ("-O", tmp_path / f"a.{kind}")]
    run = crawl(seeds=site.url(), extract="product", options=options)

    assert run.items[0]["name"].startswith("Mug")
    assert len(json.loads((tmp_path / "a.json").read_bytes())) == 1


def test_export_keeps_files_valid_and_a_terminal_safe(serve, crawl, tmp_path):
    site = serve({"/": page(body="<b>\x1b]0;mine\x07\x1b[2J</b>")})
    crawl(seeds=site.url(), extract="page", include="html")
    crawl.command("export", "-o", tmp_path / "a.json")
    [line] = errors_of(crawl.command("export", "-o", tmp_path / "a.json", code=2))
    assert "-O" in line
    assert len(json.loads((tmp_path / "a.json").read_bytes())) == 1
    assert "\x1b[2J" in crawl.command("export", "-O", "-:csv").stdout

    screen, terminal = pty.openpty()
    words = [SCRIPTS / "scrapy", "export", "-O", "-:csv", "-a", f"state={crawl.state}"]
    shown = b""
    with subprocess.Popen(words, stdout=terminal, env=crawl.environment()), suppress(OSError):
        os.close(terminal)
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    assert rb"\u001b[2J" in shown
    assert b"\x1b" not in shown
    assert b"\x07" not in shown


@pytest.mark.parametrize(("command", "code"), [("crawl", 3), ("jobs", 130)])
def test_ctrl_c_during_the_imports_is_one_line(crawl, command, code):
    script = f"""
import signal, sys
from crawlpolicy.commands import main

def interrupt(event, details):
    if event == "import" and details[0] == "scrapy.crawler":
        signal.raise_signal({signal.SIGINT.value})

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
sys.addaudithook(interrupt)
main()
"""
    run = crawl.command("-c", script, command, program=sys.executable, code=code)
    assert run.stderr == "error: interrupted\n"

"""A job's state is guarded against the wrong job, a second run, and damage."""

import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from tests.harness import chain, fan, page


def test_a_named_job_is_refused_other_rules_unless_it_restarts(serve, crawl):
    site = serve(chain("/", "/old/1", "/new/1", "/last") | {"/last": [503, page()]})
    job = {"seeds": site.url(), "job_name": "shop"}
    crawl(**job, process_patterns="/old/", code=3)
    site.forget()

    refused = crawl(**job, process_patterns="/new/", code=2)
    for word in "process_patterns", "/old/", "/new/", "restart":
        assert word in refused.stderr
    assert "Traceback" not in refused.stderr
    assert refused.paths == ["/old/1"]
    assert site.log == []

    assert crawl(**job, process_patterns="/new/", restart=True).paths == ["/new/1"]
    assert site.pages() == ["/", "/last", "/new/1", "/old/1"]


def test_a_running_job_is_not_run_twice_but_another_job_may_run(serve, crawl):
    release = threading.Event()
    site = serve(fan(2) | {"/p/1": lambda request: release.wait() and page()})
    process = crawl.start(seeds=site.url()).until(lambda: "/p/1" in site.pages())

    second = crawl(seeds=site.url(), code=None)
    assert second.code in (1, 2)
    assert "running" in second.stderr
    assert "Traceback" not in second.stderr

    other = crawl(seeds=serve(fan(3), address="127.0.0.2").url(), feed=None)
    assert list(other.outcomes.values()) == ["OK"] * 4

    release.set()
    run = process.wait()
    assert run.code == 0
    assert run.paths == site.pages() == ["/", "/p/0", "/p/1"]


def overwrite(file):
    file.write_bytes(b"not a database " * 1000)


def truncate(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def advance(file):
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 999")


def test_a_damaged_or_newer_state_is_named_and_left_as_it_is(serve, crawl, tmp_path):
    site = serve(fan(2))
    crawl(seeds=site.url())
    site.forget()

    for harm, word in (overwrite, "damaged"), (truncate, "damaged"), (advance, "newer"):
        state = shutil.copytree(crawl.state, tmp_path / harm.__name__)
        files = filter(Path.is_file, state.rglob("*"))
        [database] = [file for file in files if file.read_bytes().startswith(b"SQLite format 3")]
        harm(database)
        before = database.read_bytes()
        run = crawl(seeds=site.url(), state=state, code=None)

        assert run.code in (1, 2)
        assert str(state) in run.stderr
        assert word in run.stderr
        assert "Traceback" not in run.stderr
        assert database.read_bytes() == before
        assert len(run.items) == 3
    assert site.log == []


def test_a_page_whose_stored_item_is_damaged_is_fetched_again(serve, crawl):
    site = serve(fan(2, etag=True))
    crawl(seeds=site.url(), extract="page")
    with closing(sqlite3.connect(crawl.state / "crawlpolicy.sqlite3")) as database, database:
        database.execute("UPDATE pages SET item = x'00ff'")

    assert crawl(seeds=site.url(), extract="page").paths == sorted(site.routes)


@pytest.mark.parametrize("column", ["jobs.counts", "jobs.identity", "lanes.notes", "hosts.pace"])
def test_damaged_json_in_a_row_is_one_line(serve, crawl, column):
    site = serve(fan(2) | {"/p/1": 503})
    crawl(seeds=site.url(), extract="url", code=3)
    with closing(sqlite3.connect(crawl.state / "crawlpolicy.sqlite3")) as database, database:
        database.execute("UPDATE {} SET {} = '{{\"a'".format(*column.split(".")))
    run = crawl(seeds=site.url(), extract="url", code=None)

    assert run.code in (1, 2)
    assert "damaged" in run.stderr
    assert "Traceback" not in run.stderr

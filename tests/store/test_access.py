"""A state that cannot be written, or must not be converted yet, is left as it is."""

import json
import os
import shutil
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg
import pytest

from crawlpolicy.store.database import StoreInUse
from crawlpolicy.store.leases import ATTENDANCE
from crawlpolicy.store.location import connect
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.schema import FORMAT
from crawlpolicy.store.sqlite import FILE_NAME
from tests.harness import need
from tests.harness.runner import SCRIPTS
from tests.store.samples import load
from tests.store.workers import HOME


def run_as_an_earlier_release(state, stack):
    """Hold what a process that runs the sample's job holds."""
    if state.startswith("postgresql:"):
        worker = stack.enter_context(psycopg.connect(state, autocommit=True))
        worker.execute(
            "INSERT INTO crawlpolicy.workers (id, job, expires, batch, pages, items, exported) "
            "OVERRIDING SYSTEM VALUE VALUES (99, 1, 1e12, 0, 0, 0, 0)"
        )
        worker.execute(f"SELECT pg_advisory_lock_shared({ATTENDANCE}, 99)")
        stack.callback(worker.execute, "DELETE FROM crawlpolicy.workers")
    else:
        lock = stack.enter_context(closing(sqlite3.connect(Path(state, "job-1.lock"))))
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")


def test_a_state_is_not_converted_under_a_running_job(state):
    load(state, 1)
    with ExitStack() as stack:
        run_as_an_earlier_release(state, stack)
        if not state.startswith("postgresql:"):
            with closing(connect(state, create=False)) as copy:
                assert len(list(JobReader.open(copy).tables.catalog.entries())) == 4
                assert copy.is_running(1)
                with pytest.raises(StoreInUse):
                    copy.transaction().__enter__()
        with pytest.raises(StoreInUse, match="running the job shop"):
            connect(state, create=True)
    connect(state, create=True).close()


def read_only(folder):
    for path in (*folder.iterdir(), folder):
        path.chmod(0o555)
    # Root ignores permissions.
    drop = [need("setpriv"), "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    return ["env", *drop]


def full(folder):
    return ["bash", "-c", 'set -o pipefail; (ulimit -f 0; exec "$@") | cat', "bash"]


@pytest.mark.parametrize("disk", [read_only, full])
@pytest.mark.parametrize(("version", "was_killed"), [(1, False), (FORMAT, False), (1, True)])
def test_items_are_exported_from_a_disk_that_takes_nothing(
    crawl, tmp_path, disk, version, was_killed
):
    (source := tmp_path / "source").mkdir()
    with closing(sqlite3.connect(source / FILE_NAME)) as crawler:
        crawler.executescript("PRAGMA journal_mode = WAL; SELECT * FROM sqlite_master")
        load(str(source), 1)
        if version == FORMAT:
            connect(str(source), create=True).close()
        if not was_killed:
            crawler.close()
        shutil.copytree(source, crawl.state, ignore=shutil.ignore_patterns("*-shm"))
    (crawl.state / "job-1.lock").touch()
    before = (crawl.state / FILE_NAME).read_bytes()

    program, *words = *disk(crawl.state), SCRIPTS / "scrapy"
    run = crawl.command(*words, "export", "--all", "-O", "-:jsonl", program=program)
    urls = [json.loads(line)["url"] for line in run.stdout.splitlines()]
    assert urls == [f"{HOME}{path}" for path in ("", "1", "2", "3")]
    if was_killed:
        assert "limited" in crawl.command(*words, "jobs", "--json", program=program).stdout
    assert (crawl.state / FILE_NAME).read_bytes() == before

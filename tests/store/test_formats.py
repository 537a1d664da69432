"""A state of every format opens whole. The samples are never edited once they are released."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from crawlpolicy.store.location import connect
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.schema import FORMAT
from crawlpolicy.store.sqlite import FILE_NAME
from tests.harness import prose
from tests.harness.postgresql import query
from tests.store.samples import FOLDER, JOB
from tests.store.workers import HOME, HOST, fetched


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_its_ledger_items_queue_and_memory_are_all_there(state, join, version):
    if state.startswith("postgresql:"):
        query(state, (FOLDER / f"{version}-postgresql.sql").read_text())
    else:
        with closing(sqlite3.connect(Path(state, FILE_NAME))) as file:
            file.executescript((FOLDER / f"{version}-folder.sql").read_text())

    with closing(connect(state, create=False)) as database:
        reader = JobReader.open(database, "shop")
        assert {entry.url.removeprefix(HOME): entry.outcome for entry in reader.ledger()} == {
            "": "OK",
            "1": "LIMIT_REACHED",
            "2": "LIMIT_REACHED",
            "old": "LIMIT_REACHED",
            "private": "ROBOTS_BLOCKED",
            "locked": "ACCESS_DENIED",
            "https://else.example/": "OUT_OF_SCOPE",
        }
        [(_, item)] = reader.items()
        assert item["url"] == HOME
        assert prose(f"{HOST}/") in item["text"]

    worker = join(state, **JOB)
    assert (worker.start.resumed, worker.start.record.round) == (True, 2)
    remembered = set()
    while tasks := worker.take():
        remembered |= {task.url for task in tasks if task.conditions()}
        counts = worker.commit(*fetched(tasks[0])).counts
    assert remembered == {f"{HOME}1", f"{HOME}2"}
    assert (counts.unchanged, counts.changed, counts.new, counts.pending) == (1, 2, 1, 0)

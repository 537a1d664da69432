"""A state of every format opens whole. The samples are never edited once they are released."""

import signal
import subprocess
import sys
from contextlib import closing

import pytest

from crawlpolicy.ledger.messages import CachedPage
from crawlpolicy.store.location import connect
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.schema import FORMAT
from tests.harness import ROOT, prose
from tests.store.samples import JOB, load
from tests.store.workers import HOME, HOST, fetched


def written_by(state):
    """The release and rules that made the sample's items, as its pages name them."""
    with closing(connect(state, create=False)) as database:
        return CachedPage.of(JobReader.open(database).tables.pages([HOME])[HOME]).extractor


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_its_ledger_items_queue_and_memory_are_all_there(state, join, version):
    load(state, version)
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

    worker = join(state, **JOB, extractor=written_by(state), max_loss=1)
    assert (worker.start.resumed, worker.start.record.round) == (True, 2)
    remembered = set()
    while tasks := worker.take():
        remembered |= {task.url for task in tasks if task.conditions()}
        worker.commit(*fetched(tasks[0]))
    # The made-up items lack fields, and such changes are applied when the round ends.
    counts = worker.commit().counts
    assert remembered == {f"{HOME}1", f"{HOME}2"}
    assert (counts.unchanged, counts.changed, counts.new, counts.pending) == (1, 2, 1, 0)


KILLED_IN_MIGRATION = """
import os, signal, sys
from crawlpolicy.store import catalog, location
catalog.Catalog.put = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
location.connect(sys.argv[1], create=True)
"""


def test_a_kill_in_the_middle_of_a_migration_is_harmless(state):
    load(state, 1)
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_MIGRATION, state], cwd=ROOT)
    assert killed.returncode == -signal.SIGKILL

    with closing(connect(state, create=False)) as database:
        entries = JobReader.open(database, "shop").tables.catalog.entries()
        assert [entry.url.removeprefix(HOME) for entry in entries] == ["", "1", "2", "3"]

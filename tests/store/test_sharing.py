"""Several workers, and a database that comes and goes."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

import pytest

from crawlpolicy.cluster import assigner
from crawlpolicy.job import ArgumentError
from crawlpolicy.ledger.messages import Batch
from crawlpolicy.store.reader import JobReader
from tests.harness.postgresql import Relay, query
from tests.store.workers import HOME, HOST, fetched

LEAVES = [f"{HOME}{n}" for n in range(5)]
FREEZER = """
import os, signal, sys
from crawlpolicy.store.database import StoreUnavailable
from crawlpolicy.store.postgres import PostgreSQL

database = PostgreSQL(sys.argv[1], create=False)
try:
    with database.transaction(3):
        database.execute("UPDATE jobs SET name = 'changed'")
        if sys.argv[2]:
            database._session._connection.pgconn.send_query(sys.argv[2].encode())
        os.kill(os.getpid(), signal.SIGSTOP)
except StoreUnavailable:
    sys.exit(3)
"""


@pytest.fixture(autouse=True)
def review_in_every_batch(monkeypatch):
    monkeypatch.setattr(assigner, "_REVIEW_AT_LEAST_EVERY", 0)


def expire(state, worker):
    query(
        state,
        "UPDATE workers SET expires = 0 WHERE id = %s",
        [worker.writer.assigner.leases.worker],
    )


@pytest.mark.parametrize(
    ("hosts", "shares"), [(2, [0, 0, 1, 1]), (9, [2, 2, 2, 3]), (40, [10] * 4)]
)
def test_hosts_spread_evenly_and_then_stay(postgresql, join, hosts, shares):
    seeds = " ".join(f"https://{n}.example/" for n in range(hosts))
    workers = [join(postgresql, seeds=seeds)]
    workers[0].commit()
    workers += [join(postgresql, seeds=seeds) for _ in range(3)]
    for worker in workers * 3:
        worker.commit(released=worker.commit().assignment.recalled)

    assert sorted(len(worker.hosts) for worker in workers) == shares
    assert len(set().union(*(worker.hosts for worker in workers))) == hosts
    assert not any(worker.commit().assignment.recalled for worker in workers)


def test_a_worker_that_lost_its_lease_commits_nothing(postgresql, join):
    woken, other = join(postgresql), join(postgresql)
    [task] = woken.take()
    expire(postgresql, woken)
    assert [each.url for each in other.take()] == [HOME]

    result = woken.commit(*fetched(task, *LEAVES))
    assert (result.evicted, result.given, woken.hosts) == (True, [], set())
    assert query(postgresql, "SELECT url, outcome FROM urls") == [(HOME, "PENDING")]
    assert not woken.commit(needed=[HOST]).assignment.leases


def test_a_worker_of_an_earlier_round_leaves_the_next_alone(postgresql, join):
    woken = join(postgresql)
    [task] = woken.take()
    expire(postgresql, woken)
    other = join(postgresql, restart="true")

    result = woken.commit(*fetched(task, *LEAVES))
    assert (result.evicted, result.over, woken.leave()) == (True, True, False)
    assert other.finish() == [HOME]


def test_a_limit_counts_what_others_have_under_way(postgresql, join):
    job = {"seeds": f"{HOME} https://other.example/", "max_process": "1"}
    one, other = join(postgresql, **job), join(postgresql, **job)
    one.commit()
    other.commit()
    [task] = one.take(host=min(one.hosts))

    assert other.take(host=min(other.hosts)) == []
    assert not other.commit().over
    one.commit(*fetched(task))
    assert [one.leave(), other.leave()] == [False, True]


@pytest.mark.parametrize("restart", ["false", "true"])
def test_a_slow_starter_does_not_begin_another_round(postgresql, join, restart):
    launched = monotonic()
    quick = join(postgresql, restart=restart)
    assert (quick.finish(), quick.leave()) == ([HOME], True)

    slow = join(postgresql, launched=launched, restart=restart)
    assert (slow.finish(), slow.leave()) == ([], False)
    assert join(postgresql, restart=restart).start.record.round == 2


def test_other_rules_are_refused_while_workers_run(postgresql, join):
    join(postgresql)
    with pytest.raises(ArgumentError, match="stop its workers"):
        join(postgresql, process_patterns="/new/", restart="true")


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_commit_that_breaks_counts_once(postgresql, join, moment):
    with Relay(postgresql) as relay:
        worker = join(relay.url)
        [task] = worker.take()
        relay.break_commit = moment
        result = worker.commit(*fetched(task, *LEAVES))

        assert relay.break_commit is None
        assert [given.url for given in result.given] == [HOME]
        assert result.counts.outcomes == {"OK": 1, "PENDING": 5}
        assert query(postgresql, "SELECT sum(queued) FROM lanes") == [(5,)]
        assert worker.finish() == LEAVES
        assert worker.commit().over
        relay.break_commit = moment
        assert worker.writer.leave(Batch(closing=True), over=True, owing=False)


def test_a_crash_of_the_database_costs_nothing(postgresql, cluster, join):
    worker = join(postgresql)
    [task] = worker.take()
    cluster.stop()
    with ThreadPoolExecutor() as pool:
        pool.submit(lambda: time.sleep(0.3) or cluster.start())
        assert JobReader.open(worker.database).outcomes() == {"PENDING": 1}
    cluster.stop()
    cluster.start()

    assert not join(postgresql, restart="true").start.alone
    assert [given.url for given in worker.commit(*fetched(task)).given] == [HOME]


@pytest.mark.parametrize("last_words", ["", "SELECT repeat('x', 50000000)"], ids=["idle", "busy"])
def test_a_worker_frozen_with_the_jobs_lock_does_not_hold_up_others(postgresql, join, last_words):
    worker = join(postgresql, lease=3)
    worker.database.retry_seconds = 20
    frozen = subprocess.Popen([sys.executable, "-c", FREEZER, postgresql, last_words])
    try:
        assert os.WIFSTOPPED(os.waitpid(frozen.pid, os.WUNTRACED)[1])
        assert worker.finish() == [HOME]
        frozen.send_signal(signal.SIGCONT)
        assert frozen.wait() == 3
    finally:
        frozen.kill()
    assert query(postgresql, "SELECT name FROM jobs") == [("shop",)]

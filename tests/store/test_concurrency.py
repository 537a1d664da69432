"""Workers whose transactions overlap. One is stopped just before its commit, while another runs."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from time import monotonic

import pytest

from crawlpolicy.ledger.messages import RefillRequest, TaskDone
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.store.reader import JobReader
from tests.harness.postgresql import query
from tests.store.workers import Worker, fetched

HOSTS = ["a.example", "b.example"]
A, B = (f"https://{host}/" for host in HOSTS)


class Fleet(ExitStack):
    """Two workers in threads of their own, each with a host and a task for its page /1."""

    def __init__(self, state, **arguments):
        super().__init__()
        self.state = state
        self._threads = [self.enter_context(ThreadPoolExecutor(1)) for _ in HOSTS]
        arguments |= {"seeds": [A, B], "lease": 600}
        self._workers = []
        for thread in self._threads:
            self._workers.append(thread.submit(Worker, state, monotonic(), **arguments).result())
            self.callback(thread.submit, self._workers[-1].close)
        self.tasks = [self._begin(n, host) for n, host in enumerate(HOSTS)]

    def commit(self, n, *events, **batch):
        return self._threads[n].submit(self._workers[n].commit, *events, **batch)

    def overlap(self, first, second):
        """Return both results, and whether the second commit was done before the first."""
        database = self._workers[0].database
        execute, stopped, go_on = database.execute, threading.Event(), threading.Event()

        def stop_at_commit(sql, parameters=()):
            if sql == "COMMIT" and not stopped.is_set():
                stopped.set()
                go_on.wait()
            return execute(sql, parameters)

        database.execute = stop_at_commit
        slow = self.commit(0, *first)
        assert stopped.wait(60)
        quick = self.commit(1, *second)
        waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
        while not (wait([quick], 0.02).done or query(self.state, waiting)):
            pass
        overtook = quick.done()
        go_on.set()
        return slow.result(), quick.result(), overtook

    def ledger(self):
        def read():
            reader = JobReader.open(self._workers[0].database)
            rows = {entry.url: entry.outcome for entry in reader.ledger()}
            assert reader.outcomes() == Counter(rows.values())
            return rows

        return self._threads[0].submit(read).result()

    def _begin(self, n, host):
        refills = [RefillRequest(host, 1, 1)]
        self._workers[n].writer.assigner.review_at = float("inf")
        [home] = self.commit(n, refills=refills).result().tasks[host]
        events = fetched(home, f"{home.url}1", text=host)
        return self.commit(n, *events, refills=refills).result().tasks[host][0]


@pytest.fixture
def fleet(postgresql):
    with ExitStack() as stack:
        yield lambda **arguments: stack.enter_context(Fleet(postgresql, **arguments))


def urls(*results):
    return sorted(given.url for result in results for given in result.given)


def test_a_worker_does_not_wait_for_another_that_has_other_hosts(fleet):
    fleet = fleet(max_process=1000)
    a, b = fleet.tasks
    *results, overtook = fleet.overlap(fetched(a, f"{A}2"), fetched(b, f"{B}2"))

    assert overtook
    assert urls(*results) == [a.url, b.url]
    assert Counter(fleet.ledger().values()) == {"OK": 4, "PENDING": 2}


def test_links_to_each_others_hosts_are_all_queued_once(fleet):
    fleet = fleet()
    a, b = fleet.tasks
    links = [f"{A}x", f"{B}y", "https://else.example/"]
    [link_a, _], [link_b, _] = fetched(a, *links), fetched(b, *links, f"{A}z")
    fleet.overlap([link_a], [link_b])

    assert Counter(fleet.ledger().values()) == {"OK": 2, "PENDING": 5, "OUT_OF_SCOPE": 1}
    assert query(fleet.state, "SELECT queued FROM queues ORDER BY host") == [(3,), (2,)]


def test_identical_pages_give_one_item(fleet):
    def copy(task):
        _, done = fetched(task)
        return [done._replace(page=done.page._replace(digest="same"))]

    fleet = fleet()
    *results, _ = fleet.overlap(*map(copy, fleet.tasks))

    assert len(urls(*results)) == 1
    assert Counter(fleet.ledger().values())["DUPLICATE"] == 1


def test_items_on_sight_never_pass_a_limit(fleet):
    fleet = fleet(extract="url", max_process=24)
    pages = ([fetched(t, *(f"{t.url}/{n}" for n in range(15)))[0]] for t in fleet.tasks)
    *results, _ = fleet.overlap(*pages)

    assert len(urls(*results)) == 24 - 4


def test_an_item_is_not_left_waiting_for_a_canonical_that_failed_meanwhile(fleet):
    fleet = fleet()
    a, b = fleet.tasks
    held = fetched(a)[1]._replace(canonical=b.url)
    failed = TaskDone(b, Verdict(Outcome.HTTP_ERROR, "HTTP 404"), attempts=1, status=404)
    *results, _ = fleet.overlap([held], [failed])

    assert urls(*results) == [a.url]


def test_a_loop_is_seen_when_each_worker_adds_half_of_it(fleet):
    fleet = fleet()
    a, b = fleet.tasks
    fleet.overlap([TaskDone(a, location=b.url)], [TaskDone(b, location=a.url)])

    assert "HTTP_ERROR" in fleet.ledger().values()

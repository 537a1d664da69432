"""The ledger by itself, on both engines and on a clock that the test moves."""

import re

import pytest

from crawlpolicy.ledger.messages import HostStopped
from crawlpolicy.ledger.states import TRANSITIONS, UrlState, check_move, state_of
from crawlpolicy.policy.robots import Robots
from crawlpolicy.store.items import ItemKind, PageItem, spider_key
from crawlpolicy.store.packing import pack
from tests.clock import FakeClock
from tests.harness import ROOT
from tests.store.workers import HOME, HOST, fetched

A, B = f"{HOME}a", f"{HOME}b"


def states(worker, *urls):
    rows = {row.url: row for row in worker.writer.reader().tables.rows_of(urls)}
    return [state_of(rows[url]).value for url in urls]


def test_a_url_goes_through_its_states(state, join):
    worker = join(state)
    [home] = worker.take()
    assert states(worker, HOME) == ["queued"]
    robots = {HOME.rstrip("/"): lambda: Robots.parse(b"User-agent: *\nDisallow: /b", "bot")}
    found, done = fetched(home, A, B)
    assert worker.commit(found, done._replace(canonical=A), robots=robots).given == []
    assert states(worker, HOME, A, B) == ["waiting", "queued", "skipped"]

    assert [given.url for given in worker.commit(*fetched(*worker.take(), text="Other")).given] == [
        A,
        HOME,
    ]
    assert states(worker, HOME, A, B) == ["done", "done", "skipped"]
    [row] = worker.writer.reader().tables.rows_of([B])
    with pytest.raises(RuntimeError, match="from skipped to waiting"):
        check_move(row, UrlState.WAITING)


def test_the_manual_draws_the_same_moves():
    drawn = re.findall(r"(\w+) --> (\w+)", (ROOT / "docs/architecture.md").read_text())
    assert sorted(drawn) == sorted((old.value, new.value) for old, new in TRANSITIONS)


@pytest.mark.parametrize(("minutes", "round_"), [(59, 1), (61, 2)])
def test_a_round_with_only_a_stopped_host_left_is_given_up_in_time(state, join, minutes, round_):
    clock = FakeClock()
    first = join(state, clock=clock.now)
    first.commit()
    first.commit(HostStopped(HOST, "it is down", []))
    assert first.leave()
    clock.advance(60 * minutes)
    assert join(state, clock=clock.now).start.record.round == round_


def test_a_silent_workers_host_moves_only_when_its_lease_has_run_out(postgresql, join):
    clock = FakeClock()
    silent, other = (join(postgresql, clock=clock.now, lease=15) for _ in range(2))
    silent.commit()
    for _ in range(14):
        clock.advance(1)
        assert not other.commit().assignment.leases
    clock.advance(2)
    assert list(other.commit().assignment.leases) == [HOST]
    assert silent.commit().evicted


def test_a_page_whose_items_a_limit_cut_short_gives_each_of_them_once(state, join):
    worker = join(state, max_process=1)
    [task] = worker.take()
    found, done = fetched(task)
    items = [PageItem(spider_key(HOME, n), ItemKind.SPIDER, str(n), {"n": n}) for n in range(2)]
    done = done._replace(page=done.page._replace(item=pack(items)))
    assert len(worker.commit(found, done).given) == 1
    worker.leave()
    worker = join(state)
    result = worker.commit()

    assert ([given.position for given in result.given], result.counts.items) == ([1], 2)
    assert [fields for _, fields in worker.writer.reader().items()] == [{"n": 0}, {"n": 1}]

import random
from types import SimpleNamespace

import pytest

from crawlpolicy.frontier.pending_events import PendingEvents
from crawlpolicy.ledger.messages import Links, LinksFound


def read(host, links, number=0):
    return LinksFound(SimpleNamespace(host=host, url=f"{host}/{number}"), Links(["url"] * links))


def backlog_of(events):
    pending = PendingEvents()
    for event in events:
        pending.append(event)
    return pending


def test_a_few_huge_pages_hold_up_only_their_own_hosts():
    huge = [read(f"big{n}", 5000) for n in range(20)]
    small = read("small", 30)
    pending = backlog_of([*huge, read("big1", 1), small])

    assert not pending.is_overfull
    assert pending.take() == [huge[0], small]


def test_the_parts_of_one_page_pause_nothing():
    assert not backlog_of(read("big", 2000) for _ in range(100)).is_overfull


def test_many_pages_with_many_links_pause_downloads_until_they_are_stored():
    pending = backlog_of(read("shop", 400, n) for n in range(70))

    assert pending.is_overfull
    pending.take()
    assert not pending.is_overfull


@pytest.mark.parametrize("seed", range(20))
def test_batches_are_bounded_and_keep_each_hosts_order(seed):
    chance = random.Random(seed)
    events = [read(chance.randrange(9), chance.choice([0, 9, 200, 900]), n) for n in range(300)]
    pending, taken = backlog_of(events), []
    while pending:
        batch = pending.take()
        assert batch
        assert sum(len(event.links.followed) for event in batch) < 6000
        taken += batch

    def by_host(events):
        return sorted(events, key=lambda event: event.task.host)

    assert by_host(taken) == by_host(events)

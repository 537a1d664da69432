import random

import pytest

from crawlpolicy.frontier.buffers import HostBuffers
from crawlpolicy.ledger.messages import CrawlTask
from tests.clock import FakeClock, network_on


class Bench:
    def __init__(self, **settings):
        self.clock, self.dropped, self.wakes = FakeClock(), [], []
        self.hosts = network_on(self.clock, **settings).hosts
        self.buffers = HostBuffers(
            self.clock,
            on_ready=lambda: self.wakes.append(self.clock.now()),
            on_needs_refill=lambda seconds: None,
            on_dropped=lambda state: self.dropped.append(state.url),
        )

    def give(self, name, *numbers, queued=100):
        self.hosts[name].answered = (f"https://{name}",)
        self.buffers.open(self.hosts[name])
        tasks = (CrawlTask(f"https://{name}/{number}", name) for number in numbers)
        self.buffers.fill(name, tasks)
        self.buffers.set_queued(name, queued)

    def due(self):
        return list(iter(self.buffers.pop_due, None))

    def answer(self, state):
        self.hosts[state.host].pace.ended(self.clock.now())
        self.buffers.take_back(state)
        self.buffers.remove(state.host, state.url, done=True)


def test_hosts_that_are_due_take_turns_up_to_their_capacity():
    bench = Bench(DOWNLOAD_DELAY=0, CONCURRENT_REQUESTS_PER_DOMAIN=2)
    bench.give("a.test", 1, 2, 3)
    bench.give("b.test", 1, 2, 3)
    assert [state.host for state in bench.due()] == ["a.test", "b.test"] * 2


def test_a_resting_host_wakes_the_engine_when_its_rest_is_over_and_holds_up_no_other():
    bench = Bench()
    bench.hosts["a.test"].rest(3, "Retry-After")
    bench.give("a.test", 1)
    bench.give("b.test", 1)
    assert [state.host for state in bench.due()] == ["b.test"]
    bench.clock.advance(2.9)
    assert bench.due() == []
    bench.clock.advance(0.2)
    assert (round(bench.wakes[-1], 2), len(bench.due())) == (1003, 1)


def test_a_paced_host_asks_for_one_url_shortly_before_it_is_due():
    bench = Bench()
    bench.give("a.test", 1)
    bench.answer(*bench.due())
    bench.clock.advance(1.8)
    assert bench.buffers.refills() == []
    bench.clock.advance(0.1)
    assert [(each.host, each.most) for each in bench.buffers.refills()] == [("a.test", 1)]


def test_a_host_that_slows_down_gives_back_all_but_its_retry():
    bench = Bench(DOWNLOAD_DELAY=0)
    bench.give("a.test", 1, 2, 3)
    [state] = bench.due()
    bench.hosts["a.test"].pace.slow_down(bench.clock.now(), bench.clock.now())
    state.retry = "its request"
    bench.buffers.take_back(state, retry=True)
    assert (bench.dropped, bench.due()) == (["https://a.test/2", "https://a.test/3"], [state])


@pytest.mark.parametrize("is_handed_over", [False, True])
def test_a_retry_reserves_nothing_during_a_long_rest(is_handed_over):
    bench = Bench(DOWNLOAD_DELAY=0)
    bench.give("a.test", 1, 2)
    [state] = bench.due()
    bench.hosts["a.test"].rest(60, "Retry-After")
    state.retry = "its request"
    bench.buffers.take_back(state, retry=True)
    if is_handed_over:
        bench.buffers.close("a.test")
    assert (bench.dropped, state.is_reserved) == (["https://a.test/2"], False)
    assert bench.buffers.refills() == []

    bench.clock.advance(61)
    [refill] = bench.buffers.refills()
    assert (bench.due(), refill.unreserved) == ([], [state.task])
    assert state.task not in refill.busy
    assert bench.buffers.fill("a.test", refill.unreserved) == []
    bench.buffers.review("a.test")
    assert bench.due() == [state]


def test_a_stopped_host_gives_back_everything():
    bench = Bench(DOWNLOAD_DELAY=0)
    bench.give("a.test", 1, 2)
    bench.hosts["a.test"].stop("it is down")
    bench.buffers.review("a.test")
    assert (bench.due(), len(bench.dropped), bench.buffers.refills()) == ([], 2, [])


@pytest.mark.parametrize("seed", range(10))
def test_no_task_is_handed_out_early_or_left_waiting(seed):
    chance, bench, sent = random.Random(seed), Bench(), []
    for name in "abc":
        bench.give(name, 0, queued=5)
    for step in range(1, 600):
        for refill in bench.buffers.refills():
            task = CrawlTask(f"https://{refill.host}/{step}", refill.host)
            bench.buffers.fill(refill.host, [task])
            bench.buffers.review(refill.host)
        for state in bench.due():
            assert bench.hosts[state.host].pace.ready_at <= bench.clock.now()
            sent.append(state.host)
            if chance.random() < 0.3:
                bench.hosts[state.host].rest(chance.uniform(0, 5), "back-off")
            bench.answer(state)
        bench.clock.advance(chance.uniform(0.05, 0.2))
    assert all(sent.count(name) >= 5 for name in "abc")

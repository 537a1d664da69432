import pytest

from crawlpolicy.cluster.leases import HostLeases
from crawlpolicy.cluster.messages import HostReport, Lease
from crawlpolicy.network.deadline import LeaseDeadline
from tests.clock import FakeClock, network_on

HOST = "a.test"
FRESH = Lease(HostReport({}, {}, {}), age=0, idle=None)


class Work:
    def __init__(self):
        self.queue, self.tasks, self.is_open = True, False, False

    def has_queue(self, name):
        return self.queue

    def has_tasks(self, name, *, unsent=False):
        return self.tasks and not unsent

    def open(self, host):
        self.is_open = True

    def close(self, name):
        self.is_open = False


@pytest.fixture
def clock():
    return FakeClock()


def worker(clock, seconds=15):
    network, work = network_on(clock), Work()
    network.hosts.are_leased = True
    return HostLeases(network, work, seconds), network.hosts, work


def test_a_recalled_host_has_its_turn_and_is_handed_over_once_it_is_quiet(clock):
    leases, _, work = worker(clock)
    host = leases.adopt(HOST, FRESH)
    host.requests, work.tasks = 1, True
    leases.recall(HOST)
    assert work.is_open
    clock.advance(2)
    leases.recall(HOST)
    assert (work.is_open, leases.handover().released) == (False, [])
    work.tasks = False
    assert (leases.handover().released, host.held) == ([HOST], False)


def test_a_page_that_is_stuck_does_not_keep_a_recalled_host_for_ever(clock):
    leases, _, work = worker(clock)
    leases.adopt(HOST, FRESH).requests, work.tasks = 1, True
    clock.advance(2)
    leases.recall(HOST)
    clock.advance(12.1)
    assert leases.handover().released == [HOST]


def test_a_host_with_no_queue_is_given_up(clock):
    leases, _, work = worker(clock)
    leases.adopt(HOST, FRESH)
    clock.advance(5)
    assert leases.handover().released == []
    work.queue = False
    clock.advance(1)
    assert leases.handover().released == [HOST]


def test_a_rest_goes_with_the_host_to_a_worker_on_another_clock(clock):
    leases, _, _ = worker(clock)
    leases.adopt(HOST, FRESH).rest(60, "Retry-After")
    clock.advance(10)
    report = leases.handover(everything=True).reports[HOST]

    other = FakeClock()
    other.advance(7777)
    host = worker(other)[0].adopt(HOST, Lease(report, age=5, idle=None))
    assert (host.pace.ready_at - other.now(), host.waiting_for) == (45, "Retry-After")


def test_requests_stop_before_a_lease_that_is_not_renewed_runs_out(clock):
    leases, hosts, _ = worker(clock)
    leases.renewed(asked_at=clock.now())
    deadline = LeaseDeadline(hosts)
    clock.advance(11)
    assert (hosts.leased_until < clock.now(), deadline.has_passed) == (True, False)
    clock.advance(3)
    assert deadline.has_passed
    leases.renewed(asked_at=clock.now())
    assert not deadline.has_passed

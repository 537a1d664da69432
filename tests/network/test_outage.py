import errno
import socket
from types import SimpleNamespace

import aiohttp
import pytest

from crawlpolicy.network.clock import Suspensions
from crawlpolicy.network.errors import translated
from crawlpolicy.network.outage import Fault, Outage
from tests.clock import FakeClock


@pytest.mark.parametrize(
    ("fault", "hosts", "have_answered", "suspected"),
    [
        (Fault.OWN, "a", False, True),
        (Fault.NO_NETWORK, "a", False, True),
        (Fault.NO_CONNECTION, "aaa", True, False),
        (Fault.NO_CONNECTION, "ab", True, True),
        (Fault.NO_CONNECTION, "abcdef", False, False),
        (Fault.NO_ANSWER, "ab", True, False),
        (Fault.NO_ANSWER, "abc", True, True),
        (Fault.BAD_ANSWER, "abcdef", True, False),
    ],
)
def test_what_is_evidence(fault, hosts, have_answered, suspected):
    outage = Outage(FakeClock())
    for host in hosts:
        outage.failed(host, fault, has_answered=have_answered)
    assert (outage.is_suspected, outage.is_confirmed) == (suspected, fault is Fault.OWN)
    outage.answered("z")
    assert not outage.is_suspected


def test_a_host_that_fails_while_another_answers_is_no_evidence_until_it_has_answered():
    outage = Outage(FakeClock())
    for answering, suspected in ("b", False), ("a", True):
        outage.failed("a", Fault.NO_NETWORK, has_answered=True)
        outage.answered(answering)
        outage.failed("a", Fault.NO_NETWORK, has_answered=True)
        assert outage.is_suspected is suspected


def test_time_asleep_is_no_part_of_an_outage():
    outage = Outage(clock := FakeClock())
    outage.failed("a", Fault.OWN, has_answered=True)
    clock.advance(30)
    assert outage.seconds == 30
    outage.failed("a", Fault.SUSPENDED, has_answered=True)
    assert outage.seconds == 0


def test_a_sleep_is_noticed_although_the_monotonic_clock_stood_still():
    suspensions = Suspensions(clock := FakeClock())
    suspensions.start()
    sent_at = clock.now()
    clock.advance(60)
    assert not suspensions.any_since(sent_at)
    clock.wall = lambda: clock.now() + 11
    assert suspensions.any_since(sent_at)
    assert not suspensions.any_since(clock.now())


@pytest.mark.parametrize(
    ("cause", "is_proxied", "fault"),
    [
        (OSError(errno.EMFILE, ""), False, Fault.OWN),
        (OSError(errno.ENETUNREACH, ""), False, Fault.NO_NETWORK),
        (OSError(errno.ECONNREFUSED, ""), False, Fault.NO_CONNECTION),
        (socket.gaierror(socket.EAI_AGAIN, ""), False, Fault.NO_NETWORK),
        (socket.gaierror(socket.EAI_NONAME, ""), False, Fault.NO_CONNECTION),
        (socket.gaierror(socket.EAI_NONAME, ""), True, Fault.OWN),
    ],
)
def test_whose_fault_a_failed_connection_is(cause, is_proxied, fault):
    is_lookup = isinstance(cause, socket.gaierror)
    kind = aiohttp.ClientConnectorDNSError if is_lookup else aiohttp.ClientConnectorError
    error = kind(SimpleNamespace(host="a.test", port=80), cause)
    guard = SimpleNamespace(refused=None)
    assert translated(error, "a.test", guard, is_proxied=is_proxied)[1] is fault

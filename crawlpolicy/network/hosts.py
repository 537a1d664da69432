"""One gate for each host name, which every request to it passes."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Mapping
from math import inf
from typing import Any
from weakref import WeakValueDictionary

from crawlpolicy.network.clock import Clock
from crawlpolicy.network.requests import Refused
from crawlpolicy.network.slots import Slots
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.pace import Pace
from crawlpolicy.policy.scope import registrable_domain

logger = logging.getLogger(__name__)

INTERRUPTED = Verdict(Outcome.PENDING, "the run ended before its turn")

_PENALTY_LIFETIME = 3600
_LATENCY_LIFETIME = 60


class Host:
    """One host's pace, and the requests that wait for their turn at it."""

    __slots__ = (
        "_domain", "_hosts", "_in_domain", "_timer", "_waiters", "active", "answered", "back_offs",
        "held", "hsts", "name", "pace", "requests", "stopped", "streak", "why",
    )  # fmt: skip

    def __init__(self, name: str, hosts: "Hosts") -> None:
        self.name = name
        self.pace = Pace(hosts.delay)
        self.active = 0
        self.requests = 0
        self.back_offs = 0
        #: Why it gets no more requests in this run.
        self.stopped: str | None = None
        #: What it is resting for.
        self.why = ""
        #: Whether this process may fetch from it. With a store, that needs a lease.
        self.held = not hosts.are_leased
        self.hsts = False
        #: The origins that have ever answered.
        self.answered: tuple[str, ...] = ()
        #: The URLs that have failed since the last success, with their attempts.
        self.streak: dict[str, int] = {}
        self._hosts = hosts
        self._domain: Slots | None = None
        #: How many of its requests under way have a slot of the domain.
        self._in_domain = 0
        self._waiters: deque[tuple[asyncio.Future[None], bool]] | None = None
        self._timer: asyncio.TimerHandle | None = None

    @property
    def capacity(self) -> int:
        """How many requests it takes at once: one, until its first answer has shown its wishes."""
        return 1 if self.pace.gap or not self.answered else self._hosts.concurrency

    @property
    def domain(self) -> Slots | None:
        """The slots that it shares with its domain's other hosts, if it has a gap."""
        if not self.pace.gap:
            return None
        self._domain = self._domain or self._hosts.domain_of(self.name)
        return self._domain

    @property
    def is_wanted(self) -> bool:
        return bool(self._waiters)

    @property
    def waiting_for(self) -> str:
        pace = self.pace
        if self.why and pace.rest_until >= pace.ready_at:
            return self.why
        gaps = {"delay": pace.delay, "Crawl-delay": pace.crawl_delay, "rate limit": pace.penalty}
        return next((name for name, gap in gaps.items() if gap == pace.gap), "slow answers")

    async def enter(self, *, despite_shutdown: bool = False) -> None:
        """Wait for a turn, which `leave` must end."""
        if refusal := self._refusal(despite_shutdown):
            raise Refused(refusal)
        is_due = self._has_room() and self.pace.ready_at <= self._hosts.clock.now()
        if is_due and not self._waiters and self._take_slots():
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiters = self._waiters or deque()
        self._waiters.append((turn, despite_shutdown))
        self._hosts.count_waiting(+1)
        if not self.held:
            self._hosts.on_needed(self)
        self.admit()
        try:
            await turn
        except asyncio.CancelledError:
            if turn.done() and not turn.cancelled() and not turn.exception():
                self.leave()
            raise
        finally:
            self._hosts.count_waiting(-1)

    def leave(self) -> None:
        self.active -= 1
        self.pace.ended(self._hosts.clock.now())
        shared = [self._hosts.slots]
        if self._domain and self._in_domain:
            self._in_domain -= 1
            shared.append(self._domain)
        for slots in shared:
            slots.used -= 1
        for slots in shared:
            slots.wake()
        self.admit()

    def admit(self) -> None:
        """Let in the waiting requests whose time has come."""
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._waiters and (self.stopped or self._hosts.closed):
            self._refuse(self._refusal)
        while self._waiters:
            if not self._has_room():
                return
            if (wait := self.pace.ready_at - self._hosts.clock.now()) > 0:
                self._timer = self._hosts.clock.call_later(wait, self.admit)
                return
            if not (turn := self._waiters[0][0]).done():
                if not self._take_slots():
                    return
                turn.set_result(None)
            self._waiters.popleft()
        self._waiters = None

    def turn_away(self) -> None:
        """Refuse the waiting requests, leaving their URLs queued."""
        self._refuse(lambda _: INTERRUPTED)

    def rest(self, seconds: float, why: str) -> None:
        """Leave the host alone. A wait that is too long to sit out stops it instead."""
        self.pace.rest(self._hosts.clock.now(), seconds)
        self.why = why
        self.back_offs += 1
        self.check_wait(max(seconds, self.pace.gap), why)
        self._hosts.on_change(self)

    def check_wait(self, seconds: float, why: str) -> None:
        if seconds > (most := self._hosts.max_wait):
            self.stop(f"{why} asks for {seconds:.0f} s, beyond CRAWLPOLICY_MAX_WAIT ({most:g} s)")

    def stop(self, reason: str) -> None:
        if self.stopped is None:
            self.stopped = reason
            logger.warning("Stopped %s for this run: %s", self.name, reason)
            self.admit()
            self._hosts.on_change(self)

    def save(self) -> dict[str, Any]:
        """The pace, for whoever has the host next. Times count from now, as clocks differ."""
        now, pace = self._hosts.clock.now(), self.pace
        return {
            "idle": 0.0 if self.active else min(now - pace.ended_at, 1e9),
            "gap": pace.gap,
            "latency": pace.latency,
            "rest": max(0.0, pace.rest_until - now),
            "why": self.why,
            "penalty": pace.penalty,
            "floor": pace.floor,
            "hsts": self.hsts,
        }

    def restore(self, saved: Mapping[str, Any], age: float, idle: float | None) -> None:
        """Go on from a pace saved *age* seconds ago, by a holder last active *idle* seconds ago."""
        now, pace = self._hosts.clock.now(), self.pace
        idle = saved.get("idle", inf) + age if idle is None else idle
        pace.ended(now - idle)
        # A Crawl-delay that stopped the host is read anew, in case the site has changed it.
        if (gap := saved.get("gap", 0.0)) <= self._hosts.max_wait:
            pace.rest(now, gap - idle)
        if age < _LATENCY_LIFETIME and (latency := saved.get("latency")):
            for _ in range(3):
                pace.answered(latency)
        if age < _PENALTY_LIFETIME:
            pace.penalty = min(saved.get("penalty", 0.0), self._hosts.max_wait)
            pace.floor = min(saved.get("floor", 0.0), pace.penalty)
        self.hsts |= saved.get("hsts", False)
        if (rest := saved.get("rest", 0.0) - age) > 0:
            pace.rest(now, rest)
            self.why = saved["why"]
            self.check_wait(rest, f"an earlier {self.why} still")

    def _has_room(self) -> bool:
        leased = self.held and self._hosts.clock.now() < self._hosts.leased_until
        return leased and self.active < self.capacity

    def _take_slots(self) -> bool:
        slots, domain = self._hosts.slots, self.domain
        if (domain and not domain.has_room(self.admit)) or not slots.has_room(self.admit):
            return False
        self.active += 1
        slots.used += 1
        if domain:
            self._in_domain += 1
            domain.used += 1
        return True

    def _refusal(self, despite_shutdown: bool) -> Verdict | None:
        if self.stopped:
            return Verdict(Outcome.HOST_STOPPED, f"{self.name} is stopped: {self.stopped}")
        return INTERRUPTED if self._hosts.closed and not despite_shutdown else None

    def _refuse(self, judge: Callable[[bool], Verdict | None]) -> None:
        for turn, despite_shutdown in self._waiters or ():
            if not turn.done() and (verdict := judge(despite_shutdown)):
                turn.set_exception(Refused(verdict))
        self._waiters = deque(each for each in self._waiters or () if not each[0].done())


class Hosts(dict[str, Host]):
    """The hosts met so far. Looking one up makes it."""

    def __init__(
        self,
        clock: Clock,
        *,
        delay: float,
        concurrency: int,
        max_wait: float,
        in_all: int,
        in_a_domain: int,
    ) -> None:
        self.slots = Slots(in_all)
        self._in_a_domain = in_a_domain
        self._domains: WeakValueDictionary[str, Slots] = WeakValueDictionary()
        self.clock = clock
        self.delay = delay
        self.concurrency = max(1, concurrency)
        self.max_wait = max_wait
        self.closed = False
        #: Requests that are waiting at a gate.
        self.waiting = 0
        #: No request starts after this moment, unless the leases are renewed.
        self.leased_until = inf
        #: From this moment on, nothing may be under way either.
        self.cut_off_at = inf
        #: Whether the frontier leases the hosts. If so, it listens to the four below.
        self.are_leased = False
        self.on_needed: Callable[[Host], None] = lambda host: None
        self.on_change: Callable[[Host], None] = lambda host: None
        self.on_waiting: Callable[[], None] = lambda: None
        self.on_close: Callable[[], None] = lambda: None

    def __missing__(self, name: str) -> Host:
        host = self[name] = Host(name, self)
        return host

    def domain_of(self, name: str) -> Slots | None:
        if self._in_a_domain <= 0:
            return None
        return self._domains.setdefault(registrable_domain(name), Slots(self._in_a_domain))

    def lease(self, until: float, cut_off_at: float) -> None:
        lapsed = self.leased_until <= self.clock.now()
        self.leased_until, self.cut_off_at = until, cut_off_at
        for host in self.values() if lapsed else ():
            host.admit()

    def count_waiting(self, change: int) -> None:
        self.waiting += change
        if change > 0:
            self.on_waiting()

    def close(self) -> None:
        """Refuse all that waits, so that a shutdown does not sit out a rest."""
        self.closed = True
        self.on_close()
        for host in self.values():
            host.admit()

"""Taking hosts over, reporting on them and giving them up: the event loop's half of the leases."""

from typing import Protocol

from crawlpolicy.cluster.assigner import MOST_HOSTS
from crawlpolicy.cluster.messages import Handover, HostReport, Lease
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import Host
from crawlpolicy.policy.robots import Robots

_CROWD = MOST_HOSTS // 2
_IDLE = 1.0
#: The least that a worker has of a host that another wants.
_TURN = 2.0
# Two workers may each need the other's host to finish a page.
_LONGEST_HANDOVER = 12.0
_NOTES_EVERY = 5.0


class HostWork(Protocol):
    """What the leases need of the frontier's buffers."""

    def has_queue(self, name: str) -> bool: ...
    def has_tasks(self, name: str, *, unsent: bool = False) -> bool: ...
    def open(self, host: Host) -> None: ...
    def close(self, name: str) -> None: ...
    def forget(self, name: str) -> bool: ...


class HostLeases:
    """The hosts that this worker holds, and when each may be handed on."""

    def __init__(self, network: Network, work: HostWork, seconds: float | None) -> None:
        """*seconds* is a lease's length. In a folder, one lasts as long as its holder runs."""
        self._network = network
        self._hosts = network.hosts
        self._now = network.hosts.clock.now
        self._work = work
        self._seconds = seconds
        #: Hosts that a request is waiting for and that are not held.
        self._needed: dict[str, Host] = {}
        #: Hosts with news for the store, and those with only new totals.
        self._changed: set[str] = set()
        self._used: set[str] = set()
        #: When each held host was taken over, and its count of requests then.
        self._since: dict[str, tuple[float, int]] = {}
        self._recalled: dict[str, float] = {}
        self._noted_at = self._swept_at = self._now()

    @property
    def holds_any(self) -> bool:
        return bool(self._since)

    def need(self, host: Host) -> None:
        self._needed[host.name] = host

    def note(self, name: str, *, urgent: bool) -> None:
        """Report on a host with the next batch, or else within some seconds."""
        (self._changed if urgent else self._used).add(name)

    def adopt(self, name: str, lease: Lease) -> Host:
        host = self._hosts[name]
        pace, notes, robots = lease.report
        host.answered = tuple({*host.answered, *notes.get("answered", ())})
        host.requests, host.back_offs = notes.get("requests", 0), notes.get("back_offs", 0)
        host.held = True
        host.restore(pace, lease.age, lease.idle)
        for origin, (body, age) in robots.items():
            rules = Robots.parse(body, self._network.bot)
            self._network.learn_robots(origin, rules, len(body), age)
        self._needed.pop(name, None)
        self._since[name] = (self._now(), host.requests)
        self._work.open(host)
        host.admit()
        return host

    def renewed(self, asked_at: float) -> None:
        if self._seconds:
            # Requests stop starting well before the lease ends, so most have time to finish.
            self._hosts.lease(asked_at + self._seconds * 2 / 3, asked_at + self._seconds * 0.9)

    def recall(self, name: str) -> None:
        """Stop taking a host's URLs once it has had its turn, so that it can be handed over."""
        if name in self._since and name not in self._recalled:
            since, requests = self._since[name]
            host, now = self._hosts[name], self._now()
            served = host.requests > requests or not (self._work.has_queue(name) or host.is_wanted)
            wasted = now - max(since, host.pace.ready_at) >= 5 * _TURN
            if host.stopped or (now - since >= _TURN and (served or wasted)):
                self._recalled[name] = now
                self._work.close(name)

    def evicted(self) -> None:
        for name in list(self._since):
            self._hosts[name].turn_away()
            self._let_go(name)

    def handover(self, *, everything: bool = False) -> Handover:
        """What the next batch says of the hosts. Those that it gives up are let go now."""
        now = self._now()
        released = list(self._since) if everything else self._releasable(now)
        if now - self._noted_at >= _NOTES_EVERY:
            self._noted_at = now
            self._changed |= self._used
            self._used.clear()
        names = {*self._changed, *released} & self._since.keys()
        reports = {name: self._report(self._hosts[name]) for name in names}
        self._changed.clear()
        for name in released:
            self._let_go(name)
        self._needed = {name: host for name, host in self._needed.items() if host.is_wanted}
        return Handover(reports, released, list(self._needed))

    def _releasable(self, now: float) -> list[str]:
        names = {
            name
            for name, since in self._recalled.items()
            if self._is_quiet(name) or (now - since > _LONGEST_HANDOVER and self._is_stuck(name))
        }
        crowded = len(self._since) > _CROWD
        if (self._seconds or crowded) and now - self._swept_at >= _IDLE:
            self._swept_at = now
            names.update(
                name
                for name, (since, _) in self._since.items()
                if (self._hosts[name].stopped or not self._work.has_queue(name))
                and self._is_quiet(name)
                and now - max(since, self._hosts[name].pace.ended_at) >= _IDLE
            )
        return sorted(names)

    def _is_quiet(self, name: str) -> bool:
        host = self._hosts[name]
        return not (self._work.has_tasks(name) or host.active or host.is_wanted)

    def _is_stuck(self, name: str) -> bool:
        return not (self._hosts[name].active or self._work.has_tasks(name, unsent=True))

    def _let_go(self, name: str) -> None:
        host = self._hosts[name]
        host.held = False
        del self._since[name]
        self._recalled.pop(name, None)
        self._work.close(name)
        if host.is_wanted:
            self._needed[name] = host
        # In a crawl of very many hosts, those that are done with must not stay in memory.
        is_spare = len(self._hosts) > _CROWD and not (host.is_wanted or host.active or host.stopped)
        if is_spare and self._work.forget(name):
            self._network.forget(name)

    def _report(self, host: Host) -> HostReport:
        robots = {}
        for origin in host.answered:
            if (site := self._network.origins.get(origin)) and site.body is not None:
                robots[origin] = (site.body, self._now() - site.fetched_at)
                site.body = None
        notes = {
            "answered": host.answered,
            "requests": host.requests,
            "back_offs": host.back_offs,
            "gap": round(host.pace.gap, 3),
            "latency": round(host.pace.latency, 4),
        }
        return HostReport(host.save(), notes, robots)

"""The event loop's side of holding hosts: taking them over, reporting on them, giving them up."""

from time import monotonic

from crawlpolicy.frontier.keeping.crew import MOST_HOSTS
from crawlpolicy.frontier.messages import HostReport, Lease
from crawlpolicy.frontier.windows import Window, Windows
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import Host
from crawlpolicy.store.leases import LEASE_SECONDS

# Fetching stops this long before the lease ends, so a request has time to finish.
_MARGIN = 5.0
_IDLE = 1.0
#: The least that a worker has of a host that another wants.
_TURN = 2.0
# Two workers may each need the other's host to finish a page.
_LONGEST_HANDOVER = 12.0
_NOTES_EVERY = 5.0


class Tenancy:
    def __init__(self, network: Network, windows: Windows, *, shared: bool) -> None:
        self._network = network
        self._hosts = network.hosts
        self._windows = windows
        self._shared = shared
        #: Hosts that a request is waiting for and that are not held.
        self.needed: dict[str, Host] = {}
        #: Hosts with news for the store.
        self.changed: dict[str, Host] = {}
        self._used: dict[str, Host] = {}
        self._since: dict[str, tuple[float, int]] = {}
        self._recalled: dict[str, float] = {}
        self._noted_at = self._swept_at = monotonic()

    def used(self, host: Host) -> None:
        self._used[host.name] = host

    def adopt(self, name: str, lease: Lease) -> Window:
        host = self._hosts[name]
        pace, notes, robots = lease.report
        host.answered = tuple({*host.answered, *notes.get("answered", ())})
        host.requests, host.back_offs = notes.get("requests", 0), notes.get("back_offs", 0)
        host.held = True
        host.restore(pace, lease.age, lease.idle)
        for origin, (body, age) in robots.items():
            self._network.learn_robots(origin, body, age)
        self.needed.pop(name, None)
        self._since[name] = (monotonic(), host.requests)
        window = self._windows.setdefault(name, Window(host))
        window.closed = False
        host.admit()
        return window

    def renewed(self, asked_at: float) -> None:
        if self._shared:
            lapsed = self._hosts.leased_until <= monotonic()
            self._hosts.leased_until = asked_at + LEASE_SECONDS - _MARGIN
            for host in self._hosts.values() if lapsed else ():
                host.admit()

    def recall(self, name: str) -> None:
        """Stop taking a host's URLs once it has had its turn, so that it can be handed over."""
        if name in self._since and name not in self._recalled:
            since, requests = self._since[name]
            host, window, now = self._hosts[name], self._windows[name], monotonic()
            served = host.requests > requests or not (window.queued or host.is_wanted)
            if host.stopped or (now - since >= _TURN and (served or now - since >= 5 * _TURN)):
                self._recalled[name] = now
                window.closed = True
                self._windows.review(window)

    def evicted(self) -> None:
        for name in list(self._since):
            self._let_go(name)
            self._hosts[name].turn_away()

    def handover(self, *, everything: bool = False) -> tuple[dict[str, HostReport], list[str]]:
        """The reports for the next batch, and the hosts that it gives up."""
        now = monotonic()
        released = list(self._since) if everything else self._releasable(now)
        if now - self._noted_at >= _NOTES_EVERY:
            self._noted_at = now
            self.changed |= self._used
            self._used.clear()
        names = {*self.changed, *released} & self._since.keys()
        reports = {name: self._report(self._hosts[name]) for name in names}
        self.changed.clear()
        for name in released:
            self._let_go(name)
        return reports, released

    def _releasable(self, now: float) -> list[str]:
        names = {
            name
            for name, since in self._recalled.items()
            if self._is_quiet(name)
            or (now - since > _LONGEST_HANDOVER and not self._hosts[name].active)
        }
        crowded = len(self._since) > MOST_HOSTS // 2
        if (self._shared or crowded) and now - self._swept_at >= _IDLE:
            self._swept_at = now
            names.update(
                name
                for name, (since, _) in self._since.items()
                if not self._windows[name].queued
                and self._is_quiet(name)
                and now - max(since, self._hosts[name].pace.ended_at) >= _IDLE
            )
        return sorted(names)

    def _is_quiet(self, name: str) -> bool:
        host = self._hosts[name]
        return not (self._windows[name].busy or host.active or host.is_wanted)

    def _let_go(self, name: str) -> None:
        host, window = self._hosts[name], self._windows[name]
        host.held = False
        del self._since[name]
        self._recalled.pop(name, None)
        self._used.pop(name, None)
        window.queued = 0
        self._windows.review(window)
        if host.is_wanted:
            self.needed[name] = host
        elif not self._shared and not (window.busy or host.stopped):
            # In a crawl of very many hosts, those that are done with must not stay in memory.
            del self._windows[name], self._hosts[name]
            for origin in host.answered:
                self._network.sites.pop(origin, None)

    def _report(self, host: Host) -> HostReport:
        robots = {}
        for origin in host.answered:
            if (site := self._network.sites.get(origin)) and site.body is not None:
                robots[origin] = (site.body, monotonic() - site.fetched_at)
                site.body = None
        notes = {
            "answered": host.answered,
            "requests": host.requests,
            "back_offs": host.back_offs,
            "gap": round(host.pace.gap, 3),
            "latency": round(host.pace.latency, 4),
        }
        return HostReport(host.save(), notes, robots)

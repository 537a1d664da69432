"""The event loop's side of holding hosts: taking them over, reporting on them, giving them up."""

from time import monotonic

from crawlpolicy.cluster.assigner import MOST_HOSTS
from crawlpolicy.frontier.buffers import HostBuffer, HostBuffers
from crawlpolicy.ledger.messages import HostReport, Lease
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import Host

_CROWD = MOST_HOSTS // 2
_IDLE = 1.0
#: The least that a worker has of a host that another wants.
_TURN = 2.0
# Two workers may each need the other's host to finish a page.
_LONGEST_HANDOVER = 12.0
_NOTES_EVERY = 5.0


class HostLeases:
    def __init__(self, network: Network, buffers: HostBuffers, lease: float | None) -> None:
        """*lease* is in seconds. In a folder there is none, as nobody else takes a host."""
        self._network = network
        self._hosts = network.hosts
        self._buffers = buffers
        self._lease = lease
        self._shared = lease is not None
        #: Hosts that a request is waiting for and that are not held.
        self.needed: dict[str, Host] = {}
        #: Hosts with news for the store.
        self.changed: dict[str, Host] = {}
        self._used: dict[str, Host] = {}
        self._since: dict[str, tuple[float, int]] = {}
        self._recalled: dict[str, float] = {}
        self._noted_at = self._swept_at = monotonic()

    @property
    def holds_any(self) -> bool:
        return bool(self._since)

    def still_needed(self) -> list[str]:
        self.needed = {name: host for name, host in self.needed.items() if host.is_wanted}
        return list(self.needed)

    def used(self, host: Host) -> None:
        self._used[host.name] = host

    def adopt(self, name: str, lease: Lease) -> HostBuffer:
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
        buffer = self._buffers.setdefault(name, HostBuffer(host))
        buffer.closed = False
        host.admit()
        return buffer

    def renewed(self, asked_at: float) -> None:
        if self._lease:
            # Requests stop starting well before the lease ends, so most have time to finish.
            self._hosts.lease(asked_at + self._lease * 2 / 3, asked_at + self._lease * 0.9)

    def recall(self, name: str) -> None:
        """Stop taking a host's URLs once it has had its turn, so that it can be handed over."""
        if name in self._since and name not in self._recalled:
            since, requests = self._since[name]
            host, buffer, now = self._hosts[name], self._buffers[name], monotonic()
            served = host.requests > requests or not (buffer.queued or host.is_wanted)
            wasted = now - max(since, host.pace.ready_at) >= 5 * _TURN
            if host.stopped or (now - since >= _TURN and (served or wasted)):
                self._recalled[name] = now
                buffer.closed = True
                self._buffers.review(buffer)

    def evicted(self) -> None:
        for name in list(self._since):
            self._hosts[name].turn_away()
            self._let_go(name)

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
            if self._is_quiet(name) or (now - since > _LONGEST_HANDOVER and self._is_stuck(name))
        }
        crowded = len(self._since) > _CROWD
        if (self._shared or crowded) and now - self._swept_at >= _IDLE:
            self._swept_at = now
            names.update(
                name
                for name, (since, _) in self._since.items()
                if (self._hosts[name].stopped or not self._buffers[name].queued)
                and self._is_quiet(name)
                and now - max(since, self._hosts[name].pace.ended_at) >= _IDLE
            )
        return sorted(names)

    def _is_quiet(self, name: str) -> bool:
        host = self._hosts[name]
        return not (self._buffers[name].busy or host.active or host.is_wanted)

    def _is_stuck(self, name: str) -> bool:
        return not (self._hosts[name].active or self._buffers[name].waiting)

    def _let_go(self, name: str) -> None:
        host, buffer = self._hosts[name], self._buffers[name]
        host.held = False
        del self._since[name]
        self._recalled.pop(name, None)
        self._used.pop(name, None)
        buffer.queued = 0
        self._buffers.review(buffer)
        if host.is_wanted:
            self.needed[name] = host
        elif len(self._buffers) > _CROWD and not (
            buffer.busy or buffer.out or host.active or host.stopped
        ):
            # In a crawl of very many hosts, those that are done with must not stay in memory.
            del self._buffers[name], self._hosts[name]
            for origin in host.answered:
                self._network.origins.pop(origin, None)

    def _report(self, host: Host) -> HostReport:
        robots = {}
        for origin in host.answered:
            if (site := self._network.origins.get(origin)) and site.body is not None:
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

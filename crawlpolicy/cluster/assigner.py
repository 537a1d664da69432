"""Which hosts this worker holds. This half of the lease protocol runs in the ledger's thread."""

from collections.abc import Collection, Iterable
from math import ceil

from crawlpolicy.cluster.messages import Assignment, Handover, HostReport, Lease
from crawlpolicy.store.leases import LeaseTable, SavedHost
from crawlpolicy.store.packing import from_json
from crawlpolicy.store.records import JobRecord
from crawlpolicy.store.tables import Tables

#: The most hosts that one worker holds. The rest of a wider crawl wait in the store.
MOST_HOSTS = 20_000

# A review reads all of the job's open queues, so a wide crawl has fewer.
_REVIEW_EVERY = 0.4
_REVIEW_AT_LEAST_EVERY = 5.0
_HOSTS_REVIEWED_A_SECOND = 5000


class HostAssigner:
    """Spreads a job's hosts over its workers. In a folder, jobs wait for each other's hosts."""

    def __init__(
        self, tables: Tables, record: JobRecord, now: float, seconds: float, *, alone: bool
    ) -> None:
        self._tables = tables
        self._shared = tables.database.shared
        self._last_active = record.active_at
        self._renewed_at = now
        self._reaps_from = self.review_at = 0.0
        self._has_more_hosts = True
        #: Another job has a host whose URLs this one has yet to fetch.
        self._is_waiting = False
        self.leases = LeaseTable(tables.database, record.id, now, seconds)
        self.held: set[str] = set()
        #: The earlier workers of the job, and up to which number their items reached the feeds.
        self.predecessors: dict[int, int] = {}
        if alone:
            workers = tables.roster().workers
            self.predecessors = {id_: each.exported for id_, each in workers.items()}
            del self.predecessors[self.leases.worker]
            self.leases.forget_old_hosts(now)

    def save(self, handover: Handover, now: float) -> None:
        reports = {host: each for host, each in handover.reports.items() if host in self.held}
        self.leases.save({host: report.pace for host, report in reports.items()}, now)
        if self._shared:
            self.leases.put_robots(
                (host, origin, now - age, body)
                for host, report in reports.items()
                for origin, (body, age) in report.robots.items()
            )
        if handover.released:
            self.leases.release(handover.released)

    def assign(self, handover: Handover, open_hosts: Iterable[str], now: float) -> Assignment:
        """Lease hosts to this worker. The batch has seen that *open_hosts* have URLs to fetch."""
        held = self.held.difference(handover.released) if handover.released else self.held
        wanted = set(handover.needed) - held
        asked: set[str] = set()
        recalled: list[str] = []
        own: list[str] = []
        if not self._shared:
            if now >= self.review_at:
                recalled = self._review_folder(held, now)
            wanted |= self._unheld(held, list(open_hosts))
        elif now >= self.review_at:
            self._reap(now)
            mine = self.leases.mine()
            own = self.leases.open_among(mine)
            share, free, asked = self._share(own, now)
            recalled = [host for host, awaited in mine.items() if awaited and host in held]
            recalled += own[share:]
            wanted |= free | (mine.keys() - held)
        # A host that was just given back is not taken again before another has had its chance.
        self._is_waiting |= not wanted.isdisjoint(handover.released)
        wanted.difference_update(handover.released)
        leases = self._leases(self.leases.acquire(wanted, now), now) if wanted else {}
        refused = wanted - leases.keys()
        asked |= refused.intersection(handover.needed) if self._shared else refused
        self._is_waiting |= bool(refused)
        asked.difference_update(handover.released)
        if asked:
            self.leases.ask_for(asked)
        return Assignment(leases, recalled, own)

    def committed(self, lost: Collection[str], gained: Collection[str], now: float) -> None:
        """What is remembered here changes only once the transaction stands."""
        self.held.difference_update(lost)
        self.held.update(gained)
        self._renewed_at = now

    def rolled_back(self) -> None:
        self._has_more_hosts = True
        self.review_at = 0.0

    def _review_folder(self, held: set[str], now: float) -> list[str]:
        """Return the hosts that another job is waiting for."""
        self.review_at = now + _REVIEW_EVERY
        self.leases.reap(now)
        self._has_more_hosts |= self._is_waiting
        self._is_waiting = False
        if not self.leases.has_neighbours():
            return []
        return [host for host, awaited in self.leases.mine().items() if awaited and host in held]

    def _unheld(self, held: set[str], hosts: list[str]) -> set[str]:
        room = max(0, MOST_HOSTS - len(held))
        if self._has_more_hosts and room >= MOST_HOSTS // 10:
            self._has_more_hosts = False
            hosts += self.leases.open_hosts()
        unheld = [host for host in dict.fromkeys(hosts) if host not in held]
        self._has_more_hosts |= len(unheld) > room
        return set(unheld[:room])

    def _reap(self, now: float) -> None:
        # After an outage of the database every lease looks lost. Let all the workers come back.
        grace = self.leases.seconds / 3
        if now - self._renewed_at > 2 * grace:
            self._reaps_from = now + grace
        if now >= self._reaps_from:
            self.leases.reap(now)

    def _share(self, own: list[str], now: float) -> tuple[int, set[str], set[str]]:
        """This worker's even share of hosts, those to take, and those to ask other jobs for."""
        leases = self.leases
        loads = leases.loads()
        total = sum(load.hosts for load in loads)
        pause = max(_REVIEW_EVERY, total / _HOSTS_REVIEWED_A_SECOND)
        self.review_at = now + min(pause, _REVIEW_AT_LEAST_EVERY)

        hosts_of = {load.worker: load.hosts for load in loads}
        others = [hosts_of.get(peer, 0) for peer in self._tables.roster().peers(leases.worker)]
        unheld = hosts_of.get(None, 0)
        foreign = total - unheld - len(own) - sum(others)
        # The remainder goes to whoever comes first, but only once each can have its even part.
        even = total // (len(others) + 1)
        lacking = sum(max(0, even - hosts) for hosts in others)
        spare = unheld + foreign - lacking
        share = min(MOST_HOSTS, ceil(total / (len(others) + 1)), max(even, len(own) + spare))
        room = max(0, share - len(own))
        free = leases.free(room) if room and unheld else []
        room -= len(free) + sum(load.promised for load in loads)
        return share, set(free), set(leases.foreign(room) if room > 0 and foreign else ())

    def _leases(self, gained: list[SavedHost], now: float) -> dict[str, Lease]:
        robots: dict[str, dict[str, tuple[bytes, float]]] = {each.name: {} for each in gained}
        if self._shared:
            for host, origin, fetched_at, body in self.leases.robots(robots):
                robots[host][origin] = (body, now - fetched_at)
        notes = {queue.host: from_json(queue.notes) for queue in self._tables.queues_of(robots)}
        leases = {}
        for name, dropped_by, saved_at, pace in gained:
            idle = None if dropped_by is None else 0.0
            if dropped_by in self.predecessors:
                idle = max(0.0, now - self._last_active - self.leases.seconds)
            report = HostReport(pace, notes.get(name, {}), robots[name])
            leases[name] = Lease(report, max(0.0, now - saved_at), idle)
        return leases

"""Which hosts this worker holds. On a folder it is alone, and holds whatever it needs."""

import json
from math import ceil

from crawlpolicy.ledger.messages import Batch, HostReport, Lease, Result
from crawlpolicy.ledger.queues import Queues
from crawlpolicy.store.database import Database
from crawlpolicy.store.leases import LeaseTable, SavedHost
from crawlpolicy.store.packing import to_json
from crawlpolicy.store.records import JobRecord

#: The most hosts that one worker holds. The rest of a wider crawl wait in the store.
MOST_HOSTS = 20_000

# A review reads all of the job's open queues, so a wide crawl has fewer.
_REVIEW_EVERY = 0.4
_REVIEW_AT_LEAST_EVERY = 5.0
_HOSTS_REVIEWED_A_SECOND = 5000


class HostAssigner:
    def __init__(self, database: Database, record: JobRecord, *, alone: bool) -> None:
        self._shared = database.shared
        self._job = record.id
        self._last_active = record.active_at
        self._renewed_at = now = database.now()
        self._reaps_from = self.review_at = 0.0
        self._has_more_hosts = True
        self.leases = LeaseTable(database, record.id, now)
        self.held: set[str] = set()
        #: The earlier workers of the job, and up to which number their items reached the feeds.
        self.predecessors: dict[int, int] = {}
        if alone:
            self.predecessors = {each.id: each.exported for each in self.leases.others()}
            self.leases.forget_old_hosts(now)
        self._settled = not self.predecessors

    def reserved(self) -> tuple[int, int]:
        """The pages and items that the job's other workers have under way."""
        others = [each for each in self.leases.others() if each.alive] if self._shared else []
        return sum(each.pages for each in others), sum(each.items for each in others)

    def exchange(self, batch: Batch, result: Result, queues: Queues, now: float) -> None:
        """Store what the loop reports of its hosts, and find it the ones it should have."""
        self.save(batch, queues, now)
        if not batch.closing:
            self._gain(batch, result, queues, now)
        if batch.exported is not None and not self._settled:
            self.leases.settle(self.predecessors)

    def save(self, batch: Batch, queues: Queues, now: float) -> None:
        reports = {host: report for host, report in batch.reports.items() if host in self.held}
        self.leases.save({host: report.pace for host, report in reports.items()}, now)
        queues.load(reports)
        for host, report in reports.items():
            if host in queues.seen:
                queues.edit(host).notes = to_json(report.notes)
        if self._shared:
            self.leases.put_robots(
                [
                    (host, origin, now - age, body)
                    for host, report in reports.items()
                    for origin, (body, age) in report.robots.items()
                ]
            )
        if batch.released:
            self.leases.release(batch.released)

    def committed(self, batch: Batch, result: Result, now: float) -> None:
        """What is remembered here changes only once the transaction stands."""
        if result.evicted:
            self.held.clear()
        else:
            self._settled |= batch.exported is not None
        self.held.difference_update(batch.released)
        self.held.update(result.leases)
        self._renewed_at = now

    def failed(self) -> None:
        self._has_more_hosts = True
        self.review_at = 0.0

    def _gain(self, batch: Batch, result: Result, queues: Queues, now: float) -> None:
        held = self.held.difference(batch.released) if batch.released else self.held
        wanted = {host for host in batch.needed if host not in held}
        asked: set[str] = set()
        if not self._shared:
            wanted |= self._unheld(held, queues)
        elif now >= self.review_at:
            self._reap(now)
            mine = self.leases.mine()
            result.recalled += [host for host, awaited in mine.items() if awaited and host in held]
            free, asked = self._share(self.leases.open_among(mine), result, now)
            wanted |= free | (mine.keys() - held)
        # A host that was just given back is not taken again before another has had its chance.
        if wanted := wanted.difference(batch.released):
            self._lease(self.leases.acquire(wanted, now), result, queues, now)
            asked |= wanted.intersection(batch.needed) - result.leases.keys()
        if asked := asked.difference(batch.released):
            self.leases.ask_for(asked)

    def _unheld(self, held: set[str], queues: Queues) -> set[str]:
        room = max(0, MOST_HOSTS - len(held))
        hosts = [host for host, queue in queues.seen.items() if queue.queued and not queue.halt]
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

    def _share(self, own: list[str], result: Result, now: float) -> tuple[set[str], set[str]]:
        """Spread the job's hosts evenly. Return those to take, and those to ask other jobs for."""
        leases = self.leases
        loads = leases.loads()
        total = sum(load.hosts for load in loads)
        pause = max(_REVIEW_EVERY, total / _HOSTS_REVIEWED_A_SECOND)
        self.review_at = now + min(pause, _REVIEW_AT_LEAST_EVERY)
        # Other workers may have added to the queues of this one's hosts.
        result.queued.update(dict.fromkeys(own, 0))

        hosts_of = {load.worker: load.hosts for load in loads}
        others = [hosts_of.get(each.id, 0) for each in leases.others() if each.alive]
        unheld = hosts_of.get(None, 0)
        foreign = total - unheld - len(own) - sum(others)
        # The remainder goes to whoever comes first, but only once each can have its even part.
        even = total // (len(others) + 1)
        lacking = sum(max(0, even - hosts) for hosts in others)
        spare = unheld + foreign - lacking
        share = min(MOST_HOSTS, ceil(total / (len(others) + 1)), max(even, len(own) + spare))
        result.recalled += own[share:]
        room = max(0, share - len(own))
        free = leases.free(room) if room and unheld else []
        room -= len(free) + sum(load.promised for load in loads)
        return set(free), set(leases.foreign(room) if room > 0 and foreign else ())

    def _lease(self, gained: list[SavedHost], result: Result, queues: Queues, now: float) -> None:
        queues.load(each.name for each in gained)
        for name, dropped_by, saved_at, pace in gained:
            idle = None if dropped_by is None else 0.0
            if dropped_by in self.predecessors:
                idle = max(0.0, now - self._last_active - self.leases.seconds)
            notes = json.loads(queue.notes) if (queue := queues.seen.get(name)) else {}
            result.leases[name] = Lease(HostReport(pace, notes, {}), max(0.0, now - saved_at), idle)
        if self._shared:
            for host, origin, fetched_at, body in self.leases.robots(result.leases):
                result.leases[host].report.robots[origin] = (body, now - fetched_at)

"""Which hosts this worker holds. On a folder it is alone, and holds whatever it needs."""

import json
from collections import Counter
from math import ceil

from crawlpolicy.frontier.keeping.queues import Queues
from crawlpolicy.frontier.messages import Batch, HostReport, Lease, Result
from crawlpolicy.store.database import Database
from crawlpolicy.store.leases import LEASE_SECONDS, Leases, SavedHost
from crawlpolicy.store.packing import to_json
from crawlpolicy.store.records import JobRecord

#: The most hosts that one worker holds. The rest of a wider crawl wait in the store.
MOST_HOSTS = 20_000

_REVIEW_EVERY = 0.4
# After an outage of the database, every worker's lease may look lost. Let them all come back.
_GRACE = 5.0


class Crew:
    def __init__(self, database: Database, record: JobRecord, *, alone: bool) -> None:
        self._shared = database.shared
        self._job = record.id
        self._last_active = record.active_at
        self._renewed_at = now = database.now()
        self._reaps_from = self._reviewed_at = 0.0
        self._has_more_hosts = True
        self.leases = Leases(database, record.id, now)
        self.held: set[str] = set()
        #: The earlier workers of the job, and up to which number their items reached the feeds.
        self.predecessors = {each[0]: each[4] for each in self.leases.others()} if alone else {}
        self._settled = not self.predecessors

    def reserved(self) -> tuple[int, int]:
        """The pages and items that the job's other workers have under way."""
        others = [each for each in self.leases.others() if each[1]] if self._shared else []
        return sum(each[2] for each in others), sum(each[3] for each in others)

    def exchange(self, batch: Batch, result: Result, queues: Queues, now: float) -> None:
        """Store what the loop reports of its hosts, and find it the ones it should have."""
        self.save(batch, queues, now)
        if batch.exported is not None and not self._settled:
            self.leases.settle(self.predecessors, now)
        if batch.closing:
            return
        held = self.held.difference(batch.released) if batch.released else self.held
        wanted = {host for host in batch.needed if host not in held}
        if self._shared:
            if now - self._reviewed_at >= _REVIEW_EVERY:
                self._reviewed_at = now
                wanted |= self._share(held, result, now)
        else:
            wanted |= self._unheld(held, queues)
        # A host that was just given back is not taken again before another has had its chance.
        if wanted := wanted.difference(batch.released):
            gained = self.leases.acquire(wanted, now)
            self._lease(gained, result, queues, now)
            if refused := wanted.intersection(batch.needed) - result.leases.keys():
                self.leases.ask_for(refused)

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

    def _unheld(self, held: set[str], queues: Queues) -> set[str]:
        room = max(0, MOST_HOSTS - len(held))
        hosts = [host for host, queue in queues.seen.items() if queue.queued and not queue.halt]
        if self._has_more_hosts and room >= MOST_HOSTS // 10:
            self._has_more_hosts = False
            hosts += [each.host for each in self.leases.holdings()]
        unheld = [host for host in dict.fromkeys(hosts) if host not in held]
        self._has_more_hosts |= len(unheld) > room
        return set(unheld[:room])

    def _share(self, held: set[str], result: Result, now: float) -> set[str]:
        """Spread the job's hosts evenly over its workers, and take turns with other jobs."""
        leases, me = self.leases, self.leases.worker
        if now - self._renewed_at > _GRACE:
            self._reaps_from = now + _GRACE
        if now >= self._reaps_from:
            leases.reap(now)
        mine = leases.mine()
        result.recalled += [host for host, asked in mine.items() if asked and host in held]
        inherited = mine.keys() - held

        holdings = leases.holdings()
        workers = 1 + sum(each[1] for each in leases.others())
        share = min(MOST_HOSTS, ceil(len(holdings) / workers))
        own = [each.host for each in holdings if each.host in mine]
        result.recalled += own[share:]
        loads = Counter(each.worker for each in holdings if each.job == self._job)
        # With a remainder, the others could each keep their full share and leave one with none.
        fair = len(holdings) // workers
        starved = len(loads) < min(workers, len(holdings)) or min(loads.values(), default=0) < fair
        if starved and len(own) == share > fair > 0 and all(each.job for each in holdings):
            result.recalled.append(own[-1])
        room = max(0, share - len(own) - sum(each.heir == me for each in holdings))
        free = [each.host for each in holdings if each.job is None][:room]
        foreign = [each.host for each in holdings if each.job not in (None, self._job)]
        if asked := foreign[: room - len(free)]:
            leases.ask_for(asked)
        # Other workers may have added to the queues of this one's hosts.
        result.queued.update(dict.fromkeys(own, 0))
        return inherited | set(free)

    def _lease(self, gained: list[SavedHost], result: Result, queues: Queues, now: float) -> None:
        queues.load(each.name for each in gained)
        for name, dropped_by, saved_at, pace in gained:
            idle = None if dropped_by is None else 0.0
            if dropped_by in self.predecessors:
                idle = max(0.0, now - self._last_active - LEASE_SECONDS)
            notes = json.loads(queue.notes) if (queue := queues.seen.get(name)) else {}
            result.leases[name] = Lease(HostReport(pace, notes, {}), max(0.0, now - saved_at), idle)
        if self._shared:
            for host, origin, fetched_at, body in self.leases.robots(result.leases):
                result.leases[host].report.robots[origin] = (body, now - fetched_at)

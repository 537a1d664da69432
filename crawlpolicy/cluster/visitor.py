"""A command that has no job takes turns on hosts with the state's crawls, and with its like."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from itertools import count
from typing import TypeVar

from crawlpolicy.cluster.leases import HostLeases
from crawlpolicy.cluster.messages import Assignment, Handover, HostReport, Lease
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import Host
from crawlpolicy.store.leases import LEASE_SECONDS, LeaseTable
from crawlpolicy.store.location import connect

T = TypeVar("T")

_EXCHANGE_EVERY = 0.2


@asynccontextmanager
async def visiting(state: str, network: Network) -> AsyncIterator[None]:
    """Meanwhile each request waits for its host's lease. Afterwards the state has their paces."""
    with ThreadPoolExecutor(1) as thread:

        def in_thread(work: Callable[[], T]) -> asyncio.Future[T]:
            return asyncio.wrap_future(thread.submit(work))

        seat = await in_thread(lambda: _Seat(state))
        hosts, has_news = network.hosts, asyncio.Event()
        leases = HostLeases(network, _NoQueues(), LEASE_SECONDS if seat.is_shared else None)

        def need(host: Host) -> None:
            leases.need(host)
            has_news.set()

        async def exchange() -> None:
            while True:
                has_news.clear()
                asked_at, handover = hosts.clock.now(), leases.handover()
                assignment = await in_thread(partial(seat.exchange, handover))
                if assignment is None:
                    leases.evicted()
                    continue
                leases.renewed(asked_at)
                for name, lease in assignment.leases.items():
                    leases.adopt(name, lease)
                for name in assignment.recalled:
                    leases.recall(name)
                with suppress(TimeoutError):
                    await asyncio.wait_for(has_news.wait(), _EXCHANGE_EVERY)

        hosts.are_leased, hosts.on_needed = True, need
        hosts.on_change = lambda host: leases.note(host.name, urgent=True)
        task = asyncio.create_task(exchange())
        # If the state fails, no request may go on waiting for a lease.
        task.add_done_callback(lambda _: hosts.close())
        try:
            yield
        finally:
            task.cancel()
            thread.submit(seat.leave, leases.handover(everything=True)).result()
            if task.done() and not task.cancelled():
                task.result()


class _Seat:
    """A worker's row in the state, under a number that no job has. It is used in one thread."""

    def __init__(self, state: str) -> None:
        self._database = database = connect(state, create=True)
        self.is_shared = database.shared
        job = next(number for number in count(-1, -1) if database.claim(number))
        with database.transaction():
            self._leases = LeaseTable(database, job, database.now(), LEASE_SECONDS)
            self._leases.reap(database.now())
            self._leases.forget_dead_workers()
        self._held: set[str] = set()

    def exchange(self, handover: Handover) -> Assignment | None:
        """None if the worker was taken for dead, and has lost its hosts."""
        with self._database.transaction():
            leases, now = self._leases, self._database.now()
            leases.renew(now, 0, 0, 0, 0)
            leases.reap(now)
            if not self._held <= leases.mine().keys():
                leases.rejoin(now)
                self._held.clear()
                return None
            self._hand_over(handover, now)
            # A host that was just given back is not taken again before another has had its chance.
            wanted = {*handover.needed, *leases.mine()} - self._held - {*handover.released}
            gained = leases.acquire(wanted, now)
            self._held.update(each.name for each in gained)
            leases.ask_for(wanted - self._held)
            recalled = [name for name, is_awaited in leases.mine().items() if is_awaited]
        taken = {}
        for name, dropped_by, saved_at, pace in gained:
            idle = None if dropped_by is None else 0.0
            taken[name] = Lease(HostReport(pace, {}, {}), max(0.0, now - saved_at), idle)
        return Assignment(taken, recalled)

    def leave(self, handover: Handover) -> None:
        with closing(self._database), self._database.transaction():
            self._held &= self._leases.mine().keys()
            self._hand_over(handover, self._database.now())
            self._leases.release(self._leases.mine())
            self._leases.leave(owing=None)

    def _hand_over(self, handover: Handover, now: float) -> None:
        reports = handover.reports.items()
        self._leases.save({name: each.pace for name, each in reports if name in self._held}, now)
        self._leases.release(handover.released)
        self._held.difference_update(handover.released)


class _NoQueues:
    """The `HostWork` of a command, whose requests come one at a time from no queue."""

    def has_queue(self, name: str) -> bool:
        return False

    def has_tasks(self, name: str, *, unsent: bool = False) -> bool:
        return False

    def open(self, host: Host) -> None:
        pass

    def close(self, name: str) -> None:
        pass

    def forget(self, name: str) -> bool:
        return False

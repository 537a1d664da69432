"""Keeps a worker whose lease has run out off the network, as its hosts may have moved."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from crawlpolicy.network.hosts import Hosts


class LeaseDeadline:
    """Ends the downloads under way at the moment that the leases run out."""

    def __init__(self, hosts: Hosts) -> None:
        self._hosts = hosts
        self._under_way: set[asyncio.Timeout] = set()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def has_passed(self) -> bool:
        return self._hosts.clock.now() >= self._hosts.cut_off_at

    @contextmanager
    def watching(self, timeout: asyncio.Timeout) -> Iterator[None]:
        """Bring a download's time-out forward to the end of the lease, should that come."""
        self._under_way.add(timeout)
        if self._timer is None and self._hosts.cut_off_at < inf:
            self._check()
        try:
            yield
        finally:
            self._under_way.remove(timeout)

    def _check(self) -> None:
        self._timer = None
        if self.has_passed:
            for timeout in self._under_way:
                if not timeout.expired():
                    timeout.reschedule(0)
        elif self._under_way:
            left = self._hosts.cut_off_at - self._hosts.clock.now()
            self._timer = self._hosts.clock.call_later(left, self._check)

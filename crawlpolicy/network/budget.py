"""Bounds the memory that large bodies take, from their download until their pages are done."""

import asyncio
from typing import NamedTuple

from crawlpolicy.network.clock import Clock
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.requests import Refused

#: Bodies up to this size are bounded by the number of requests at once.
LARGE = 256 * 1024

# The pages that fill the budget may be waiting, in a browser, for a host whose body waits here.
_LONGEST_FIRST = 15.0


class _Waiter(NamedTuple):
    """A download that waits for room."""

    owner: object
    size: int
    turn: asyncio.Future[None]


class BodyBudget:
    """Lets each body into memory as soon as it fits, or has long been the first in line."""

    def __init__(self, clock: Clock, size: int) -> None:
        self._clock = clock
        self._free = size
        # One host's huge sitemap or document must leave room for the pages of others.
        self._most_charged = max(1, size * 2 // 3)
        self._held: dict[object, int] = {}
        self._waiting: list[_Waiter] = []
        self._timer: asyncio.TimerHandle | None = None

    async def reserve(self, owner: object, size: int) -> None:
        """Wait for room, which *owner* has until `release`."""
        self.release(owner)
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiter(owner, min(size, self._most_charged), turn))
        self._admit_fitting()
        await turn

    def release(self, owner: object) -> None:
        if size := self._held.pop(owner, 0):
            self._free += size
            self._admit_fitting()

    def turn_away(self) -> None:
        """Refuse the waiting bodies, leaving their URLs queued."""
        self._stop_timer()
        while self._waiting:
            if not (turn := self._waiting.pop().turn).done():
                turn.set_exception(Refused(INTERRUPTED))

    def _admit_fitting(self) -> None:
        for waiter in self._waiting.copy():
            if waiter.size <= self._free or not self._held:
                self._admit(waiter)
        if self._waiting and self._timer is None:
            self._timer = self._clock.call_later(_LONGEST_FIRST, self._overdraw)

    def _overdraw(self) -> None:
        self._admit(self._waiting[0])
        self._admit_fitting()

    def _admit(self, waiter: _Waiter) -> None:
        if waiter is self._waiting[0]:
            self._stop_timer()
        self._waiting.remove(waiter)
        if not waiter.turn.done():
            self._held[waiter.owner] = waiter.size
            self._free -= waiter.size
            waiter.turn.set_result(None)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

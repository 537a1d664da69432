"""Bounds the memory that large bodies take, from their download until their pages are done."""

import asyncio
from collections import deque

from crawlpolicy.network.clock import Clock
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.requests import Refused

#: Bodies up to this size are bounded by the number of requests at once.
LARGE = 512 * 1024

# The pages that fill the budget may be waiting, in a browser, for a host whose body waits here.
_LONGEST_STANDSTILL = 15.0


class BodyBudget:
    """Lets bodies into memory in the order of their arrival. One alone is never too large."""

    def __init__(self, clock: Clock, size: int) -> None:
        self._clock = clock
        self._free = size
        self._held: dict[object, int] = {}
        self._waiting: deque[tuple[object, int, asyncio.Future[None]]] = deque()
        self._timer: asyncio.TimerHandle | None = None

    async def reserve(self, owner: object, size: int) -> None:
        """Wait for room, which *owner* has until `release`."""
        self.release(owner)
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append((owner, size, turn))
        self._admit()
        await turn

    def release(self, owner: object) -> None:
        if size := self._held.pop(owner, 0):
            self._free += size
            self._stop_timer()
            self._admit()

    def turn_away(self) -> None:
        """Refuse the waiting bodies, leaving their URLs queued."""
        self._stop_timer()
        while self._waiting:
            if not (turn := self._waiting.popleft()[2]).done():
                turn.set_exception(Refused(INTERRUPTED))

    def _admit(self) -> None:
        while self._waiting and (self._waiting[0][1] <= self._free or not self._held):
            self._admit_first()
        if self._waiting and self._timer is None:
            self._timer = self._clock.call_later(_LONGEST_STANDSTILL, self._overdraw)

    def _overdraw(self) -> None:
        self._timer = None
        self._admit_first()
        self._admit()

    def _admit_first(self) -> None:
        owner, size, turn = self._waiting.popleft()
        if not turn.done():
            self._held[owner] = size
            self._free -= size
            turn.set_result(None)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

"""The time, passed in so that tests need not sleep."""

import asyncio
from collections.abc import Callable
from math import inf
from time import monotonic, time

_TICK = 0.5
_LEAST_SUSPENSION = 3.0


class Clock:
    """Seconds that never go back, and timers on the running event loop."""

    now = staticmethod(monotonic)
    #: Unlike `now`, this goes on while the machine sleeps.
    wall = staticmethod(time)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> asyncio.TimerHandle:
        # A timer may fire a moment early.
        return asyncio.get_running_loop().call_later(seconds + 0.001, callback)


class Suspensions:
    """Notices that this process was stopped or the machine slept, by a timer that comes late."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._timer: asyncio.TimerHandle | None = None
        self._ticked_at = inf
        self._woke_at = -inf

    def start(self) -> None:
        self._look()
        self._ticked_at = self._clock.wall()
        self._timer = self._clock.call_later(_TICK, self.start)

    def stop(self) -> None:
        self._ticked_at = inf
        if self._timer:
            self._timer.cancel()

    def any_since(self, moment: float) -> bool:
        # On waking, a download's time-out may come before the timer.
        self._look()
        return self._woke_at > moment

    def _look(self) -> None:
        if (wall := self._clock.wall()) - self._ticked_at > _LEAST_SUSPENSION:
            self._ticked_at, self._woke_at = wall, self._clock.now()

"""The time, passed in so that tests need not sleep."""

import asyncio
from collections.abc import Callable
from time import monotonic


class Clock:
    """Seconds that never go back, and timers on the running event loop."""

    now = staticmethod(monotonic)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> asyncio.TimerHandle:
        # A timer may fire a moment early.
        return asyncio.get_running_loop().call_later(seconds + 0.001, callback)

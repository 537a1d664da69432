"""Limits on the requests at once that several hosts share."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

_MOST_KEPT = 400
# A request has a socket, and may have a temporary file or a second socket for IPv6.
_FILES_OF_A_REQUEST = 2
_UNLIMITED = 10_000


class Slots:
    """So many requests at once. Hosts that find no room are called back in turn."""

    __slots__ = ("__weakref__", "_blocked", "_deferred", "size", "used")

    def __init__(self, size: int) -> None:
        self.size = size
        self.used = 0
        self._blocked: dict[Callable[[], None], None] = {}
        self._deferred: dict[Callable[[], None], None] = {}

    def has_room(self, admit: Callable[[], None]) -> bool:
        """If not, *admit* is called when there is."""
        if self.used >= self.size:
            self._blocked[admit] = None
        return self.used < self.size

    def is_crowded(self, resume: Callable[[], None]) -> bool:
        """Whether enough hosts are waiting already. If so, *resume* is called once few are."""
        if len(self._blocked) >= self.size:
            self._deferred[resume] = None
        return len(self._blocked) >= self.size

    def wake(self) -> None:
        while self._blocked and self.used < self.size:
            _pop_first(self._blocked)()
        # With no request under way, there would be no later call to resume the others.
        room = 2 * self.size - self.used - len(self._blocked) if self.used else len(self._deferred)
        for _ in range(min(room, len(self._deferred))):
            _pop_first(self._deferred)()


class Connections(NamedTuple):
    """How many requests may be under way, and how many connections may stay open for reuse."""

    active: int
    kept: int


def fit_connections(wanted: int) -> Connections:
    """As many as the limit on open files allows, once it is raised as far as needed."""
    wanted = wanted if wanted > 0 else _UNLIMITED
    # The state, feeds, name lookups and the extraction workers' pipes need files too.
    others = 64 + 4 * (os.cpu_count() or 1)
    limit = _raise_file_limit(others + _FILES_OF_A_REQUEST * wanted + _MOST_KEPT)
    spare = limit - min(others, limit * 2 // 3)
    kept = min(_MOST_KEPT, spare // 3)
    return Connections(max(1, min(wanted, (spare - kept) // _FILES_OF_A_REQUEST)), kept)


def _raise_file_limit(needed: int) -> int:
    if sys.platform == "win32":
        return needed
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return needed
    if hard != resource.RLIM_INFINITY:
        needed = min(needed, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
        return needed
    return soft


def _pop_first(callbacks: dict[Callable[[], None], None]) -> Callable[[], None]:
    first = next(iter(callbacks))
    del callbacks[first]
    return first

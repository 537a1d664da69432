"""Bounds the memory that sites' rules take, however many sites have long ones."""

import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from tempfile import TemporaryFile
from typing import IO, Any, Generic, TypeVar

T = TypeVar("T")

# Values as small as this are bounded by the number of hosts.
_SMALL = 1024
_RECENT = 16


class Spool:
    """Keeps values in memory up to a total size, and the rest in a temporary file."""

    def __init__(self, size: int) -> None:
        self._free = size
        #: Sizes that are free again. Any thread may add to these.
        self._released: list[int] = []
        self._end = 0
        self._load = lru_cache(_RECENT)(self._read)

    def keep(self, value: T, size: int) -> Callable[[], T]:
        """Return a function that gives the value, in any thread."""
        if size <= _SMALL:
            return _InMemory(value, 0, self._released)
        while self._released:
            self._free += self._released.pop()
        if size > self._free:
            # With no room on the disk, memory must do.
            with suppress(OSError):
                return self._write(pickle.dumps(value))
        self._free -= size
        return _InMemory(value, size, self._released)

    @cached_property
    def _file(self) -> IO[bytes]:
        return TemporaryFile(buffering=0)

    def _write(self, data: bytes) -> Callable[[], Any]:
        start = self._end
        if os.pwrite(self._file.fileno(), data, start) < len(data):
            raise OSError("the disk is full")
        self._end += len(data)
        return partial(self._load, start, len(data))

    def _read(self, start: int, size: int) -> Any:
        return pickle.loads(os.pread(self._file.fileno(), size, start))


class _InMemory(Generic[T]):
    """A value that gives its room back when nothing needs it any more."""

    __slots__ = ("_released", "_size", "_value")

    def __init__(self, value: T, size: int, released: list[int]) -> None:
        self._value, self._size, self._released = value, size, released

    def __call__(self) -> T:
        return self._value

    def __del__(self) -> None:
        if self._size:
            self._released.append(self._size)

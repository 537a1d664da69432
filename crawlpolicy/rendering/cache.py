"""What pages have loaded, kept in memory for the pages after them."""

import re
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from scrapy.http import Response

from crawlpolicy.network.responses import ResponseInfo
from crawlpolicy.policy.responses import rule_status

LIFETIME = 3600.0
_REST = 300.0
_MOST_FAILURES = 1000
_MAX_AGE = re.compile(r"""\bmax-age\s*=\s*"?(\d{1,12})""")
# An entry weighs more than its body.
_OVERHEAD = 2048


@dataclass(frozen=True, slots=True)
class Answer:
    """One response, with its headers' names in lower case."""

    status: int
    headers: dict[str, str]
    body: bytes
    #: Where it redirects to.
    location: str | None = None
    #: Its directives and opt-outs, which count if it is shown in a frame.
    info: ResponseInfo | None = None

    @property
    def is_passing(self) -> bool:
        """Whether it is a failure that the next request may not meet."""
        return rule_status(self.status, True).retried

    def lifetime(self, *, is_code: bool) -> float:
        """For how many seconds other pages may be given it."""
        if self.is_passing:
            return 0
        # Sites forbid keeping code so that a new release shows at once, not because it differs
        # from page to page.
        if is_code:
            return LIFETIME
        control, vary = (self.headers.get(name, "").lower() for name in ("cache-control", "vary"))
        if "no-store" in control or "no-cache" in control or "*" in vary or "referer" in vary:
            return 0
        return min(int(age[1]), LIFETIME) if (age := _MAX_AGE.search(control)) else LIFETIME


class Failures:
    """Gives a rest to what fails for page after page, since every try costs seconds of back-off."""

    def __init__(self) -> None:
        self._last: dict[Hashable, tuple[int, float, str]] = {}

    def add(self, key: Hashable, reason: str, now: float) -> None:
        count, _, _ = self._last.pop(key, (0, now, reason))
        self._last[key] = count + 1, now, reason
        if len(self._last) > _MOST_FAILURES:
            del self._last[next(iter(self._last))]

    def forget(self, key: Hashable) -> None:
        self._last.pop(key, None)

    def standing(self, key: Hashable, now: float) -> str | None:
        """Why it is not worth asking for now, if it is not."""
        count, when, reason = self._last.get(key, (0, now, ""))
        return reason if count > 1 and now < when + _REST else None


_Kept = TypeVar("_Kept", Answer, Response)


class Cache(Generic[_Kept]):
    """Holds *size* bytes, dropping what has not been used for longest."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._used = 0
        self._entries: OrderedDict[Hashable, tuple[_Kept, float]] = OrderedDict()

    def get(self, key: Hashable, now: float) -> _Kept | None:
        if key not in self._entries:
            return None
        answer, expiry = self._entries[key]
        self._entries.move_to_end(key)
        return answer if now < expiry else None

    def put(self, key: Hashable, answer: _Kept, expiry: float) -> None:
        self._forget(key)
        if _weight(answer) <= self._size:
            self._entries[key] = answer, expiry
            self._used += _weight(answer)
        while self._used > self._size:
            self._forget(next(iter(self._entries)))

    def _forget(self, key: Hashable) -> None:
        if entry := self._entries.pop(key, None):
            self._used -= _weight(entry[0])


def _weight(answer: Answer | Response) -> int:
    return len(answer.body) + _OVERHEAD

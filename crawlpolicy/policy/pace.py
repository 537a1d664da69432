"""How long to leave one host alone. Times are seconds on any clock, passed in."""

from dataclasses import dataclass
from math import inf

_LEAST_PENALTY = 1.0
_RECOVERY = 0.75
_NEGLIGIBLE = 0.005

# A second 429 soon after a recovery shows a standing limit. The gap then settles a little above
# the one that failed and creeps down from there, since each new 429 costs seconds.
_RECOVERED = 3
_FORGOTTEN = 300
_LEAST_FLOOR = 0.12
_MARGIN = 1.35
_CREEP = 0.996


@dataclass(slots=True)
class Pace:
    """One host's gap between requests, as its wishes and answers have set it."""

    delay: float
    crawl_delay: float = 0.0
    #: The gap that 429s have imposed, and the one it recovers to quickly.
    penalty: float = 0.0
    floor: float = 0.0
    ended_at: float = -inf
    rest_until: float = -inf
    _times: tuple[float, ...] = ()
    _latency: float = 0.0
    _slowed_at: float = -inf
    _successes: int = _FORGOTTEN

    @property
    def gap(self) -> float:
        """The least time from the end of one response to the start of the next request."""
        return max(self.delay, self.crawl_delay, self.penalty, self.delay and self._latency)

    @property
    def latency(self) -> float:
        return self._latency

    @property
    def ready_at(self) -> float:
        return max(self.ended_at + self.gap, self.rest_until)

    def ended(self, now: float) -> None:
        self.ended_at = max(self.ended_at, now)

    def answered(self, seconds: float) -> None:
        self._times = times = (*self._times[-4:], seconds)
        # The shorter mean notices a struggling server early; the longer one is slow to forget it.
        self._latency = max(sum(times) / len(times), sum(times[-3:]) / len(times[-3:]))

    def succeeded(self, sent_at: float) -> None:
        if not self.penalty or sent_at < self._slowed_at:
            self._successes += not self.penalty
            return
        self._successes += 1
        self.floor *= _CREEP if self._successes < _FORGOTTEN else _RECOVERY
        self.penalty = max(self.penalty * _RECOVERY, self.floor)
        if self.penalty < _NEGLIGIBLE:
            self.penalty = self.floor = 0.0

    def slow_down(self, now: float, sent_at: float) -> None:
        """Halve the rate. Requests that were under way together count as one."""
        if sent_at < self._slowed_at:
            return
        gap = self.gap
        if _RECOVERED <= self._successes < _FORGOTTEN:
            self.floor = max(_LEAST_FLOOR, gap * _MARGIN)
        self.penalty = max(_LEAST_PENALTY, 2 * gap)
        self._slowed_at = now
        self._successes = 0

    def rest(self, now: float, seconds: float) -> None:
        self.rest_until = max(self.rest_until, now + seconds)


def back_off(attempts: int) -> float:
    """The rest after a URL's latest failed attempt."""
    return float(2 ** min(attempts - 1, 8))

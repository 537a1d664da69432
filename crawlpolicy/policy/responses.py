"""What a server's answer, or the lack of one, asks of a crawler."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from functools import cache
from http.client import responses
from typing import NamedTuple

from crawlpolicy.policy.outcomes import Outcome, Verdict

REDIRECTS = frozenset({301, 302, 303, 307, 308})

_SECONDS = re.compile(r"\s*(\d{1,300}(?:\.\d+)?)\s*", re.ASCII)


class Action(Enum):
    """What the crawler does about an answer."""

    ACCEPT = auto()
    SKIP = auto()
    BACK_OFF = auto()
    SLOW_DOWN = auto()
    STOP = auto()


class Ruling(NamedTuple):
    """The action for an answer, with its verdict."""

    action: Action
    #: What becomes of the URL if this stays the answer.
    verdict: Verdict

    @property
    def retried(self) -> bool:
        return self.action in (Action.BACK_OFF, Action.SLOW_DOWN)


@cache
def rule_status(status: int, wait_on_503: bool) -> Ruling:
    said = f"HTTP {status} {responses.get(status, '')}".rstrip()
    if status in (426, 505):
        said += ": the server may speak only HTTP/2, and the crawler speaks HTTP/1.1"
    if 200 <= status < 400:
        return Ruling(Action.ACCEPT, Verdict(Outcome.OK, said))
    if status == 429:
        return Ruling(Action.SLOW_DOWN, Verdict(Outcome.RATE_LIMITED, said))
    if status == 503 and not wait_on_503:
        return Ruling(Action.STOP, Verdict(Outcome.HOST_STOPPED, said))
    if status >= 500 or status == 408:
        return Ruling(Action.BACK_OFF, Verdict(Outcome.HTTP_ERROR, said))
    if status in (401, 403):
        return Ruling(Action.SKIP, Verdict(Outcome.ACCESS_DENIED, said))
    return Ruling(Action.SKIP, Verdict(Outcome.HTTP_ERROR, said))


def rule_network_error(cause: str) -> Ruling:
    return Ruling(Action.BACK_OFF, Verdict(Outcome.INVALID_URL, cause))


def retry_after(value: str, now: datetime, server_date: str | None = None) -> float:
    """The seconds that a Retry-After header asks for; none if it cannot be read."""
    # A proxy joins repeated headers with commas.
    numbers = [_SECONDS.fullmatch(part) for part in value.split(",")]
    if all(numbers):
        return max(float(seconds[1]) for seconds in numbers if seconds)
    if (until := http_date(value)) is None:
        return 0.0
    # Whichever of the two clocks is behind makes the wait longer, never shorter.
    now = min(now, http_date(server_date or "") or now)
    return max(0.0, (until - now).total_seconds())


def http_date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def too_large(limit: int) -> Verdict:
    size = f"{limit / 2**20:.4g} MiB" if limit >= 2**20 else f"{limit:,} bytes"
    return Verdict(Outcome.TOO_LARGE, f"the body is larger than {size}")

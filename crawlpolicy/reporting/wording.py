"""Numbers and outcomes as a person would say them."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from crawlpolicy.policy.outcomes import Outcome

Tone = Literal["good", "waiting", "wish", "failed", "skipped"]


class Meaning(NamedTuple):
    """How an outcome is coloured and explained."""

    tone: Tone
    words: str


_MEANINGS: dict[str, Meaning] = {
    Outcome.OK: Meaning("good", "crawled, processed or both"),
    Outcome.UNCHANGED: Meaning("good", "the same as in the last round"),
    Outcome.REDIRECTED: Meaning("skipped", "led to another URL"),
    Outcome.DUPLICATE: Meaning("skipped", "the same as another page"),
    Outcome.NOT_MATCHED: Meaning("skipped", "not wanted by the rules"),
    Outcome.OUT_OF_SCOPE: Meaning("skipped", "outside the scope"),
    Outcome.TRAP: Meaning("skipped", "part of an endless or useless set of URLs"),
    Outcome.ROBOTS_BLOCKED: Meaning("wish", "forbidden by robots.txt"),
    Outcome.META_BLOCKED: Meaning("wish", "marked noindex or nofollow"),
    Outcome.USAGE_RESERVED: Meaning("wish", "reserved against this purpose"),
    Outcome.PENDING: Meaning("waiting", "still in the queue"),
    Outcome.LIMIT_REACHED: Meaning("waiting", "beyond a limit"),
    Outcome.HOST_STOPPED: Meaning("waiting", "queued for a stopped host"),
    Outcome.RATE_LIMITED: Meaning("failed", "refused with 429 each time"),
    Outcome.ACCESS_DENIED: Meaning("failed", "refused, or behind a wall"),
    Outcome.HTTP_ERROR: Meaning("failed", "answered with an error"),
    Outcome.INVALID_URL: Meaning("failed", "malformed or unreachable"),
    Outcome.INSECURE: Meaning("failed", "not reachable securely"),
    Outcome.TOO_LARGE: Meaning("failed", "over the size limit"),
    Outcome.EXTRACT_FAILED: Meaning("failed", "fetched, but not extracted"),
    Outcome.NEEDS_BROWSER: Meaning("failed", "empty until its scripts run"),
}


def meaning(outcome: str) -> Meaning:
    return _MEANINGS[outcome]


def program() -> str:
    """The program through which the user runs our commands."""
    return "scrapy" if Path(sys.argv[0]).stem == "scrapy" else "crawlpolicy"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 9.95:
        return f"{max(seconds, 0):.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours // 24} days"
    if hours:
        return f"{hours} h {minutes} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def size(count: float) -> str:
    for unit in ("B", "kB", "MB"):
        if count < 999.5:
            return f"{count:.0f} {unit}"
        count /= 1000
    return f"{count:.1f} GB"

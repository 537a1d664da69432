"""A wrong setting gets one line before the run, as a wrong argument does."""

from collections.abc import Callable
from math import inf

from scrapy.settings import BaseSettings

from crawlpolicy.job.errors import ArgumentError, quoted

_COUNTS = (
    "CONCURRENT_REQUESTS_PER_DOMAIN",
    "CRAWLPOLICY_EXTRACT_WORKERS",
    "CRAWLPOLICY_FAILURE_STREAK",
    "CRAWLPOLICY_RENDER_CACHE_SIZE",
    "CRAWLPOLICY_RENDER_SCROLLS",
    "CRAWLPOLICY_TRAP_PAGES",
    "CRAWLPOLICY_TRAP_REPEATS",
    "DOWNLOAD_MAXSIZE",
    "PLAYWRIGHT_MAX_CONTEXTS",
    "RETRY_TIMES",
)
_TIMES = (
    "CRAWLPOLICY_MAX_WAIT",
    "CRAWLPOLICY_STALE_ROUND_HOURS",
    "CRAWLPOLICY_STATE_PATIENCE",
    "DOWNLOAD_DELAY",
)
_TIME_LIMITS = (
    "CRAWLPOLICY_EXTRACT_TIMEOUT",
    "CRAWLPOLICY_LEASE_SECONDS",
    "CRAWLPOLICY_RENDER_TIMEOUT",
    "CRAWLPOLICY_ROBOTS_TIMEOUT",
    "DOWNLOAD_TIMEOUT",
)
_SWITCHES = ("CRAWLPOLICY_HTTPS_ONLY", "ROBOTSTXT_OBEY")


def check_settings(settings: BaseSettings) -> None:
    kinds: list[tuple[tuple[str, ...], str, Callable[[str], bool]]] = [
        (_COUNTS, "a whole number", lambda name: settings.getint(name) >= 0),
        (_TIMES, "a number from 0 up", lambda name: 0 <= settings.getfloat(name) < inf),
        (_TIME_LIMITS, "a number above 0", lambda name: 0 < settings.getfloat(name) < inf),
        (_SWITCHES, "True or False", lambda name: settings.getbool(name) in (True, False)),
    ]
    for names, kind, fits in kinds:
        for name in names:
            try:
                wrong = settings[name] is not None and not fits(name)
            except (TypeError, ValueError):
                wrong = True
            if wrong:
                raise ArgumentError(f"{name}: must be {kind}, not {quoted(settings[name])}")

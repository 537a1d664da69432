"""When the time that a sitemap's `lastmod` names is over."""

import re
from datetime import UTC, datetime, time, timedelta, timezone

_LAST_ZONE = timezone(timedelta(hours=-12))
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:-(\d\d))?")
_CLOCK = re.compile(r"[T ]\d\d(:?\d\d)?(:?\d\d)?")


def if_over(lastmod: str | None, now: datetime | None = None) -> str | None:
    """*lastmod* if a later edit would have to change it. One that cannot be read never is over."""
    try:
        if lastmod and _end_of(lastmod.upper()) <= (now or datetime.now(UTC)):
            return lastmod
    except (ValueError, OverflowError):
        pass
    return None


def _end_of(lastmod: str) -> datetime:
    period = _YEAR_OR_MONTH.fullmatch(lastmod)
    if period:
        month = datetime(int(period[1]), int(period[2] or 12), 1, tzinfo=_LAST_ZONE)
        return (month + timedelta(days=31)).replace(day=1)
    start, clock = datetime.fromisoformat(lastmod), _CLOCK.search(lastmod)
    # Generators that know only the day write its midnight, in a zone that need not be theirs.
    if clock is None or start.time() == time():
        return datetime.combine(start.date(), time(), _LAST_ZONE) + timedelta(days=1)
    seconds = 3600 // 60 ** (clock.lastindex or 0)
    return start.replace(tzinfo=start.tzinfo or _LAST_ZONE) + timedelta(seconds=seconds)

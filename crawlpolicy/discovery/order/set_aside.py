"""When the families that were set aside get their turn."""

import zlib
from collections.abc import Mapping
from typing import NamedTuple, Self

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.lanes import Lanes
from crawlpolicy.discovery.waste.families import all_families
from crawlpolicy.discovery.waste.stats import HOPELESS, IDLE_PROVEN, FamilyStats

#: One fetch in so many is spent on these families.
TRY_EVERY = 12
_WIDEST_SPREAD = 200


class SetAside(NamedTuple):
    """The family to take from next, and how many of its URLs."""

    lane: str
    size: int
    #: It has paid after all, or its try is due.
    is_due: bool
    #: It goes after the URLs that are not wanted.
    is_hopeless: bool

    @classmethod
    def among(cls, host: Lanes, free: Mapping[str, int], fetched: int, most: int) -> Self | None:
        names = sorted(name for name in free if name.startswith(lanes.FAMILY))
        stats = {name: host.notes(name, FamilyStats) for name in names}
        for name in names:
            if stats[name].pays:
                return cls(name, min(free[name], most), is_due=True, is_hopeless=False)
        if not names:
            return None
        # The fewer parameters a family has, the likelier its pages are real.
        best = min(names, key=lambda name: (stats[name].idle, name.count("&"), "?" in name))
        idle, tries = stats[best].idle, sum(each.tries for each in all_families(host))
        # Few are taken at once while each answer may decide the family's fate.
        count = min(free[best], most, 1 + idle // 8)
        return cls(best, count, fetched >= TRY_EVERY * (tries + 1), idle >= HOPELESS)


def spread(host: Lanes, lane: str) -> int:
    """How many URLs at a lane's head to pass over, so that a family is not judged by one corner."""
    if not lane.startswith(lanes.FAMILY):
        return 0
    stats = host.notes(lane, FamilyStats)
    if stats.pays or not 0 < stats.idle < IDLE_PROVEN:
        return 0
    return zlib.crc32(b"%d" % stats.idle) % min(host[lane].queued, _WIDEST_SPREAD)

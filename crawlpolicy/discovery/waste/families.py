"""Which URLs are given up for what the pages like them have shown.

A family that never pays, such as a wiki's edit pages, is set aside in its lane, and cut if its
pages are also noindex or near-duplicates. A space whose pages are near-duplicates for long, such
as a calendar, is taken for endless: links into it from such pages wait in its lane, and are cut.
"""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.lanes import Lanes
from crawlpolicy.discovery.urls.links import adds_filter, is_pagination, view_of
from crawlpolicy.discovery.urls.template import UrlTemplate
from crawlpolicy.discovery.urls.words import FixedWords
from crawlpolicy.discovery.waste.stats import FamilyStats

_MOST_FAMILIES = 120
_MOST_PLAIN_FAMILIES = 60
_MOST_SPACES = 64
_MOST_VIEWS = 8

# What an idle page weighs, where `Traps.pages` of evidence cut a family.
_NEAR_DUPLICATE = 4
_NOINDEX = 20
_DEAD_END = 60
_NEAR_DUPLICATE_VIEW = 50
_NOINDEX_VIEW = 250
_FEWEST_PAGES = 5


class IdlePage(NamedTuple):
    """A page that gave no item and showed no new wanted URL."""

    #: The page that linked to it, if that had content of its own.
    parent: str | None = None
    noindex: bool = False
    nofollow: bool = False
    near_duplicate: bool = False


class Family:
    """A URL's family on its host."""

    def __init__(self, host: Lanes, url: str, *, is_wanted: bool) -> None:
        self._host, self._url = host, UrlTemplate.of(url)
        self._name = self._url.family(host.notes(lanes.WORDS, FixedWords).fixed)
        #: Wanted URLs do not speak for unwanted ones that are spelt alike.
        self.lane = lanes.FAMILY + "-" * (not is_wanted) + self._name

    @property
    def stats(self) -> FamilyStats:
        return self._host.notes(self.lane, FamilyStats)

    @property
    def is_paying(self) -> bool:
        """Whether its last page paid, and some page gave an item."""
        return self.stats.items and not self.stats.idle

    def is_promising(self, *, is_chosen: bool) -> bool:
        """Whether a new wanted link to it is worth something. A process rule may have chosen it."""
        if self.stats.is_tried:
            return self.stats.has_paid
        return is_chosen or not self._needs_trial

    def must_wait(self, *, is_link: bool) -> bool:
        """Whether it has gone last, or has yet to show that it pays."""
        if is_link and not self.stats.has_paid and self._needs_trial:
            return self._has_room
        return self.stats.goes_last

    def cut_reason(self, lane: str, parent: str, *, is_named: bool, had_item: bool) -> str | None:
        """Why a link from *parent* that waits in *lane* is given up, if it is.

        *is_named* says that the user's process rule names it.
        """
        if lane.startswith(lanes.SPACE) and (cut := self._host.notes(lane, FamilyStats).cut_reason):
            return cut
        if is_named:
            return None
        if self._url.parameters and adds_filter(self._url.url, parent):
            space = Space(self._host, self._url.url).stats
            if space.cut_reason and not space.has_content:
                return space.cut_reason
        if self.stats.cut_reason and not (had_item or is_pagination(self._url.url, parent)):
            return self.stats.cut_reason
        return None

    def count_paid(self, *, has_item: bool) -> None:
        if not self.is_paying:
            self._edit().count_paid(has_item=has_item)

    def count_links(self, fed: Iterable["Family"]) -> None:
        """A page has added URLs of these families to the queue, and none is promising."""
        if not self.stats.items:
            feeds = {*self.stats.feeds, *(each.lane for each in fed)} - {self.lane}
            self._edit().feeds = sorted(feeds)[:_MOST_FAMILIES]

    def count_idle(self, page: IdlePage, lane: str, enough: int) -> None:
        """*lane* is where the page was taken from. *enough* evidence cuts a family, unless 0."""
        self._host.edit_notes(lanes.WORDS, FixedWords).mask(self._url.segments)
        _count_try(self._host, lane, is_idle=lane != self.lane)
        stats = self._edit()
        stats.idle += 1
        stats.failed_at = None
        if stats.items or stats.cut_reason:
            return
        weight = self._weight(page, enough)
        if not weight:
            stats.reset_waste_evidence()
            return
        stats.waste += 1
        stats.evidence += weight
        if stats.waste >= _FEWEST_PAGES and stats.evidence >= stats.doubled(enough) > 0:
            self._cut_unless_it_feeds("noindex" if page.noindex else "near-duplicates")

    def _weight(self, page: IdlePage, enough: int) -> int:
        url = self._url
        # A manual's folder for some language may hold a few translations among many copies.
        if not (page.noindex or (page.near_duplicate and url.parameters)):
            return 0
        is_view = self._is_view(page.parent)
        has_plain_path = url.is_plain or not (url.parameters or url.has_namespace)
        is_own_page = has_plain_path and not (is_view and self._ends_in_fixed_word)
        if is_own_page and not page.nofollow:
            # Any number of expired adverts may come before a live one.
            return 0
        if is_view:
            return _NOINDEX_VIEW if page.noindex else _NEAR_DUPLICATE_VIEW
        if page.noindex and page.nofollow and not url.is_plain:
            return _DEAD_END
        # A calendar may have events after any number of empty days.
        if url.is_dated:
            return 1
        if page.noindex:
            return _NOINDEX
        # One trap may have many families, as a code browser's views of each file do.
        wasted = sum(each.waste for each in all_families(self._host))
        return _NEAR_DUPLICATE_VIEW if wasted >= enough / 2 else _NEAR_DUPLICATE

    def _is_view(self, parent: str | None) -> bool:
        view = parent and view_of(self._url.url, parent)
        if not (view and parent):
            return False
        views = self._edit().views
        key, digest = str(zlib.crc32(view.encode())), zlib.crc32(parent.encode())
        before = views.pop(key, digest)
        views[key] = digest
        if len(views) > _MOST_VIEWS:
            del views[next(iter(views))]
        return before != digest

    def _cut_unless_it_feeds(self, fault: str) -> None:
        stats = self._edit()
        fed = [self._host.notes(name, FamilyStats) for name in stats.feeds]
        hopeful = [each for each in fed if not each.never_pays]
        if any(each.has_paid for each in hopeful):
            stats.leads += 1
            stats.reset_waste_evidence()
        elif not hopeful:
            stats.cut_reason = (
                f"is of a family that never pays ({self._name}): "
                f"{stats.waste:,} such pages in a row were {fault} and led to nothing new"
            )

    def _edit(self) -> FamilyStats:
        """On a host with too many families, the counts of a further one are thrown away."""
        return self._host.edit_notes(self.lane, FamilyStats) if self._has_room else FamilyStats()

    @property
    def _ends_in_fixed_word(self) -> bool:
        return self._name != self._url.family()

    @property
    def _needs_trial(self) -> bool:
        return (self._ends_in_fixed_word or not self._url.is_plain) and not self._url.is_paged

    @property
    def _has_room(self) -> bool:
        most = _MOST_PLAIN_FAMILIES if self._url.is_plain else _MOST_FAMILIES
        return self.lane in self._host or len(all_families(self._host)) < most


class Space:
    """A URL's space on its host: the families that would be one trap, if they were endless."""

    def __init__(self, host: Lanes, url: str, lane: str = "") -> None:
        """A URL that was taken from a space's *lane* counts for that one."""
        self._host, self._url = host, UrlTemplate.of(url)
        self.lane = lane if lane.startswith(lanes.SPACE) else lanes.SPACE + self._url.space
        if self.lane not in host and len(host.all_notes(lanes.SPACE, FamilyStats)) >= _MOST_SPACES:
            self.lane = f"{lanes.SPACE}others"

    @property
    def stats(self) -> FamilyStats:
        return self._host.notes(self.lane, FamilyStats)

    def count(self, enough: int, *, near_duplicate: bool) -> None:
        """Note a fetched page. *enough* near-duplicates in a row show that the space is endless."""
        if self.stats.has_content and not near_duplicate:
            return
        stats = self._host.edit_notes(self.lane, FamilyStats)
        stats.has_content = not near_duplicate
        if stats.cut_reason:
            return
        stats.waste = stats.waste + 1 if near_duplicate else 0
        stats.doubted |= stats.waste >= enough / 50
        if stats.waste >= self._longest_run(enough):
            stats.cut_reason = (
                f"is one of an endless set ({self.lane.removeprefix(lanes.SPACE)}): "
                f"{stats.waste:,} such pages in a row had nothing new and led to nothing wanted"
            )

    def _longest_run(self, enough: int) -> float:
        if self._url.is_plain:
            # Nothing in such a URL speaks of a trap, so the pages must say it for longer.
            return enough * 2.5
        # One trap may have many spaces, such as a calendar's days, weeks and months.
        spent = sum(each.waste for each in self._host.all_notes(lanes.SPACE, FamilyStats).values())
        return enough / 20 if spent >= 1.5 * enough else enough


def all_families(host: Lanes) -> list[FamilyStats]:
    return list(host.all_notes(lanes.FAMILY, FamilyStats).values())


def count_failure(host: Lanes, lane: str, fetched: int) -> None:
    """A URL from this lane gave no page. That is no reason to cut the others."""
    if lane.startswith(lanes.FAMILY) and not (stats := host.notes(lane, FamilyStats)).pays:
        if not stats.is_tried:
            stats.failed_at = fetched
        _count_try(host, lane, is_idle=True)


def always_fails(host: Lanes, lane: str, fetched: int) -> bool:
    """Whether the host has given pages since this lane's family began to fail."""
    failed_at = host.notes(lane, FamilyStats).failed_at if lane.startswith(lanes.FAMILY) else None
    return failed_at is not None and failed_at < fetched


def _count_try(host: Lanes, lane: str, *, is_idle: bool) -> None:
    if lane.startswith(lanes.FAMILY):
        stats = host.edit_notes(lane, FamilyStats)
        stats.tries += 1
        stats.idle += is_idle

"""Families of URLs that never pay, such as a wiki's edit pages: they go last, and may be cut.

A page pays if it gives an item or shows a new wanted URL. Each family has a lane, which holds the
URLs that were set aside, and whose notes say how its pages have done:

- `items`: one has given an item, so the family is never cut.
- `leads`: how many have only shown wanted URLs. Each doubles what it takes to cut the family.
- `idle`: how many in a row have not paid, and `tries`: how many of all those were set aside.
- `waste`: how many of the latest were also noindex or near-duplicates, `evidence`: what they
  weigh, `feeds`: the families that they added URLs to, and `views`: see `_is_view`.
- `failed_at`: how many pages the host had given when the family's first URL failed.
- `cut`: why its URLs are given up.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.lanes import Lanes
from crawlpolicy.discovery.urls.families import family_of
from crawlpolicy.discovery.urls.shapes import is_dated, is_plain
from crawlpolicy.discovery.urls.views import is_paged, is_pagination, view_of
from crawlpolicy.discovery.urls.words import fixed_words, learn_word

Notes = Mapping[str, Any]

_MOST_FAMILIES = 120
_MOST_PLAIN_FAMILIES = 60
_MOST_VIEWS = 8
_MOST_DOUBLINGS = 10
#: After so many idle pages in a row a family goes last: if it has never paid, and if it has.
_IDLE_UNPROVEN = 3
_IDLE_PROVEN = 50
#: Until then, it still goes before the URLs that are not wanted.
_HOPELESS = 20
#: One fetch in so many is spent on the families that were set aside.
TRY_EVERY = 12
_WIDEST_SPREAD = 200

# What a page weighs, where `Traps.pages` of evidence cut a family.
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
    """A URL's family, and how its pages have done."""

    def __init__(self, host: Lanes, url: str, *, is_wanted: bool) -> None:
        self._host, self._url = host, url
        self._spelling = family_of(url, fixed_words(host))
        #: Wanted URLs do not speak for unwanted ones that are spelt alike.
        self.lane = lanes.SET_ASIDE + "-" * (not is_wanted) + self._spelling

    @property
    def is_paying(self) -> bool:
        """Whether its last page paid, and some page gave an item."""
        return "items" in self._notes and "idle" not in self._notes

    def is_promising(self, *, is_chosen: bool) -> bool:
        """Whether a new wanted link to it is worth something. A process rule may have chosen it."""
        if self._notes:
            return _has_paid(self._notes)
        return is_chosen or not self._needs_trial

    def must_wait(self, *, is_link: bool) -> bool:
        """Whether it has gone last, or has yet to show that it pays."""
        if is_link and not _has_paid(self._notes) and self._needs_trial:
            return self._has_room
        return _is_last(self._notes)

    def cut_reason(self, parent: str, enough: int) -> str | None:
        """Why the URL is given up, if it is. *parent* linked to it."""
        if "cut" in self._notes and enough and not is_pagination(self._url, parent):
            return f"{self._notes['cut']} (CRAWLPOLICY_TRAP_PAGES={enough})"
        return None

    def count_paid(self, *, has_item: bool) -> None:
        if self.is_paying or not self._has_room:
            return
        notes = self._host.edit(self.lane).notes
        for name in ("idle", "cut", "failed_at"):
            notes.pop(name, None)
        _acquit(notes, has_led=not has_item)
        if has_item:
            notes["items"] = True

    def count_links(self, fed: Iterable["Family"]) -> None:
        """A page has added URLs of these families to the queue, and none is promising."""
        if "items" not in self._notes and self._has_room:
            notes = self._host.edit(self.lane).notes
            feeds = {*notes.get("feeds", ()), *(each.lane for each in fed)} - {self.lane}
            notes["feeds"] = sorted(feeds)[:_MOST_FAMILIES]

    def count_idle(self, page: IdlePage, lane: str, enough: int) -> None:
        """*lane* is where the page was taken from. *enough* evidence cuts a family, unless 0."""
        learn_word(self._host, self._url)
        _count_try(self._host, lane, is_idle=lane != self.lane)
        if not self._has_room:
            return
        notes = self._host.edit(self.lane).notes
        notes["idle"] = _idle(notes) + 1
        notes.pop("failed_at", None)
        if "items" in notes or "cut" in notes:
            return
        # A manual's folder for some language may hold a few translations among many copies.
        if not (page.noindex or (page.near_duplicate and "?" in self._url)):
            _acquit(notes, has_led=False)
            return
        notes["waste"] = notes.get("waste", 0) + 1
        notes["evidence"] = notes.get("evidence", 0) + self._weight(page, enough)
        if notes["waste"] >= _FEWEST_PAGES and notes["evidence"] >= _doubled(enough, notes) > 0:
            self._judge(notes, "noindex" if page.noindex else "near-duplicates")

    def _weight(self, page: IdlePage, enough: int) -> int:
        if self._is_view(page.parent):
            return _NOINDEX_VIEW if page.noindex else _NEAR_DUPLICATE_VIEW
        if page.noindex and page.nofollow and not is_plain(self._url):
            return _DEAD_END
        # A calendar may have events after any number of empty days.
        if is_dated(self._url):
            return 1
        if page.noindex:
            return _NOINDEX
        # One trap may have many families, as a code browser's views of each file do.
        wasted = sum(self._host[name].notes.get("waste", 0) for name in _families(self._host))
        return _NEAR_DUPLICATE_VIEW if wasted >= enough / 2 else _NEAR_DUPLICATE

    def _is_view(self, parent: str | None) -> bool:
        """`views` has, for each way to link to a view, a digest of the last page that did so."""
        view = parent and view_of(self._url, parent)
        if not (view and parent):
            return False
        views = self._host.edit(self.lane).notes.setdefault("views", {})
        key, digest = str(zlib.crc32(view.encode())), zlib.crc32(parent.encode())
        before = views.pop(key, digest)
        views[key] = digest
        if len(views) > _MOST_VIEWS:
            del views[next(iter(views))]
        return bool(before != digest)

    def _judge(self, notes: dict[str, Any], fault: str) -> None:
        """Cut it, unless it feeds a family that pays or yet may."""
        fed = [_notes_of(self._host, name) for name in notes.get("feeds", ())]
        others = [each for each in fed if not _never_pays(each)]
        if any(map(_has_paid, others)):
            _acquit(notes, has_led=True)
        elif not others:
            notes["cut"] = (
                f"is of a family that never pays ({self._spelling}): "
                f"{notes['waste']:,} such pages in a row were {fault} and led to nothing new"
            )

    @property
    def _notes(self) -> Notes:
        return _notes_of(self._host, self.lane)

    @property
    def _needs_trial(self) -> bool:
        ends_in_fixed_word = self._spelling != family_of(self._url)
        return (ends_in_fixed_word or not is_plain(self._url)) and not is_paged(self._url)

    @property
    def _has_room(self) -> bool:
        if self.lane in self._host:
            return True
        most = _MOST_PLAIN_FAMILIES if is_plain(self._url) else _MOST_FAMILIES
        return sum(1 for _ in _families(self._host)) < most


def count_failure(host: Lanes, lane: str, fetched: int) -> None:
    """A URL from this lane gave no page. That is no reason to cut the others."""
    if lane.startswith(lanes.SET_ASIDE) and not pays(host[lane].notes):
        if not host[lane].notes:
            host.edit(lane).notes["failed_at"] = fetched
        _count_try(host, lane, is_idle=True)


def always_fails(host: Lanes, lane: str, fetched: int) -> bool:
    """Whether the host has given pages since this lane's family began to fail."""
    return bool(_notes_of(host, lane).get("failed_at", fetched) < fetched)


class SetAside(NamedTuple):
    """The lanes with URLs that were set aside, by their place in the order."""

    #: One that has paid after all, or whose try is due.
    first: str | None
    #: The least tried of the others, before or else after the URLs that are not wanted.
    hopeful: str | None = None
    last: str | None = None

    @classmethod
    def among(cls, host: Lanes, free: Iterable[str], fetched: int) -> "SetAside":
        names = sorted(name for name in free if name.startswith(lanes.SET_ASIDE))
        if not names:
            return cls(None)
        for name in names:
            if pays(host[name].notes):
                return cls(name)
        # The fewer parameters a family has, the likelier its pages are real.
        best = min(names, key=lambda name: (_idle(host[name].notes), name.count("&"), "?" in name))
        tries = sum(host[name].notes.get("tries", 0) for name in _families(host))
        if fetched >= TRY_EVERY * (tries + 1):
            return cls(best)
        if _idle(host[best].notes) < _HOPELESS:
            return cls(None, hopeful=best)
        return cls(None, last=best)


def pays(notes: Notes) -> bool:
    return _has_paid(notes) and not _is_last(notes)


def may_soon_be_cut(notes: Notes) -> bool:
    return "cut" in notes or ("waste" in notes and _idle(notes) < _HOPELESS)


def batch_size(notes: Notes, most: int) -> int:
    """Few are taken at once while each answer may decide the family's fate."""
    if pays(notes):
        return most
    return min(most, 1 + _idle(notes) // 8)


def spread(host: Lanes, lane: str) -> int:
    """How many URLs at a lane's head to pass over, so that a family is not judged by one corner."""
    if not lane.startswith(lanes.SET_ASIDE) or pays(host[lane].notes):
        return 0
    idle = _idle(host[lane].notes)
    if not 0 < idle < _IDLE_PROVEN:
        return 0
    return zlib.crc32(b"%d" % idle) % min(host[lane].queued, _WIDEST_SPREAD)


def _families(host: Lanes) -> Iterator[str]:
    return (name for name in host if name.startswith(lanes.SET_ASIDE))


def _idle(notes: Notes) -> int:
    return int(notes.get("idle", 0))


def _has_paid(notes: Notes) -> bool:
    return "items" in notes or "leads" in notes


def _is_last(notes: Notes) -> bool:
    if "items" in notes:
        return _idle(notes) >= _IDLE_PROVEN
    return _idle(notes) >= min(_IDLE_PROVEN, _doubled(_IDLE_UNPROVEN, notes))


def _never_pays(notes: Notes) -> bool:
    if "cut" in notes or _idle(notes) >= _doubled(_HOPELESS, notes):
        return "items" not in notes
    return "waste" in notes and not _has_paid(notes)


def _doubled(patience: int, notes: Notes) -> int:
    return patience << min(int(notes.get("leads", 0)), _MOST_DOUBLINGS)


def _acquit(notes: dict[str, Any], *, has_led: bool) -> None:
    for name in ("waste", "evidence", "feeds"):
        notes.pop(name, None)
    if has_led:
        notes["leads"] = notes.get("leads", 0) + 1


def _count_try(host: Lanes, lane: str, *, is_idle: bool) -> None:
    if lane.startswith(lanes.SET_ASIDE):
        notes = host.edit(lane).notes
        notes["tries"] = notes.get("tries", 0) + 1
        notes["idle"] = _idle(notes) + is_idle


def _notes_of(host: Lanes, lane: str) -> Notes:
    if lane in host:
        return host[lane].notes
    return {}

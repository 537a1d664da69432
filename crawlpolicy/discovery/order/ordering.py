"""Which lane a URL joins, and which lanes are fetched from next."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.lanes import Lanes
from crawlpolicy.discovery.order.bandit import Bandit, Rewards
from crawlpolicy.discovery.order.set_aside import TRY_EVERY, SetAside
from crawlpolicy.discovery.order.traits import PageWorth, TraitFinder, Traits
from crawlpolicy.discovery.urls.words import FixedWords
from crawlpolicy.discovery.waste.stats import FamilyStats

_FIRST = (lanes.NEXT, lanes.HIGH, lanes.STARTS, lanes.SITEMAPS)
_LAST = (lanes.LOW, lanes.RETURNED)

# As a host's lanes grow many, new ones tell fewer traits apart.
_MANY_LANES = 200
_MOST_LANES = 350
#: A choice commits to one more fetch for every so many that have been learnt from.
_TRIES_PER_COMMITMENT = 20


class LinkContext(NamedTuple):
    """How a page showed a link."""

    place: str = ""
    anchor: str = ""
    origin: PageWorth = PageWorth.NOTHING
    #: It leads to the page's next page.
    is_next: bool = False
    #: The lane that the page came from.
    feeder: str = ""
    #: The page has content of its own, so the link is no trap's.
    vouches: bool = False
    #: The lane of the endless set that it seems to be part of.
    doubt: str | None = None
    #: Why it is a trap for certain.
    trap: str | None = None


NO_CONTEXT = LinkContext()


class QueuedLink(NamedTuple):
    """A URL that is about to be queued."""

    url: str
    source: str
    #: Fetching it gives an item.
    wanted: bool
    is_sitemap: bool = False
    priority: int = 0
    start: str = ""
    context: LinkContext = NO_CONTEXT
    #: It has given its item on sight, and is fetched for its links alone.
    is_item: bool = False


class Room(NamedTuple):
    """What a host can take now."""

    #: How many URLs may be taken, and how many the host is asked for at once.
    most: int
    capacity: int
    #: How many pages it has given.
    fetched: int = 0


class Order:
    """A job's `order`. What it learns is kept in each host's lanes."""

    def __init__(
        self,
        name: str,
        *,
        selective: bool = True,
        hints: Iterable[str] = (),
        sitemaps_first: bool = False,
    ) -> None:
        """`selective` says that some pages are not wanted. Otherwise there is nothing to learn."""
        self.learns = name == "learned" and selective
        self._deepest_first = name == "depth"
        self._sitemaps_first = sitemaps_first
        self._traits = TraitFinder(hints)

    def lane(self, host: Lanes, link: QueuedLink) -> str:
        if link.source == "redirect":
            return lanes.NEXT
        if link.is_sitemap:
            if self._sitemaps_first:
                return lanes.SITEMAPS
            return self._ranked(host, self._traits.sitemap(link.url), link.context)
        if link.context.doubt:
            return link.context.doubt
        if link.priority:
            return lanes.HIGH if link.priority > 0 else lanes.LOW
        if link.source in ("seed", "guess"):
            return lanes.STARTS
        if link.wanted:
            return lanes.MAIN
        seen = link.context
        if link.source in ("sitemap", "known") and not seen.feeder:
            return lanes.SPARE
        if not self.learns:
            return lanes.MAIN
        words = host.edit_notes(lanes.WORDS, FixedWords)
        traits = self._traits.link(words, link.url, link.start, *seen[:3])
        if seen.is_next:
            traits = traits._replace(cue="next")
        elif link.is_item:
            traits = traits._replace(cue="item", likeness=0)
        return self._ranked(host, traits, seen)

    def rank(self, hop: int, serial: int) -> int:
        return ((-hop if self._deepest_first else hop) << 40) + serial

    def first_rank(self, serial: int) -> int:
        """A rank ahead of every hop."""
        return serial - 2**61

    def learn(self, host: Lanes, lane: str, found: int) -> None:
        """A URL from this lane was fetched, and showed so many new wanted URLs."""
        if lane.startswith(lanes.RANKED) or (lane == lanes.MAIN and self.learns):
            host.edit_notes(lane, Rewards).count(found)

    def choose(
        self, host: Lanes, busy: Mapping[str, int], unread: Mapping[str, int], room: Room
    ) -> dict[str, int]:
        """How many URLs to take from which lanes.

        `busy` counts those taken already, and `unread` those among them whose links are unknown.
        """
        few = min(room.most, room.capacity)
        for name in _FIRST:
            if name in host and (left := host[name].queued - busy.get(name, 0)) > 0:
                return {name: min(left, few)}
        if room.capacity == 1 and any(_is_on_trial(host, name) for name in busy):
            # Its item decides what comes next, and the order must not depend on how soon it comes.
            return {}
        free = {
            name: left
            for name, lane in host.items()
            if lane.queued and (left := lane.queued - busy.get(name, 0)) > 0
        }
        aside = SetAside.among(host, free, room.fetched + sum(busy.values()), room.most)
        if lanes.MAIN in free and not (aside and aside.is_due):
            most = few if self._deepest_first else room.most
            if aside and not aside.is_hopeless:
                most = min(most, max(few, TRY_EVERY))
            return {lanes.MAIN: min(free[lanes.MAIN], most)}
        if aside and (aside.is_due or not aside.is_hopeless):
            return {aside.lane: aside.size}
        if ranked := {name: n for name, n in free.items() if name.startswith(lanes.RANKED)}:
            return _choose_ranked(host, ranked, unread, room)
        if aside and lanes.SPARE not in free:
            return {aside.lane: aside.size}
        # The doubted spaces take turns, so that a small one is not buried under an endless one.
        spaces = host.all_notes(lanes.SPACE, FamilyStats)
        doubted = sorted(spaces, key=lambda name: (spaces[name].waste, name))
        for name in (lanes.SPARE, *doubted, *_LAST):
            if name in free:
                # A page that is under way may yet show better URLs than a likely trap's.
                must_wait = name in spaces and not unread.keys() <= spaces.keys()
                return {} if must_wait else {name: min(free[name], few)}
        return {}

    def _ranked(self, host: Lanes, traits: Traits, seen: LinkContext) -> str:
        if (name := traits.name) not in host and _has_lanes(host, _MANY_LANES):
            name = (traits := traits._replace(section="")).name
            if name not in host and _has_lanes(host, _MOST_LANES):
                name = traits._replace(form="", place="").name
        if seen.feeder.startswith(lanes.RANKED) and seen.feeder != name:
            tries = host.notes(seen.feeder, Rewards).tries
            host.edit_notes(name, Rewards).count_link(seen.feeder, tries)
        return name


def _has_lanes(host: Lanes, count: int) -> bool:
    return len(host) >= count and sum(name[0] != lanes.FAMILY for name in host) >= count


def _is_on_trial(host: Lanes, name: str) -> bool:
    return name.startswith(lanes.FAMILY) and not host.notes(name, FamilyStats).is_tried


def _choose_ranked(
    host: Lanes, free: Mapping[str, int], unread: Mapping[str, int], room: Room
) -> dict[str, int]:
    """Little is committed to while little is known, since each answer may change the choice."""
    ranking = Bandit(host)
    under_way = {name: n for name, n in unread.items() if name.startswith(lanes.RANKED)}
    width = max(min(room.capacity, 1 + ranking.tries // 4), ranking.tries // _TRIES_PER_COMMITMENT)
    least = 0.0
    if any(unread.get(name) for name in (lanes.STARTS, lanes.NEXT)) and not ranking.tries:
        return {}
    if unread.get(lanes.MAIN):
        # Wanted pages that lead to more of their kind are worth waiting for.
        rewards = host.notes(lanes.MAIN, Rewards)
        least = rewards.rate if rewards.tries else 1.0
    count = min(room.most, width - sum(under_way.values()))
    return ranking.choose(free, under_way, count, least)

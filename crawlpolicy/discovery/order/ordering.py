"""Which lane a URL joins, and which lanes are fetched from next."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.lanes import Lanes
from crawlpolicy.discovery.order import bandit
from crawlpolicy.discovery.order.bandit import Bandit
from crawlpolicy.discovery.order.traits import Describer, Origin, Traits
from crawlpolicy.discovery.waste import payoff
from crawlpolicy.discovery.waste.payoff import SetAside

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
    origin: Origin = Origin.NOTHING
    #: The lane that the page came from.
    feeder: str = ""
    #: The page has content of its own, so the link is no trap's.
    vouches: bool = False
    #: The lane of the endless set that it seems to be part of.
    doubt: str | None = None
    #: Why it is a trap for certain.
    trap: str | None = None


NO_CONTEXT = LinkContext()


class Candidate(NamedTuple):
    """A URL that is about to be queued."""

    url: str
    source: str
    #: Fetching it gives an item.
    wanted: bool
    is_sitemap: bool = False
    priority: int = 0
    start: str = ""
    context: LinkContext = NO_CONTEXT


class Room(NamedTuple):
    #: How many URLs may be taken, and how many the host is asked for at once.
    most: int
    capacity: int
    #: How many pages it has given.
    fetched: int = 0


class Order:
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
        self._describer = Describer(hints)

    def lane(self, host: Lanes, link: Candidate) -> str:
        if link.source == "redirect":
            return lanes.NEXT
        if link.is_sitemap:
            if self._sitemaps_first:
                return lanes.SITEMAPS
            return self._ranked(host, self._describer.sitemap(link.url), link.context)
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
        traits = self._describer.link(host, link.url, link.start, *seen[:3])
        return self._ranked(host, traits, seen)

    def rank(self, hop: int, serial: int) -> int:
        return ((-hop if self._deepest_first else hop) << 40) + serial

    def first_rank(self, serial: int) -> int:
        """A rank ahead of every hop."""
        return serial - 2**61

    def learn(self, host: Lanes, lane: str, found: int) -> None:
        """A URL from this lane was fetched, and showed so many new wanted URLs."""
        if lane.startswith(lanes.RANKED) or (lane == lanes.MAIN and self.learns):
            bandit.learn(host, lane, found)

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
        aside = SetAside.among(host, free, room.fetched + sum(busy.values()))
        if not aside.first and lanes.MAIN in free:
            most = few if self._deepest_first else room.most
            if aside.hopeful:
                most = min(most, max(few, payoff.TRY_EVERY))
            return {lanes.MAIN: min(free[lanes.MAIN], most)}
        if family := aside.first or aside.hopeful:
            return {family: payoff.batch_size(host[family].notes, min(free[family], room.most))}
        if ranked := {name: n for name, n in free.items() if name.startswith(lanes.RANKED)}:
            return _choose_ranked(host, ranked, unread, room)
        # The doubted families take turns, so that a small one is not buried under an endless one.
        doubted = sorted(
            (name for name in free if name.startswith(lanes.DOUBTED)),
            key=lambda name: (host[name].notes.get("run", 0), name),
        )
        if aside.last and lanes.SPARE not in free:
            most = min(free[aside.last], room.most)
            return {aside.last: payoff.batch_size(host[aside.last].notes, most)}
        for name in (lanes.SPARE, *doubted, *_LAST):
            if name in free:
                return {name: min(free[name], few)}
        return {}

    def _ranked(self, host: Lanes, traits: Traits, seen: LinkContext) -> str:
        if (name := traits.name) not in host and _has_lanes(host, _MANY_LANES):
            name = (traits := traits._replace(section="")).name
            if name not in host and _has_lanes(host, _MOST_LANES):
                name = traits._replace(form="", place="").name
        if seen.feeder.startswith(lanes.RANKED) and seen.feeder != name:
            bandit.note_feeder(host, name, seen.feeder)
        return name


def _has_lanes(host: Lanes, count: int) -> bool:
    return len(host) >= count and sum(name[0] != lanes.SET_ASIDE for name in host) >= count


def _is_on_trial(host: Lanes, name: str) -> bool:
    return name.startswith(lanes.SET_ASIDE) and not host[name].notes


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
        notes = host[lanes.MAIN].notes
        least = bandit.own_yield(notes) if "tries" in notes else 1.0
    count = min(room.most, width - sum(under_way.values()))
    return ranking.choose(free, under_way, count, least)

"""Learns which lanes lead to new wanted URLs. It uses neither chance nor a clock."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.lanes import Lanes
from crawlpolicy.discovery.order.traits import Traits

#: The weight of the latest try in a lane's recent mean.
_RECENCY = 0.4
#: What a lane of no particular promise is expected to yield, until its kin have been tried.
_HOPE = 0.3
#: No lane speaks for its kin with more than this many tries.
_VOICE = 3
_CREDIT_HOPS = 3
_MOST_FEEDERS = 3
#: While a lane's answer is awaited, no lane is taken that promises less than this share of it.
_WAIT_RATIO = 0.3
#: One choice in so many goes to the least known lane, however well the best one does.
_EXPLORE_EVERY = 12


@dataclass
class Rewards:
    """The notes of a ranked lane: how many new wanted URLs its pages have shown."""

    tries: int = 0
    found: int = 0
    #: The mean of the latest tries, and how many have found nothing since the last find.
    recent: float = 0.0
    dry: int = 0
    #: The lanes whose pages showed its links: how many, and at which of their tries the last.
    feeders: dict[str, list[int]] = field(default_factory=dict)

    @property
    def rate(self) -> float:
        """A lane that finds in bursts is given up slowly, one that has run dry for good quickly."""
        if not self.found:
            return 0.0
        return 0.8 * self.recent + 0.2 * (self.found / self.tries / math.pow(1 + self.dry, 1.5))

    def count(self, found: int) -> None:
        self.tries += 1
        self.recent = round(self.recent + max(_RECENCY, 1 / self.tries) * (found - self.recent), 4)
        self.found += found
        self.dry = 0 if found else self.dry + 1

    def count_link(self, feeder: str, tries: int) -> None:
        if feeder not in self.feeders and len(self.feeders) >= _MOST_FEEDERS:
            del self.feeders[min(self.feeders, key=lambda each: self.feeders[each][0])]
        links, _ = self.feeders.get(feeder, (0, 0))
        self.feeders[feeder] = [links + 1, tries]


class Bandit:
    """One host's ranked lanes, as they stand for one choice."""

    def __init__(self, host: Lanes) -> None:
        self._rewards = host.all_notes(lanes.RANKED, Rewards)
        self._tries = {name: each.tries for name, each in self._rewards.items() if each.tries}
        self.tries: int = sum(self._tries.values())
        self._yields = self._with_credit()
        self._kin: defaultdict[str, list[float]] = defaultdict(lambda: [_HOPE, 1.0])
        for name, tries in self._tries.items():
            voice = min(tries, _VOICE)
            found = voice * self._yields.get(name, 0.0)
            for kinship in _facts(name)[1]:
                sums = self._kin[kinship]
                sums[0] += found
                sums[1] += voice

    def choose(
        self, free: Mapping[str, int], busy: Mapping[str, int], count: int, least: float = 0.0
    ) -> dict[str, int]:
        """Share `count` fetches out. Those under way or chosen count as tries without a result."""
        hopes = {name: self._hope(name) for name in free}
        pending = Counter(busy)
        chosen: Counter[str] = Counter()

        def curiosity(name: str) -> float:
            return hopes[name] / math.pow(1 + self._tries.get(name, 0) + pending[name], 1.5)

        def entry(name: str) -> tuple[float, str]:
            tries = self._tries.get(name, 0)
            known = self._yields.get(name, 0.0) * tries / (tries + 0.25 + pending[name] / 2)
            return -known - curiosity(name), name

        # A good lane may hold one link at a time, as pagination does. It is waited for.
        least = max([least, *(_WAIT_RATIO * self._yields.get(name, 0.0) for name in busy)])
        heap = [entry(name) for name in free]
        heapq.heapify(heap)
        turn = self.tries + sum(busy.values())
        while heap and chosen.total() < count and -heap[0][0] >= least:
            turn += 1
            if turn % _EXPLORE_EVERY:
                name = heapq.heappop(heap)[1]
            else:
                name = max(heap, key=lambda each: (curiosity(each[1]), each[1]))[1]
                heap = sorted(each for each in heap if each[1] != name)
            chosen[name] += 1
            pending[name] += 1
            least = max(least, _WAIT_RATIO * self._yields.get(name, 0.0))
            if chosen[name] < free[name]:
                heapq.heappush(heap, entry(name))
        return chosen

    def _hope(self, name: str) -> float:
        """What an untried lane would yield, by its promise and the geometric mean of its kin."""
        promise, kinships = _facts(name)
        product = 1.0
        for kinship in kinships:
            found, tries = self._kin[kinship]
            product *= found / tries
        return float(promise * product ** (1 / len(kinships)))

    def _with_credit(self) -> dict[str, float]:
        """Wanted URLs a fetch, counting the lanes that a lane feeds and the fetches they cost."""
        own = {name: self._rewards[name].rate for name in sorted(self._tries)}
        best = improved = {name: value for name, value in own.items() if value}
        for _ in range(_CREDIT_HOPS):
            passed: dict[str, float] = {}
            for name, value in improved.items():
                for feeder, (links, last) in self._rewards[name].feeders.items():
                    if tries := self._tries.get(feeder):
                        fed = links / tries / (1 + tries - last) ** 2
                        rate = 0.8 * (own[feeder] + fed * value) / (1 + fed)
                        if rate > max(best.get(feeder, 0.0), passed.get(feeder, 0.0)):
                            passed[feeder] = rate
            best, improved = best | passed, passed
        return best


@lru_cache(maxsize=20_000)
def _facts(name: str) -> tuple[float, tuple[str, ...]]:
    traits = Traits.of_lane(name)
    return traits.promise(), traits.kinships()

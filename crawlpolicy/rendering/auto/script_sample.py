"""Which scripts `render=auto` fetches to read, where pages have scripts of their own.

Reading them all would double a static site's requests. So it reads those of a sample, of a page
whose HTML shows something unusual, and of pages like one that rendering has helped.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from crawlpolicy.discovery.urls.template import family_of
from crawlpolicy.rendering.auto.budget import Trial, TrialBudget
from crawlpolicy.rendering.auto.signature import ServedPage

#: A new trait is unusual while few pages have had a new one of its sort: this many, and a share.
_FEW, _RARE = 3, 0.03
#: How many pages an empty element, or each gain, may have read in vain.
_TRIES = 3
_MOST_TRIES = 12
#: One gain may be a cookie notice.
_PROOF = 2
_MOST_REMEMBERED = 20_000


class Trait(NamedTuple):
    """One thing that is known of a page before its own scripts are read."""

    sort: Literal["url", "script", "id", "class", "empty tag", "gap", "repeated gap", "shell"]
    name: str


@dataclass(slots=True)
class _Record:
    """How the pages with one trait have fared."""

    #: How many more of them may be read in vain.
    tries: int
    gains: int = 0
    misses: int = 0

    @property
    def success(self) -> float:
        return self.gains / (self.gains + self.misses or 1)


class ScriptSample:
    """Decides for one host's pages whether the scripts that no earlier page had are read."""

    def __init__(self, budget: TrialBudget) -> None:
        self._budget = budget
        self._met: set[int] = set()
        #: The scripts that were read in vain, and that no second page has had.
        self._wasted: set[int] = set()
        self._records: dict[Trait, _Record] = {}
        #: How many pages have had a new trait of each sort.
        self._novelties: Counter[str] = Counter()

    @property
    def size(self) -> int:
        """How many traits it remembers."""
        return len(self._records)

    def own_scripts(self, scripts: list[str]) -> list[str]:
        """Note the URLs of a page's scripts, and return those that no earlier page had."""
        own = [url for url in scripts if hash(url) not in self._met]
        if len(self._met) > _MOST_REMEMBERED:
            self._met.clear()
        self._met.update(map(hash, scripts))
        self._wasted.difference_update(map(hash, scripts))
        self._budget.wasted[Trial.READ_SCRIPT] = len(self._wasted)
        return own

    def traits(self, url: str, served: ServedPage, own: list[str]) -> set[Trait]:
        """Note a page's traits and return them."""
        empty = served.gaps()
        gaps = {Trait("gap", name) for _, name in empty}
        traits = {Trait("url", family_of(url)), *gaps}
        traits.update(Trait("script", family_of(each)) for each in own)
        traits.update(Trait("id", name) for name in served.names("id"))
        traits.update(Trait("class", name) for name in served.names("class"))
        traits.update(Trait("empty tag", tag) for tag, _ in empty)
        # Where each page has empty elements of its own, only one that comes again stands out.
        traits.update(Trait("repeated gap", gap.name) for gap in gaps if gap in self._records)
        if served.is_shell():
            traits.add(Trait("shell", family_of(url)))
        if len(self._records) > _MOST_REMEMBERED:
            self._records = {trait: each for trait, each in self._records.items() if each.gains}
        new = traits - self._records.keys()
        self._novelties.update({trait.sort for trait in new})
        for trait in new:
            self._records[trait] = _Record(self._first_tries(trait))
        return traits

    def has_gained(self, traits: set[Trait]) -> bool:
        return any(record.gains for record in self._known(traits).values())

    def is_proven(self, traits: set[Trait]) -> bool:
        return any(each.gains >= _PROOF and each.tries > 0 for each in self._known(traits).values())

    def wants(self, traits: set[Trait], own: list[str]) -> bool:
        """Whether to read a page's *own* scripts."""
        live = {trait: each for trait, each in self._known(traits).items() if each.tries > 0}
        if any(each.gains or trait.sort == "shell" for trait, each in live.items()):
            return True
        if live:
            return self._budget.allows_new(Trial.READ_SCRIPT)
        return self._budget.allows_repeat(Trial.READ_SCRIPT, len(own))

    def learn(self, traits: set[Trait], own: list[str], *, gained: bool) -> None:
        records = self._known(traits).values()
        if not gained:
            self._wasted.update(map(hash, own))
            self._budget.wasted[Trial.READ_SCRIPT] = len(self._wasted)
            for record in records:
                record.misses, record.tries = record.misses + 1, record.tries - 1
            return
        for record in records:
            record.gains += 1
        # The traits that static pages share with this one must not have them all read.
        best = max((record.success for record in records), default=0)
        for record in records:
            if record.success == best:
                record.tries = min(_TRIES * record.gains, _MOST_TRIES)

    def _first_tries(self, trait: Trait) -> int:
        if trait.sort == "shell":
            return _TRIES
        if self._novelties[trait.sort] > _FEW + _RARE * self._budget.pages:
            return 0
        return _TRIES - 1 if trait.sort == "repeated gap" else 1

    def _known(self, traits: set[Trait]) -> dict[Trait, _Record]:
        return {trait: self._records[trait] for trait in traits if trait in self._records}

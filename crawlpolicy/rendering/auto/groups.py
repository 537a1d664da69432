"""What `render=auto` learns of one host: on which groups of pages a browser adds something."""

from dataclasses import dataclass, field

from crawlpolicy.rendering.auto.budget import Trial, TrialBudget
from crawlpolicy.rendering.auto.signature import ScriptSignature

#: After so many pages that gained something of their own, a group is always rendered.
_PROOF = 2
#: A group that gained nothing is tried again when it has this many times more pages.
_BACK_OFF = 3
_MOST_FAILURES = 2
_MOST_GROUPS = 2000
_MOST_ADDITIONS = 200


@dataclass(slots=True)
class Tally:
    """How the trials of some pages have ended."""

    pages: int = 0
    gains: int = 0
    misses: int = 0
    #: How many pages there had been at the last miss.
    missed_at: int = 0

    @property
    def is_proven(self) -> bool:
        return self.gains >= _PROOF


@dataclass(slots=True)
class PageGroup:
    """Pages with the same signature. Each URL shape among them has a tally of its own."""

    signature: ScriptSignature
    whole: Tally = field(default_factory=Tally)
    shapes: dict[str, Tally] = field(default_factory=dict)
    failures: int = 0
    loads_data: bool = False

    @property
    def tries(self) -> int:
        """How many pages in vain end its trial, once it has shown promise."""
        return 4 if self.signature.is_strong or self.loads_data or self.whole.is_proven else 2

    def tally(self, shape: str) -> Tally:
        crowded = shape not in self.shapes and len(self.shapes) >= _MOST_GROUPS
        return self.shapes.setdefault("" if crowded else shape, Tally())

    def is_proven(self, shape: str) -> bool:
        return self.tally(shape).is_proven or (self.signature.is_shell and self.whole.gains > 0)

    @property
    def is_doubtful(self) -> bool:
        """Whether a page of this group that was left plain may yet have needed a browser."""
        return self.signature.is_strong or self.whole.is_proven or self.failures > 0


class PageGroups:
    """Sorts one host's pages into groups, and decides which of them are rendered."""

    def __init__(self, budget: TrialBudget) -> None:
        self._budget = budget
        self._groups: dict[ScriptSignature, PageGroup] = {}
        self._added: list[int] = []

    def of(self, signature: ScriptSignature) -> PageGroup:
        if signature not in self._groups and len(self._groups) >= _MOST_GROUPS:
            del self._groups[min(self._groups, key=lambda each: self._groups[each].whole.pages)]
        return self._groups.setdefault(signature, PageGroup(signature))

    def wants(self, group: PageGroup, shape: str) -> bool:
        """Count a page, and say whether to render it."""
        whole, tally = group.whole, group.tally(shape)
        whole.pages += 1
        tally.pages += 1
        is_new = not (whole.gains or whole.misses)
        if group.is_proven(shape) or (is_new and group.signature.is_shell):
            return True
        if (
            whole.gains
            and (tally if tally.gains or whole.is_proven else whole).misses < group.tries
        ):
            return True
        if is_new:
            return self._budget.allows_new(Trial.RENDER, is_promising=group.signature.is_strong)
        # Where data is loaded for an empty element, the pages so far may just have had none.
        if group.loads_data and group.signature.is_strong and tally.misses < group.tries:
            return self._budget.allows_new(Trial.RENDER)
        is_due = tally.pages >= _BACK_OFF * tally.missed_at
        return is_due and self._budget.allows_repeat(Trial.RENDER)

    def is_news(self, added: frozenset[str]) -> bool:
        """What scripts add to every page alike, such as a cookie notice, counts only once."""
        if not added or (digest := hash(added)) in self._added:
            return False
        self._added = [*self._added[1 - _MOST_ADDITIONS :], digest]
        return True

    def fail(self, group: PageGroup, shape: str) -> None:
        """A trial that went wrong proves nothing, but a group must not be tried for ever."""
        group.failures += 1
        if group.failures > _MOST_FAILURES:
            self.learn(group, shape, gained=False)

    def learn(self, group: PageGroup, shape: str, *, gained: bool) -> None:
        self._budget.wasted[Trial.RENDER] += not (gained or group.is_proven(shape))
        for tally in group.whole, group.tally(shape):
            tally.gains += gained
            if not gained:
                tally.misses += 1
                tally.missed_at = tally.pages

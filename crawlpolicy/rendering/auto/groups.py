"""What `render=auto` learns of one host: on which kinds of page a browser adds something."""

from dataclasses import dataclass, field

from crawlpolicy.rendering.auto.signature import Signs

#: The share of a host's pages that may be rendered in vain.
_WASTE = 0.05
#: On a small site that share is too little to try each new kind of page, so this many always may.
_FREE_TRIALS = 8
#: After so many pages that gained something of their own, a kind is always rendered.
_PROOF = 2
#: A kind that gained nothing is tried again when it has this many times more pages.
_BACK_OFF = 3
_MOST_FAILURES = 2
_MOST_KINDS = 2000
_MOST_ADDITIONS = 200


@dataclass(slots=True)
class Tally:
    pages: int = 0
    gains: int = 0
    misses: int = 0
    #: How many pages there had been at the last miss.
    missed_at: int = 0

    @property
    def is_proven(self) -> bool:
        return self.gains >= _PROOF


@dataclass(slots=True)
class Kind:
    """Pages with the same signs. Those that also share a URL shape have a tally of their own."""

    signs: Signs
    whole: Tally = field(default_factory=Tally)
    shapes: dict[str, Tally] = field(default_factory=dict)
    failures: int = 0
    loads_data: bool = False

    @property
    def tries(self) -> int:
        """How many pages in vain end its trial, once it has shown promise."""
        return 4 if self.signs.are_strong or self.loads_data or self.whole.is_proven else 2

    def tally(self, shape: str) -> Tally:
        crowded = shape not in self.shapes and len(self.shapes) >= _MOST_KINDS
        return self.shapes.setdefault("" if crowded else shape, Tally())

    def is_proven(self, shape: str) -> bool:
        return self.tally(shape).is_proven or (self.signs.is_shell and self.whole.gains > 0)

    @property
    def is_doubtful(self) -> bool:
        """Whether a page of this kind that was left plain may yet have needed a browser."""
        return self.signs.are_strong or self.whole.is_proven or self.failures > 0


class Kinds:
    def __init__(self) -> None:
        #: Every HTML page of the host, with or without scripts.
        self.pages = 0
        self._wasted = 0
        self._kinds: dict[Signs, Kind] = {}
        self._added: list[int] = []

    def of(self, signs: Signs) -> Kind:
        if signs not in self._kinds and len(self._kinds) >= _MOST_KINDS:
            del self._kinds[min(self._kinds, key=lambda each: self._kinds[each].whole.pages)]
        return self._kinds.setdefault(signs, Kind(signs))

    def wants(self, kind: Kind, shape: str) -> bool:
        """Count a page, and say whether to render it."""
        whole, tally = kind.whole, kind.tally(shape)
        whole.pages += 1
        tally.pages += 1
        is_new = not (whole.gains or whole.misses)
        if kind.is_proven(shape) or (is_new and kind.signs.is_shell):
            return True
        if whole.gains and (tally if tally.gains or whole.is_proven else whole).misses < kind.tries:
            return True
        # One is kept in hand for the first sight of a cookie notice, which passes for a gain.
        left = max(_FREE_TRIALS, int(_WASTE * self.pages) - 1) - self._wasted
        if is_new:
            return left > (-_FREE_TRIALS if kind.signs.are_strong else 0)
        # Where data is loaded for an empty element, the pages so far may just have had none.
        if kind.loads_data and kind.signs.are_strong and tally.misses < kind.tries:
            return left > 0
        # Half of the share is kept for the kinds that are still to come.
        is_due = tally.pages >= _BACK_OFF * tally.missed_at
        return is_due and self._wasted + 1 <= _WASTE / 2 * self.pages

    def is_news(self, added: frozenset[str]) -> bool:
        """What scripts add to every page alike, such as a cookie notice, counts only once."""
        if not added or (digest := hash(added)) in self._added:
            return False
        self._added = [*self._added[1 - _MOST_ADDITIONS :], digest]
        return True

    def fail(self, kind: Kind, shape: str) -> None:
        """A trial that went wrong proves nothing, but a kind must not be tried for ever."""
        kind.failures += 1
        if kind.failures > _MOST_FAILURES:
            self.learn(kind, shape, gained=False)

    def learn(self, kind: Kind, shape: str, *, gained: bool) -> None:
        self._wasted += not (gained or kind.is_proven(shape))
        for tally in kind.whole, kind.tally(shape):
            tally.gains += gained
            if not gained:
                tally.misses += 1
                tally.missed_at = tally.pages

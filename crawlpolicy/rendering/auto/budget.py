"""How much `render=auto` may spend on tests that find nothing."""

from collections import Counter
from enum import Enum, auto

#: The share of a host's pages that each sort of test may be wasted on.
_SHARE = 0.05
#: On a small site that share is too little to try each new kind of page, so this many always may.
_FREE = 8


class Trial(Enum):
    """A way to find out whether a page needs a browser."""

    READ_SCRIPT = auto()
    RENDER = auto()


class TrialBudget:
    """Caps one host's wasted trials, in proportion to its pages."""

    def __init__(self) -> None:
        #: Every HTML page of the host, with or without scripts.
        self.pages = 0
        self.wasted: Counter[Trial] = Counter()

    def allows_new(self, trial: Trial, *, is_promising: bool = False) -> bool:
        """Whether a page that is unlike the earlier ones may be tried."""
        # One is kept in hand for the first sight of a cookie notice, which passes for a gain.
        most = max(_FREE, int(_SHARE * self.pages) - 1)
        return self.wasted[trial] < most + _FREE * is_promising

    def allows_repeat(self, trial: Trial, cost: int = 1) -> bool:
        """Whether one like those that gained nothing may. Half the share is kept for new ones."""
        return self.wasted[trial] + cost <= _SHARE / 2 * self.pages

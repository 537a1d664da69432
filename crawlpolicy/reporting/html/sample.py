"""The rows for the page's table: all of them, or of a long ledger some of every outcome."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from crawlpolicy.store.reader import LedgerEntry

MOST_ROWS = 20_000
_REASONS_COUNTED = 1000


class Sample:
    """Chooses among the ledger's rows as they pass."""

    def __init__(self, outcomes: Mapping[str, int], most: int = MOST_ROWS) -> None:
        self.entries: list[LedgerEntry] = []
        self.complete = True
        self._totals = outcomes
        self._most = most
        self._quotas = _share_out(most, outcomes)
        self._seen: Counter[str] = Counter()
        self._reasons: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, entry: LedgerEntry) -> None:
        reasons = self._reasons[entry.outcome]
        if len(reasons) < _REASONS_COUNTED or entry.reason in reasons:
            reasons[entry.reason] += 1
        number = self._seen[entry.outcome]
        self._seen[entry.outcome] += 1
        # While a crawl runs, the rows are ahead of the counts.
        total = self._totals.get(entry.outcome, 1)
        quota = self._quotas.get(entry.outcome, 1)
        # At even steps, since the first rows would all be from one corner of the site.
        if number * quota % total < quota and len(self.entries) < self._most:
            self.entries.append(entry)
        else:
            self.complete = False

    def commonest_reason(self, outcome: str) -> str:
        return next((reason for reason, _ in self._reasons[outcome].most_common(1)), "")

    def columns(self) -> list[str]:
        return list(LedgerEntry._fields)


def _share_out(places: int, totals: Mapping[str, int]) -> dict[str, int]:
    """Equal shares, with what the rare outcomes leave going to the common ones."""
    quotas: dict[str, int] = {}
    for outcome in sorted(totals, key=totals.__getitem__):
        quotas[outcome] = min(totals[outcome], places // (len(totals) - len(quotas)))
        places -= quotas[outcome]
    return quotas

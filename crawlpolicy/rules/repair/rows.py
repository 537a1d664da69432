"""Which of a page's records is which remembered row, and the selector that finds them again."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from statistics import fmean, median_low

from crawlpolicy.document.json_ld import entries_of
from crawlpolicy.rules.induction.examples import ExampleError, Labelled
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.rows import row_selectors
from crawlpolicy.rules.induction.values import ExampleValue
from crawlpolicy.rules.repair.cases import Case, Values
from crawlpolicy.rules.repair.remembered import before_filters
from crawlpolicy.rules.rule import Rule
from crawlpolicy.rules.selector import compiled

#: Gives the records of a page, or of a record.
RecordFinder = Callable[[Region], list[Region]]
_MAX_ROWS = 200
_MAX_LISTINGS_LEARNED_FROM = 5
_MAX_SEEDS = 5
_PER_SEED = 2
#: A value that only this record shows counts 1, and one that *n* records show 1/n.
_MIN_EVIDENCE = 0.5
_MIN_MATCHED = 0.5
_USUAL_SHARE = 0.7
_NEARLY_ALL = 0.98
_GOOD_FIT = 0.8
#: What a new selector must gain, so that one which works is not replaced by chance.
_MIN_GAIN = 0.05


class Listing:
    """A page or a record, and the rows that *rules* found in it."""

    def __init__(self, region: Region, rows: Sequence[Values], rules: Sequence[Rule]) -> None:
        self.region = region
        self.rows = rows[:_MAX_ROWS]
        self._filtered = {rule.name: rule for rule in rules if rule.replacements}

    @cached_property
    def shown(self) -> list[dict[str, ExampleValue]]:
        """For each row, the values that are still there, as they are written there."""
        return [dict(self._still_shown(row)) for row in self.rows]

    def _still_shown(self, row: Values) -> Iterator[tuple[str, ExampleValue]]:
        for name, value in row.items():
            for text in (each for each in entries_of(value)[:1] if isinstance(each, str)):
                spellings = text.strip().splitlines()[:1]
                if rule := self._filtered.get(name):
                    spellings += before_filters(rule, self.region, text)[:1]
                shown = filter(self.region.shows, map(ExampleValue, spellings))
                yield from ((name, each) for each in islice(shown, 1))


class Alignment:
    """The records that *find* gives, each paired with the remembered row whose values it shows."""

    def __init__(self, listings: Sequence[Listing], find: RecordFinder) -> None:
        self.cases: list[Case] = []
        #: How many rows are remembered, and how many records there are now.
        self.total = self.found = 0
        self._values_held = 0.0
        self._recognisable = 0
        for listing in listings:
            records = find(listing.region)[:_MAX_ROWS]
            for number, record in _paired(listing.shown, records):
                self.cases.append(Case(record, listing.rows[number]))
                self._values_held += fmean(map(record.shows, listing.shown[number].values()))
            self.total += len(listing.rows)
            self.found += len(records)
            most = max(map(len, listing.shown), default=0)
            self._recognisable += sum(len(each) == most > 0 for each in listing.shown)

    @property
    def fit(self) -> float:
        """From 0 to 1, how many of the values their records hold. Further records lower it."""
        return self._values_held / max(self.total, self.found, 1)

    @property
    def is_doubtful(self) -> bool:
        """Whether many rows are unknown, or some that are still on their page are not found."""
        if len(self.cases) < _USUAL_SHARE * max(self.total, self.found):
            return True
        return self.found < _NEARLY_ALL * self._recognisable

    @property
    def is_supported(self) -> bool:
        return len(self.cases) >= max(2, _MIN_MATCHED * self._recognisable)


def split_listings(listings: Sequence[Listing]) -> tuple[list[Listing], list[Listing]]:
    """Those to learn the selector from, and those to check it on."""
    longest = sorted(listings, key=lambda each: -len(each.rows))
    end = 2 * _MAX_LISTINGS_LEARNED_FROM
    return longest[:end:2], longest[1:end:2] + longest[end:]


def best_selector(listings: Sequence[Listing], old: str) -> str:
    """*old* unless another finds more of the remembered rows."""

    def fit(selector: str) -> float:
        return Alignment(listings, lambda region: region.records(selector)).fit

    if fit(old) >= _GOOD_FIT:
        return old
    new = list(dict.fromkeys(_proposed(listings)))
    # Only some of the pages may have been redesigned.
    both = [f"{old}, {each}" for each in new if compiled(old).is_css]
    return max([old, *new, *both], key=lambda each: fit(each) + _MIN_GAIN * (each == old))


def _proposed(listings: Sequence[Listing]) -> Iterator[str]:
    """From single rows, and from pairs that lie far apart."""
    seeds = []
    for listing in listings:
        usual = median_low(map(len, listing.shown)) if listing.rows else 0
        rows = [
            Labelled(listing.region, {name: value.text for name, value in row.items()})
            for row in listing.shown
            if len(row) >= max(usual, 1)
        ]
        seeds += [[row] for row in rows[:: len(rows) // 3 + 1]]
        seeds += [[rows[0], rows[-1]]] if rows[1:] else []
    for seed in seeds[:: len(seeds) // _MAX_SEEDS + 1]:
        others = [each.region for each in listings if each.region is not seed[0].region]
        with suppress(ExampleError):
            yield from (each.selector for each in islice(row_selectors(seed, others), _PER_SEED))


def _paired(
    rows: Sequence[dict[str, ExampleValue]], records: Sequence[Region]
) -> Iterator[tuple[int, Region]]:
    """Each row's number with its record, the surest first."""
    evidence: dict[tuple[int, Region], float] = defaultdict(float)
    for number, row in enumerate(rows):
        for value in row.values():
            showing = [record for record in records if record.shows(value)]
            for record in showing:
                evidence[number, record] += 1 / len(showing)
    used: set[object] = set()
    for pair in sorted(evidence, key=evidence.__getitem__, reverse=True):
        if evidence[pair] >= _MIN_EVIDENCE and used.isdisjoint(pair):
            used.update(pair)
            yield pair

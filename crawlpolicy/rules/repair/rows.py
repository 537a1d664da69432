"""Which of a page's records is which remembered row, and the selector that finds them again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from crawlpolicy.document.json_ld import entries_of
from crawlpolicy.rules.induction.examples import ExampleError, Labelled
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.rows import find_rows
from crawlpolicy.rules.induction.values import ExampleValue
from crawlpolicy.rules.repair.cases import Case, Values, texts_of
from crawlpolicy.rules.selector import compiled

#: Gives the records of a page, or of a record.
RecordFinder = Callable[[Region], list[Region]]
_MAX_ROWS = 200
_MAX_LISTINGS_LEARNED_FROM = 5
_MAX_SEEDS = 4
#: A value that only this record shows counts 1, and one that *n* records show 1/n.
_MIN_EVIDENCE = 0.5
_MIN_MATCHED = 0.5
_GOOD_FIT = 0.9


@dataclass(frozen=True, slots=True)
class Listing:
    """A page or a record, and the rows that it held."""

    region: Region
    rows: Sequence[Values]


class Alignment:
    """The records that *find* gives, each paired with the remembered row whose values it shows."""

    def __init__(self, listings: Sequence[Listing], find: RecordFinder) -> None:
        self.cases: list[Case] = []
        #: How many rows are remembered, and how many records there are now.
        self.total = self.found = 0
        self._still_shown = 0
        for listing in listings:
            rows, records = listing.rows[:_MAX_ROWS], find(listing.region)[:_MAX_ROWS]
            self.cases += _paired(rows, records)
            self.total += len(rows)
            self.found += len(records)
            self._still_shown += sum(_is_shown(row, listing.region) for row in rows)

    @property
    def fit(self) -> float:
        return len(self.cases) / max(self.total, self.found, 1)

    @property
    def is_supported(self) -> bool:
        return len(self.cases) >= max(2, _MIN_MATCHED * self._still_shown)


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
    return max([old, *new, *both], key=fit)


def _proposed(listings: Sequence[Listing]) -> Iterator[str]:
    seeds = [
        (listing.region, row) for listing in listings for row in listing.rows[1:3] or listing.rows
    ]
    for region, row in seeds[:: len(seeds) // _MAX_SEEDS + 1]:
        shown = {name: v.text for name, v in _values(row).items() if region.shows(v)}
        others = [each.region for each in listings if each.region is not region]
        # A value that has changed may now be another row's.
        longest = dict(sorted(shown.items(), key=lambda each: -len(each[1]))[:2])
        for values in [shown, longest] if len(shown) > len(longest) else [shown]:
            with suppress(ExampleError):
                yield find_rows([Labelled(region, values)], others)[0]


def _paired(rows: Sequence[Values], records: Sequence[Region]) -> Iterator[Case]:
    evidence: dict[tuple[int, Region], float] = {}
    for number, row in enumerate(rows):
        for value in _values(row).values():
            showing = [record for record in records if record.shows(value)]
            for record in showing:
                evidence[number, record] = evidence.get((number, record), 0) + 1 / len(showing)
    used: set[object] = set()
    for (number, record), weight in sorted(evidence.items(), key=lambda each: -each[1]):
        if weight >= _MIN_EVIDENCE and used.isdisjoint([number, record]):
            used |= {number, record}
            yield Case(record, rows[number])


def _is_shown(row: Values, region: Region) -> bool:
    values = sorted(_values(row).values(), key=lambda value: len(value.text))
    return bool(values) and region.shows(values[-1])


def _values(row: Values) -> dict[str, ExampleValue]:
    """The first line of each."""
    firsts = {name: texts_of(value)[:1] for name, value in row.items() if not _is_nested(value)}
    lines = {name: texts[0].strip().partition("\n")[0] for name, texts in firsts.items() if texts}
    return {name: ExampleValue(line) for name, line in lines.items() if line}


def _is_nested(value: object) -> bool:
    return any(isinstance(each, Mapping) for each in entries_of(value))

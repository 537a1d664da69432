"""From the values of a row or two, the selector of all the rows of a listing."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from turbohtml import Element

from crawlpolicy.document.text import text_of
from crawlpolicy.rules.induction.examples import ExampleError, Labelled
from crawlpolicy.rules.induction.occurrences import Occurrence, find_occurrences
from crawlpolicy.rules.induction.paths import descents, structural_paths
from crawlpolicy.rules.induction.regions import Region, ancestors_of, parent_of
from crawlpolicy.rules.induction.steps import NameHints, steps_for
from crawlpolicy.rules.induction.values import example_values, quoted, similarity
from crawlpolicy.rules.selector import compiled

_MAX_PLACES = 3
_MAX_EXTRA_COST = 1.0
_MAX_LEVELS = 8
_MAX_MATCHES = 5000
_MAX_JUDGED = 500
_MAX_FINALISTS = 30
_MIN_VALUES_ALIKE = 0.3
_MIN_STRUCTURE_ALIKE = 0.7
_CLOSE_RESEMBLANCE = 0.65
_MIN_SHARED_CLASSES = 0.7
#: What a match is worth that is built like the example, but lies in another part of the page.
_ELSEWHERE = -0.3
#: Little, so that the parts of a row cannot outvote the row by their number.
_DOUBTFUL = 0.15
_STRAY_COST = 0.05
_COST_WEIGHT = 0.02
#: A row's own link is its key.
_LINK_BONUS = 0.1
_HINTS = NameHints("product item card result post entry row list", "")


class _Place(NamedTuple):
    """The smallest element that holds all the values of an example row, and where each is."""

    element: Element
    occurrences: list[Occurrence]
    cost: float


class _Template:
    """An element around an example row, by which other elements are judged to be rows or not."""

    def __init__(self, record: Region, occurrences: list[Occurrence]) -> None:
        assert record.record is not None
        self.element = record.record
        self._record = record
        self._surroundings = _surroundings(self.element)
        #: The way down to each value, by tags alone.
        self._routes = {
            each: ":scope" + next(descents(self.element, each.element)).css for each in occurrences
        }
        self._votes: dict[Element, float] = {}

    def selectors(self, within: Element | None) -> Iterator[tuple[str, float]]:
        """Each with its cost. A test of the content leaves out headings and adverts."""
        tests = {"": 0.0}
        if _has_columns(self.element):
            tests[":has(> td + td)"] = 1.0
        for occurrence, route in self._routes.items():
            if occurrence.element != self.element:
                step = steps_for(occurrence.element, _HINTS)[0]
                tests[f":has({route.removeprefix(':scope ')})"] = 2.0
                tests[f":has({step.css})"] = 1.0 + 0.3 * step.cost
        for path in structural_paths(self.element, _HINTS, within):
            for test, cost in tests.items():
                yield path.css + test, path.cost + cost

    def is_column(self) -> bool:
        """Whether it is a table's cell beside cells of other sorts, and not one of a grid."""
        if not self.element.matches("td, th"):
            return False
        cells = self._record.part(parent_of(self.element)).records(":scope > td, :scope > th")
        return len(self._record.lines) < 2 or any(self.vote(c) < 1 for c in cells if c.lines)

    def vote(self, match: Region) -> float:
        """1 for another row of the same list, and down to -1 for anything else."""
        assert match.record is not None
        if match.record not in self._votes:
            self._votes[match.record] = self._judge(match, match.record)
        return self._votes[match.record]

    def _judge(self, match: Region, element: Element) -> float:
        values = self._values_alike(match)
        structure = _jaccard(match.structure, self._record.structure)
        if values < _MIN_VALUES_ALIKE and structure < _MIN_STRUCTURE_ALIKE:
            return -1
        if _has_columns(self.element) and not _has_columns(element):
            return -1
        (tags, classes), (own_tags, own_classes) = _surroundings(element), self._surroundings
        if tags != own_tags or _jaccard(classes, own_classes) < _MIN_SHARED_CLASSES:
            return _ELSEWHERE
        names = _classes([self.element])
        if names and names.isdisjoint(_classes([element])):
            return _DOUBTFUL
        return 1 if max(values, (values + structure) / 2) >= _CLOSE_RESEMBLANCE else _DOUBTFUL

    def _values_alike(self, match: Region) -> float:
        scores = []
        for occurrence, route in self._routes.items():
            if occurrence.attribute:
                route += f"::attr({occurrence.attribute})"
            own = self._record.read(route)[:9] or [text_of(occurrence.element)]
            example = max(own, key=lambda text: occurrence.shown in text)
            texts = match.read(route)[:9]
            scores.append(max((similarity(text, example) for text in texts), default=0))
        return fmean(scores)


def find_rows(
    rows: Sequence[Labelled], others: Sequence[Region]
) -> tuple[str, list[Labelled], list[Region]]:
    """The selector, the record of each example row, and those of *others* that have such rows."""
    places = [_places(row) for row in rows]
    pages = list(dict.fromkeys(row.region for row in rows))
    options: dict[tuple[str, _Template], float] = {}
    for template in _templates(rows[0].region, places[0]):
        cheapest = dict(sorted(template.selectors(pages[0].record), key=lambda each: -each[1]))
        bonus = _LINK_BONUS * bool(rows[0].region.part(template.element).elements("a[href]"))
        for selector, cost in cheapest.items():
            if _records_of(selector, rows, places):
                options[selector, template] = bonus - _COST_WEIGHT * cost
    if not options:
        raise ExampleError(
            f"{pages[0].url}: no selector gives each row an element of its own; "
            "check that the values of a row stand together on the page"
        )
    scores = _scored(options, pages)
    finalists = sorted(scores, key=scores.__getitem__, reverse=True)[:_MAX_FINALISTS]
    peers = [page for page in others if any(sum(_votes(*each, page)) > 0 for each in finalists)]
    scores = _scored({each: options[each] for each in finalists}, pages + peers)
    selector, template = max(scores, key=scores.__getitem__)
    peers = [page for page in peers if sum(_votes(selector, template, page)) > 0]
    return selector, _records_of(selector, rows, places), peers


def _places(row: Labelled) -> list[_Place]:
    """The likeliest first."""
    around: list[dict[Element, tuple[float, Occurrence]]] = []
    for value in (each for typed in row.values.values() for each in example_values(typed)[:1]):
        best: dict[Element, tuple[float, Occurrence]] = {}
        for occurrence in find_occurrences(row.region, value):
            for element in occurrence.element, *ancestors_of(occurrence.element):
                best.setdefault(element, (occurrence.cost(value), occurrence))
        around += [best] if best else []  # A value that is only in JSON has no place.
    if not around:
        raise ExampleError(f"{row.region.url}: the page shows no value of {quoted(row.values)}")
    holders = [each for each in around[0] if all(each in best for best in around)]
    places = []
    for element in holders:
        costs, occurrences = zip(*(best[element] for best in around), strict=True)
        holders_of_each = [{each.element, *ancestors_of(each.element)} for each in occurrences]
        if not any(all(child in each for each in holders_of_each) for child in element):
            size = len(element.text) / (len(element.text) + 2000)
            places.append(_Place(element, list(occurrences), fmean(costs) + 2 * size))
    places.sort(key=lambda place: place.cost)
    return [each for each in places[:_MAX_PLACES] if each.cost <= places[0].cost + _MAX_EXTRA_COST]


def _templates(page: Region, places: list[_Place]) -> Iterator[_Template]:
    seen = set()
    for place in places:
        for element in [place.element, *ancestors_of(place.element)][:_MAX_LEVELS]:
            if element == page.record or element.tag in ("body", "html", "head"):
                break
            if element not in seen:
                seen.add(element)
                template = _Template(page.part(element), place.occurrences)
                if not template.is_column():
                    yield template


def _records_of(
    selector: str, rows: Sequence[Labelled], places: list[list[_Place]]
) -> list[Labelled]:
    """A match for each row. Empty if one has none of its own, or if matches lie in each other."""
    found: dict[Element, Labelled] = {}
    for row, its_places in zip(rows, places, strict=True):
        matches = compiled(selector).find(row.region.root)
        unused = set(matches) - found.keys()
        for place in its_places:
            around = [e for e in (place.element, *ancestors_of(place.element)) if e in unused]
            if len(around) == 1 and len(matches) <= _MAX_MATCHES:
                found[around[0]] = Labelled(row.region.part(around[0]), row.values)
                break
        else:
            return []
    if any(element.select_one(selector) is not None for element in found):
        return []
    return list(found.values())


def _scored(
    options: dict[tuple[str, _Template], float], pages: Sequence[Region]
) -> dict[tuple[str, _Template], float]:
    """Adds how many of each page's rows an option finds, against the best option there."""
    scores = dict(options)
    for page in pages:
        votes = {option: _votes(*option, page) for option in options}
        most = max(1, *map(sum, votes.values()))
        for option, each in votes.items():
            scores[option] += (sum(each) / most - _STRAY_COST * (-1 in each)) / len(pages)
    return scores


def _votes(selector: str, template: _Template, page: Region) -> list[float]:
    return list(map(template.vote, page.records(selector)[:_MAX_JUDGED]))


def _has_columns(element: Element) -> bool:
    return element.matches("tr:has(> td + td)")


def _surroundings(element: Element) -> tuple[list[str], frozenset[str]]:
    """The tags and classes around an element. Those of `html` and `body` vary with the page."""
    ancestors = ancestors_of(element)[:-2]
    return [each.tag for each in (element, *ancestors)], _classes(ancestors)


def _classes(elements: Sequence[Element]) -> frozenset[str]:
    names = (name for each in elements for name in (each.attr("class") or "").split())
    return frozenset(name for name in names if not name[-1].isdigit())


def _jaccard(first: frozenset[object], second: frozenset[object]) -> float:
    return (len(first & second) + 1) / (len(first | second) + 1)

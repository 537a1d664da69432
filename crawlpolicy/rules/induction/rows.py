"""From the values of a row or two, the selector of all the rows of a listing."""

from collections import defaultdict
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
    occurrences: dict[str, Occurrence]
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


class RowSelector(NamedTuple):
    """A selector for a listing's rows."""

    selector: str
    #: The example rows, each in its own record.
    examples: list[Labelled]
    #: The other pages that have such rows.
    pages: list[Region]


def row_selectors(rows: Sequence[Labelled], others: Sequence[Region]) -> Iterator[RowSelector]:
    """The best first. There may be none."""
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
        return
    scores = _scored(options, pages)
    finalists = sorted(scores, key=scores.__getitem__, reverse=True)[:_MAX_FINALISTS]
    peers = [page for page in others if any(sum(_votes(*each, page)) > 0 for each in finalists)]
    scores = _scored({each: options[each] for each in finalists}, pages + peers)
    for selector, template in sorted(scores, key=scores.__getitem__, reverse=True):
        alike = [page for page in peers if sum(_votes(selector, template, page)) > 0]
        yield RowSelector(selector, _records_of(selector, rows, places), alike)


def leading_values(row: Labelled) -> Labelled:
    """Of a row that is spread over siblings, the field that is likeliest to be in the first."""
    place = _places(row)[0]
    order = {each: index for index, each in enumerate(place.element.descendants)}
    values = {name: example_values(row.values[name])[0] for name in place.occurrences}
    # A value that other rows share does not say where this one begins.
    counts = {name: len(find_occurrences(row.region, value)) for name, value in values.items()}
    rare = [name for name in values if counts[name] <= 2 * min(counts.values())]
    name = min(rare, key=lambda name: order.get(place.occurrences[name].element, -1))
    return Labelled(row.region, {name: row.values[name]})


def _places(row: Labelled) -> list[_Place]:
    """The likeliest first."""
    # By field, the best occurrence inside each element. A value that is only in JSON has none.
    around: dict[str, dict[Element, tuple[float, Occurrence]]] = defaultdict(dict)
    for name, typed in row.values.items():
        for value in example_values(typed)[:1]:
            for occurrence in find_occurrences(row.region, value):
                for element in occurrence.element, *ancestors_of(occurrence.element):
                    around[name].setdefault(element, (occurrence.cost(value), occurrence))
    if not around:
        raise ExampleError(f"{row.region.url}: the page shows no value of {quoted(row.values)}")
    holders = [e for e in next(iter(around.values())) if all(e in each for each in around.values())]
    places = []
    for element in holders:
        costs, occurrences = zip(*(best[element] for best in around.values()), strict=True)
        holders_of_each = [{each.element, *ancestors_of(each.element)} for each in occurrences]
        if not any(all(child in each for each in holders_of_each) for child in element):
            size = len(element.text) / (len(element.text) + 2000)
            places.append(
                _Place(
                    element, dict(zip(around, occurrences, strict=True)), fmean(costs) + 2 * size
                )
            )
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
                template = _Template(page.part(element), list(place.occurrences.values()))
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

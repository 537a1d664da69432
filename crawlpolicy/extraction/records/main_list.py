"""Which of a page's repeated boxes are its records, and not its menus, filters or shelves."""

import copy
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from heapq import nlargest
from itertools import islice, pairwise, takewhile
from operator import itemgetter
from statistics import fmean, median_low

from turbohtml import Comment, Document, Element, Node, Text

from crawlpolicy.document.text import BLOCKS
from crawlpolicy.extraction.content.boilerplate import HEADINGS, Totals
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page.class_names import NEVER_CONTENT
from crawlpolicy.extraction.page.outline import Box, Line, Zone
from crawlpolicy.extraction.page.repeats import first_name
from crawlpolicy.extraction.records.links import TITLE_LINKS, links_in, shape_of
from crawlpolicy.extraction.values.prices import has_price

_FRAME = Zone.ASIDE | Zone.HEADER | Zone.FOOTER | Zone.HIDDEN | Zone.CONTROL
_CARD_NAME = re.compile(r"card|tile|item|product|result|entry|post|teaser|listing|row")
_HEADINGS = "h2, h3, h4, h5"
_LONGEST_ENTRY = 60
_CANDIDATES = 16
_NEARLY = 0.7
_LEAST_FIT, _BEST_FIT = 0.17, 2.7


class Ranking:
    """Scores groups of boxes by the content that they hold, and how like records they are."""

    def __init__(self, page: ScoredPage) -> None:
        self._page = page
        self._lines = page.outline.lines
        prices = [len(line.text) < 80 and has_price(line.text) for line in self._lines]
        self.priced = Totals(prices)
        self._worth = Totals(map(self._line_worth, self._lines, page.prediction.lines, prices))
        self._linked = Totals(line.link_length > 0 for line in self._lines)

    @cached_property
    def best(self) -> tuple[list[Box], float]:
        repeats = map(self._headed, self._page.repeats)
        weighed = ((self._entry_weight(group), group) for group in repeats)
        groups = nlargest(_CANDIDATES, weighed, key=self._promise)
        # A listing's last page may have a single record.
        lone = filter(self._may_stand_alone, self._page.outline.boxes[1:])
        groups += nlargest(3, ((self._worth[box], [box]) for box in lone), key=itemgetter(0))
        scored: list[tuple[list[Box], float]] = [([], 0.0)]
        for weight, group in groups:
            is_open = weight * _BEST_FIT > max(score for _, score in scored) * _NEARLY
            if is_open and (fit := self.fit(group)) > _LEAST_FIT:
                scored.append((group, weight * fit))
        best, most = max(scored, key=itemgetter(1))
        # The cards that have a price may score better than all of them, and so may their shelves.
        for group, score in sorted(scored, key=itemgetter(1), reverse=True):
            if score > most * _NEARLY and len(group) > len(best) and _reaches(group, best):
                best = group
        # A shelf of related things may be built as the listing is.
        boxes = self._page.outline.boxes
        own = [box for box in best if not _is_aside(boxes[box.parent])]
        return own if len(own) * 2 > len(best) else best, most

    def weight(self, boxes: list[Box]) -> float:
        # Rows of a grid hold as much as its cells do; the cells are the entries.
        return float(sum([self._worth[box] for box in boxes]) * min(len(boxes), 30) ** 0.6)

    def is_framing(self, line: Line) -> bool:
        # A card may have a header and a footer of its own.
        own = Zone.HEADER | Zone.FOOTER if line.zones & Zone.ARTICLE else 0
        return bool(line.zones & _FRAME & ~own or self._page.roles[line.box] & NEVER_CONTENT)

    def _line_worth(self, line: Line, chance: float, is_priced: bool) -> float:
        # The model looks for prose, and a price says as much as a sentence of that.
        is_framing = self.is_framing(line)
        worth = min(line.size, 150) * (chance + (0.01 if is_framing else 0.15))
        return worth + 25 * (is_priced and not is_framing)

    def _entry_weight(self, group: list[Box]) -> float:
        if any(box.end > following.start for box, following in pairwise(group)):
            return 0.0
        entries = [
            box
            for box in group
            if box.end - box.start <= _LONGEST_ENTRY
            and (self._linked[box] or box.end - box.start > 1)
        ]
        return self.weight(entries) * len(entries) / len(group)

    def _headed(self, group: list[Box]) -> list[Box]:
        """Headings side by side stand for what follows each, and so do links in every few rows."""
        first = group[0]
        if first.tag == "tr":
            heads = [number for number, box in enumerate(group) if self._linked[box]]
            steps = {following - number for number, following in pairwise(heads)}
            if len(heads) < 3 or heads[0] > 1 or min(steps) == 1 or len(steps) > 2:
                return group
            group = [group[number] for number in heads]
        elif first.tag not in HEADINGS or any(box.parent != first.parent for box in group):
            return group
        ends = [box.start for box in group[1:]]
        ends.append(min(ends[-1] + ends[0] - group[0].start, len(self._lines)))
        return [replace(box, end=end) for box, end in zip(group, ends, strict=True)]

    def _promise(self, weighed: tuple[float, list[Box]]) -> float:
        weight, group = weighed
        return weight * (1 if self._linked[group[len(group) // 2]] else 0.25)

    def _may_stand_alone(self, box: Box) -> bool:
        if not self._linked[box] or box.end - box.start > 15:
            return False
        if box.start <= (self._page.headline or -1) < box.end:
            return False
        return box.tag in ("article", "li") or _CARD_NAME.search(box.names.lower()) is not None

    def fit(self, group: list[Box]) -> float:
        """From 0 to `_BEST_FIT`, for cards with a picture and a price that each have a link."""
        # Neighbours, since the halves of records take turns.
        middle = len(group) // 2
        sample = list(dict.fromkeys([*group[:2], *group[max(0, middle - 1) :][:3], *group[-2:]]))
        links = [links_in(self._page, box.element) for box in sample]
        counts = Counter(url for each in links for url in each if not self._leads_up(url))
        own = [[url for url in each if counts[url] == 1] for each in links]
        linked = fmean(map(bool, own))
        if linked < 0.4 and not self._may_lack_links(sample):
            return 0.0
        richness = fmean(map(self._richness, sample))
        if self._is_beside_content(group) and (richness < 1 or len(group) < 6):
            return 0.0
        if len(group) == 1:
            is_titled = group[0].element.select_one(f"{TITLE_LINKS}, a img")
            return max(richness, 0.5) * linked * bool(is_titled or richness > 1)
        likeness = _likeness(sample)
        if len(group) <= 3 and likeness < 0.5:
            return 0.0
        shapes = Counter(shape for urls in own for shape in set(map(shape_of, urls)))
        alike = max(shapes.values(), default=0) / len(sample)
        fit = linked**2 * (0.6 + 0.4 * alike) * fmean(map(self._is_entry, sample))
        if likeness > 0.7 and self._may_lack_links(sample):
            fit = max(fit, 0.25)
        is_menu = not richness and all(map(self._is_bare_link, sample))
        return fit * (1 + richness) * (0.1 + 0.9 * likeness) * (0.4 if is_menu else 1)

    def _leads_up(self, url: str) -> bool:
        """As a logo or a breadcrumb does."""
        return url.endswith("/") and self._page.url.startswith(url)

    def _is_beside_content(self, group: list[Box]) -> bool:
        headline = self._page.headline
        if headline is not None and group[-1].end <= headline < len(self._lines) - 3:
            return True
        ends, chances = (group[0].start, group[-1].start), self._page.prediction.lines
        return all(self.is_framing(self._lines[each]) and chances[each] < 0.5 for each in ends)

    def _richness(self, box: Box) -> float:
        is_titled = box.tag in HEADINGS or box.element.select_one(f"img, {_HEADINGS}")
        return bool(is_titled) + 0.7 * bool(self.priced[box])

    def _is_bare_link(self, box: Box) -> bool:
        line = self._lines[box.start]
        return box.end - box.start == 1 and line.link_length > len(line.text) - 8 < 22

    def _is_entry(self, box: Box) -> float:
        """Nearly nothing for a paragraph with a link in it, or for what holds a whole table."""
        if box.element.select_one("tr + tr + tr + tr :is(td + td) a"):
            return 0.1
        lines = self._lines[box.start : box.end]
        if box.tag == "tr" or any(line.link_length * 8 > len(line.text) for line in lines):
            return 1.0
        return 1.0 if not self._linked[box] or box.element.select_one("a img") else 0.1

    def _may_lack_links(self, boxes: list[Box]) -> bool:
        """Records with no link are known by their build alone. The sections of a text are not."""
        parts = boxes[0].element.select("*")
        longest = max(len(box.element.text.split()) for box in boxes)
        is_named = any(each.attr("class") for each in parts) and boxes[0].tag != "section"
        is_brief = longest < 50 and (boxes[0].names or boxes[0].tag in ("tr", "li", "article"))
        is_short = all(box.end - box.start <= 15 for box in boxes)
        return bool(is_named or is_brief) and is_short and len(parts) > 1


def _is_aside(box: Box) -> bool:
    return bool(box.zones & Zone.ASIDE or box.roles & NEVER_CONTENT)


def _reaches(group: list[Box], others: list[Box]) -> bool:
    """Whether each of the *others* is one of the group, or holds some of it."""
    starts = [box.start for box in group]
    firsts = ((group[min(bisect_left(starts, box.start), len(group) - 1)], box) for box in others)
    return all(box.start <= first.start and first.end <= box.end for first, box in firsts)


def _likeness(boxes: list[Box]) -> float:
    """From 0 to 1, how far they are made of the same parts."""
    builds = [
        {(each.tag, first_name(each.attr("class"))) for each in box.element.select("*")[:60]}
        for box in boxes
    ]
    return fmean((len(one & other) + 1) / (len(one | other) + 1) for one, other in pairwise(builds))


def entry_boxes(page: ScoredPage) -> list[Box]:
    return page.view(Ranking).best[0]


def opens_with_cards(page: ScoredPage) -> bool:
    """Whether many cards with a price follow the headline, and hardly any text."""
    boxes = page.view(entry_boxes)
    if len(boxes) < 8 or page.view(Ranking).fit(boxes) < 1.8:
        return False
    lines = page.outline.lines
    above = lines[page.headline or 0 : boxes[0].start]
    is_priced = sum(bool(page.view(Ranking).priced[box]) for box in boxes) * 2 > len(boxes)
    return is_priced and sum(len(line.text) - line.link_length for line in above) < 700


def whole_cards(page: ScoredPage, boxes: list[Box]) -> list[Element]:
    """The boxes with all that belongs to them: a picture beside, a link around, a row below."""
    elements = [box.element for box in boxes]
    title = page.outline.lines[page.headline].nodes[0] if page.headline is not None else None
    barred = set(title.ancestors) if title else set()
    while len(elements) > 1:
        parents = [each.parent for each in elements if isinstance(each.parent, Element)]
        if len(set(parents) - barred) < len(elements):
            break
        if sum(len(each.text) for each in parents) > sum(len(e.text) * 3 + 300 for e in elements):
            break
        elements = parents
    return _with_siblings(elements)


def _with_siblings(elements: list[Element]) -> list[Element]:
    """Where no element holds a whole record, as with `dt` and `dd`, a copy of its parts does."""
    members = set(elements)

    def beside(siblings: Iterator[Node]) -> list[Node]:
        others = takewhile(lambda each: each not in members, islice(siblings, 30))
        return [each for each in others if type(each) is not Comment and each.text.strip()]

    after = [beside(element.next_siblings) for element in elements]
    usual = median_low(map(len, after[:-1] or [[]]))
    if not usual:
        return elements
    before = [beside(element.previous_siblings)[:usual][::-1] for element in elements]
    is_led = all(parts and parts[0].matches(f"dt, {_HEADINGS}") for parts in before)
    is_led &= elements[0].tag not in HEADINGS
    if is_led or (not after[-1] and before[0]):
        parts = [[*above, each] for above, each in zip(before, elements, strict=True)]
    elif after[-1]:
        # What follows the last record is the rest of the page, and under a heading all is its own.
        most = 30 if elements[0].tag in HEADINGS else usual
        after = [below[:most] for below in after[:-1]] + [after[-1][:usual]]
        parts = [[each, *below] for each, below in zip(elements, after, strict=True)]
    else:
        return elements
    wholes = [Element("div", {"id": element.attr("id") or ""}) for element in elements]
    for whole, nodes in zip(wholes, parts, strict=True):
        whole.extend(map(copy.deepcopy, nodes))
    return wholes


def lead_stories(page: ScoredPage, first: Box, urls: list[str]) -> list[Element]:
    """Larger cards above the others, which lead to pages of the same kind."""
    shapes = Counter(map(shape_of, urls))
    ranking = page.view(Ranking)
    leads: dict[Element, None] = {}
    boxes, lines = page.outline.boxes, page.outline.lines
    for box in boxes:
        if box.tag not in ("h1", "h2", "h3") or box.end > first.start:
            continue
        if ranking.is_framing(lines[box.start]) or box.start < first.start - 40:
            continue
        while (wider := boxes[box.parent]).end <= first.start and box.parent:
            if len(wider.element.select("h1, h2, h3")) > 1 or wider.end - wider.start > 12:
                break
            box = wider
        found = [url for url in links_in(page, box.element) if url not in urls]
        is_card = box.end - box.start > 1 or box.element.select_one("img")
        if is_card and any(shapes[shape_of(url)] * 2 > len(urls) for url in found):
            leads[box.element.closest("a[href]") or box.element] = None
    return list(leads)


def box_loose_records(tree: Document) -> None:
    """Give a box to each record that has none: links side by side, or lines between breaks."""
    for link in tree.select("a[href]:has(> img, > * + *):is(a + a, :has(+ a)):not(p a, nav a)"):
        link.wrap(Element("div"))
    for parent in {each.parent for each in tree.select("br")}:
        if isinstance(parent, Element) and len(runs := _runs_between_breaks(parent)) > 2:
            for run in runs:
                run[0].wrap(Element("div")).extend([each.extract() for each in run[1:]])


def _runs_between_breaks(parent: Element) -> list[list[Node]]:
    """The runs of inline nodes that each have a link, between single breaks or else double ones."""
    for least in (1, 2):
        runs: list[list[Node]] = [[]]
        breaks = 0
        for node in parent:
            tag = node.tag if isinstance(node, Element) else None
            if tag in BLOCKS or (tag == "br" and (breaks := breaks + 1) >= least):
                runs.append([])
            elif tag or type(node) is Text:
                runs[-1].append(node)
                breaks *= not node.text.strip()
        runs = [run for run in runs if any(node.text.strip() for node in run)]
        linked = [run for run in runs if any(map(_has_link, run))]
        if len(linked) >= len(runs) * 0.7:
            return linked
    return []


def _has_link(node: Node) -> bool:
    return isinstance(node, Element) and (node.tag == "a" or bool(node.select_one("a[href]")))

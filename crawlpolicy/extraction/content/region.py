"""The main content as a region of the page.

The lines that the models are sure of show where the text lies. Inside it everything stays, unless
it is positively something else. Only between the parts of a layout, such as a shop's or a forum's,
does each line stand on its own chance.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import islice

from crawlpolicy.extraction.content.article_text import ArticleText
from crawlpolicy.extraction.content.boilerplate import (
    APART,
    FLOW,
    UNSEEN,
    BoxPredicates,
    Totals,
    is_flow,
    is_link,
)
from crawlpolicy.extraction.content.learned.models import Prediction
from crawlpolicy.extraction.content.likely_lines import likely_lines
from crawlpolicy.extraction.page.outline import Box, Line, Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage

_CONTINUING = ("h2", "h3", "pre", "dl")
# The root holds at least this share of the likely text.
_MOST = 0.8
# This share of the likely text, or this many characters, make the box around them running text.
_BODY_SHARE, _BODY_LENGTH = 0.15, 600
# Fewer characters than this may be a label or a button's caption.
_LEAST_TEXT = 80


class Place(IntEnum):
    """What a box is to the main content."""

    #: Positively something else.
    EXCLUDED = 0
    #: Outside the root.
    OUTSIDE = 1
    #: Set apart by its tag or name, and not shaped like the author's text.
    SUSPECT = 2
    #: Inside the root, but not in its running text.
    LAYOUT = 3
    #: Set into the running text: a gallery, a player, a box of some kind.
    INSET = 4
    #: Running text.
    TEXT = 5


class Region:
    """Finds the lines of a page's main content."""

    def __init__(self, page: OutlinedPage, prediction: Prediction, kind: str) -> None:
        self._page = page
        self._boxes, self._lines = page.outline.boxes, page.outline.lines
        self._prediction = prediction
        is_article = kind == "article" or prediction.types.get("article", 0) > 0.5
        self._is_article = is_article
        self._predicates = BoxPredicates(page)
        if is_article:
            assumed = "article"
        elif kind in prediction.types and kind != "page":
            assumed = kind
        else:
            others = prediction.types.keys() - {"article"}
            assumed = max(sorted(others), key=prediction.types.__getitem__)
        self._likely = set(likely_lines(page, self._predicates, prediction.lines, assumed))
        self._first, self._last = min(self._likely, default=0), max(self._likely, default=0)
        self._mass = Totals(
            [len(line.text) * (index in self._likely) for index, line in enumerate(self._lines)]
        )
        self._root = self._find_root()
        self._is_manual = self._looks_like_manual(prediction.types, kind)
        self._root = self._widened(self._root)
        self._bodies = self._find_bodies()
        self._places = self._find_places()

    def lines(self) -> list[int]:
        """The indexes of the lines of `text`. An article's headline is not among them."""
        kept = [index for index, line in enumerate(self._lines) if self._is_kept(index, line)]
        headline = self._page.headline
        if self._is_article and headline in kept and len(kept) > 1:
            kept.remove(headline)
        if self._is_manual or self._page.is_plain:
            return kept
        if self._is_article:
            text = ArticleText(self._page, self._predicates, self._prediction, self._last)
            kept = text.corrected(kept)
        return self._without_copies(kept)

    def captions(self) -> list[int]:
        """The captions amid the content, which an article's `text` leaves out with the pictures."""
        return [
            index
            for index in range(self._page.headline or self._first, self._last)
            if self._places[self._lines[index].box] >= Place.LAYOUT
            and not self._lines[index].zones & UNSEEN
            and self._predicates.is_caption(self._lines[index])
        ]

    def _find_root(self) -> int:
        """The innermost box around the headline and most of the likely text."""
        boxes, mass = self._boxes, self._mass
        least = mass[boxes[0]] * _MOST
        # A box with over half of the likely text holds the middle of it.
        root = self._lines[mass.middle()].box
        while mass[boxes[root]] < least:
            root = boxes[root].parent
        while root and self._is_only_a_part(boxes[root]):
            root = boxes[root].parent
        return root

    def _is_only_a_part(self, box: Box) -> bool:
        headline = self._page.headline
        if headline is not None and not box.start <= headline < box.end:
            return True
        if _is_landmark(box):
            return False
        return box.tag in FLOW or box.end - box.start < 2 or self._is_subsection(box)

    def _widened(self, root: int) -> int:
        """Take in what continues the text after the root, as a second chapter does the first."""
        boxes = self._boxes
        index = root
        while index and not _is_landmark(boxes[index]):
            box, parent = boxes[index], boxes[index].parent
            if any(self._continues(box, other) for other in self._later_siblings(index)):
                root = parent
            elif box.end < boxes[parent].end:
                break
            index = parent
        return root

    def _later_siblings(self, index: int) -> Iterator[Box]:
        boxes = self._boxes
        parent = boxes[index].parent
        if boxes[index].end < boxes[parent].end:
            for other in islice(boxes, index + 1, None):
                if other.start >= boxes[parent].end:
                    break
                if other.parent == parent:
                    yield other

    def _continues(self, box: Box, other: Box) -> bool:
        predicates = self._predicates
        if self._is_manual and other.tag in _CONTINUING:
            return True
        is_alike = other.tag == box.tag and _classes(other) == _classes(box)
        if is_alike and predicates.has_heading(box):
            return predicates.is_section(other)
        is_apart = other.zones & ~box.zones & APART
        if not self._is_manual or is_apart:
            return False
        return predicates.is_section(other) and not predicates.is_widget(other)

    def _is_subsection(self, box: Box) -> bool:
        return box.start != self._page.headline and self._predicates.has_heading(box)

    def _looks_like_manual(self, types: dict[str, float], kind: str) -> bool:
        """Whether the root is one piece of writing, with no teasers or offers set amid it."""
        page = self._page
        if kind in ("discussion", "product"):
            return False
        relations = {(link.attr("rel") or "").lower() for link in page.elements("link")}
        if "up" in relations or page.is_generated_manual:
            return True
        if max(types.get("discussion", 0), types.get("product", 0)) > 0.5:
            return False
        root = self._boxes[self._root].element
        if any(page.elements(tag) and root.select_one(tag) for tag in ("pre", "code", "tt")):
            return True
        if root.select_one(':is(h1, h2, h3, h4) a[href^="#"]'):
            return True
        if self._is_article and not page.is_plain:
            return False
        if not relations.isdisjoint(("index", "contents")):
            return True
        return not page.meta("og:image", "twitter:image") and len(page.tree.select("a img")) < 6

    def _find_bodies(self) -> set[int]:
        """The boxes of running text: those that hold its paragraphs, or its sections."""
        boxes, root = self._boxes, self._boxes[self._root]
        held: Counter[int] = Counter()
        for index in self._likely:
            if root.start <= index < root.end:
                held[self._container(index)] += len(self._lines[index].text)
        least = min(self._mass[boxes[0]] * _BODY_SHARE, _BODY_LENGTH)
        bodies = set()
        for index, length in held.items():
            while length >= least and index >= self._root and index not in bodies:
                bodies.add(index)
                box = boxes[index]
                if self._is_subsection(box) or _is_wrapped(box, boxes[box.parent]):
                    index = box.parent
        if self._is_manual:
            bodies.add(self._root)
        return bodies

    def _container(self, line: int) -> int:
        """The box in which the line's paragraph, list or table stands."""
        index = self._lines[line].box
        box = self._boxes[index]
        while index and (is_flow(box) or box.end - box.start == 1):
            index = box.parent
            box = self._boxes[index]
        return index

    def _find_places(self) -> list[Place]:
        boxes = self._boxes
        places = [Place.OUTSIDE] * len(boxes)
        end = boxes[self._root].end
        for index in range(self._root, len(boxes)):
            box = boxes[index]
            if box.start >= end:
                break
            around = places[box.parent]
            if index == self._root:
                place = Place.LAYOUT
            elif not box.names and is_flow(box) and not box.zones & APART:
                place = around
            elif around >= Place.INSET:
                place = self._place_in_text(index, around)
            elif around == Place.LAYOUT and self._predicates.is_suspect(index):
                place = Place.SUSPECT
            else:
                place = around
            if index in self._bodies and place != Place.EXCLUDED:
                place = Place.TEXT
            places[index] = place
        return places

    def _place_in_text(self, index: int, around: Place) -> Place:
        box, predicates = self._boxes[index], self._predicates
        if predicates.is_suspect(index):
            if predicates.is_authored(box):
                return Place.TEXT
            if self._is_manual:
                return self._place_of_suspect(box)
            return Place.SUSPECT
        if self._is_manual or is_flow(box):
            return around
        if around == Place.TEXT and predicates.has_heading(box):
            return Place.TEXT
        return Place.TEXT if predicates.is_authored(box) else Place.INSET

    def _place_of_suspect(self, box: Box) -> Place:
        """In a manual, a box goes only if its shape or its position bears out its name."""
        predicates = self._predicates
        if box.zones & UNSEEN:
            return Place.TEXT if predicates.is_folded(box) else Place.SUSPECT
        is_named = predicates.is_classed(box) or box.tag not in FLOW
        if is_named and predicates.is_widget(box):
            # The posts may be what the page is for.
            is_most = self._mass[box] * 2 > self._mass[self._boxes[0]]
            if predicates.is_thread(box):
                is_most = not self._is_article
            return Place.EXCLUDED if self._is_at_edge(box) and not is_most else Place.SUSPECT
        if not predicates.is_brief(box):
            return Place.TEXT
        if self._is_at_edge(box) and box.tag not in FLOW:
            return Place.EXCLUDED if predicates.is_classed(box) else Place.SUSPECT
        return Place.SUSPECT if predicates.is_classed(box) else Place.TEXT

    def _is_at_edge(self, box: Box) -> bool:
        """Whether it comes before the text begins, or hardly any likely text follows it."""
        headline = self._page.headline
        if headline is not None and box.start <= headline < box.end:
            return False
        is_first = box.start <= max(self._first, (headline or 0) + 1)
        return is_first or self._mass.after(box) < _LEAST_TEXT

    def _is_kept(self, index: int, line: Line) -> bool:
        place = self._places[line.box]
        if place == Place.SUSPECT and line.zones & Zone.HIDDEN and self._is_hidden_for_good(line):
            return False
        if self._is_article and self._predicates.is_in_gallery(line):
            return False
        if self._is_manual:
            return self._is_kept_in_manual(index, line, place)
        if index in self._likely:
            return True
        if place < Place.INSET or line.zones & UNSEEN:
            return False
        tag = self._boxes[line.box].tag
        if tag not in FLOW or (self._is_article and self._predicates.is_caption(line)):
            return False
        is_amid = self._first < index < self._last
        if not is_link(line):
            return place == Place.TEXT or is_amid
        if place != Place.TEXT:
            return False
        if self._is_article:
            # A paragraph that is only a link leads to another story.
            return is_amid and tag != "p"
        # A box of links under its own heading is a column of the site, unless it is a section.
        container = self._container(index)
        is_in_text = container in self._bodies or self._boxes[container].tag == "section"
        return is_in_text and index > self._first

    def _is_hidden_for_good(self, line: Line) -> bool:
        """Other sites fold whole boxes away, and open them by script."""
        return self._is_manual or not self._boxes[self._boxes[line.box].parent].zones & Zone.HIDDEN

    def _is_kept_in_manual(self, index: int, line: Line, place: Place) -> bool:
        if place == Place.EXCLUDED or self._predicates.is_pager(line):
            return False
        if line.zones & Zone.HEADER and line.zones & Zone.LIST and is_link(line):
            return False  # A menu in the page's header.
        if index in self._likely:
            return place != Place.OUTSIDE or self._prediction.lines[index] > 0.8
        if place < Place.INSET or line.zones & UNSEEN & ~self._boxes[line.box].zones:
            return False
        # Links above the headline lead around the site.
        return index >= (self._page.headline or 0) or not is_link(line)

    def _without_copies(self, kept: Sequence[int]) -> list[int]:
        """Responsive pages hold a copy of their text for each size of screen."""
        first: dict[str, int] = {}
        unique = []
        for index in kept:
            line = self._lines[index]
            original = first.setdefault(line.text, index)
            is_copy = original != index and len(line.text) >= _LEAST_TEXT
            if (
                not is_copy
                or line.zones & Zone.CODE
                or self._is_repeated_by_author(index, original)
            ):
                unique.append(index)
        return unique

    def _is_repeated_by_author(self, index: int, original: int) -> bool:
        container = self._container(index)
        if self._places[container] != Place.TEXT:
            return False
        box = self._boxes[container]
        return container == self._container(original) or (
            box.tag == "section" and self._predicates.has_heading(box)
        )


def _is_landmark(box: Box) -> bool:
    return box.tag in ("main", "article") or box.element.attr("role") == "main"


def _classes(box: Box) -> str | None:
    return box.element.attr("class")


def _is_wrapped(box: Box, parent: Box) -> bool:
    return (box.start, box.end) == (parent.start, parent.end)

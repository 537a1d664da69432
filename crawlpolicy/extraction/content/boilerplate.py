"""What the shape of a block says: that an author wrote it, or that a template put it there.

A tag such as `aside`, or a word in a class or id, only raises the question.
"""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, islice

from turbohtml import Element

from crawlpolicy.document.text import words
from crawlpolicy.extraction.page.class_names import (
    BYLINE,
    COMMENTS,
    GALLERY,
    NEVER_CONTENT,
    NOTE,
    TOOLS,
    roles_of,
)
from crawlpolicy.extraction.page.outline import Box, Line, Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage

HEADINGS = words("h1 h2 h3 h4 h5 h6")
#: The elements that running text is written in, as opposed to those that lay a page out.
FLOW = HEADINGS | words(
    """p pre ul ol li dl dt dd table tbody thead tfoot tr td th caption blockquote details summary
    hgroup address"""
)
UNSEEN = Zone.HIDDEN | Zone.NOSCRIPT | Zone.CONTROL

APART = UNSEEN | Zone.ASIDE | Zone.FOOTER | Zone.FORM
_FIGURES = Zone.FIGURE | Zone.TABLE | Zone.QUOTE | Zone.CODE
_NAMED = NEVER_CONTENT | COMMENTS | BYLINE
_LONGEST_CAPTION = 400
_CONTROLS = "textarea, select, form input, input[type=email], input[type=search]"
_PAGER_LINKS = "a[rel=next], a[rel=prev], a[rel=up], a[accesskey=n], a[accesskey=p]"
_DISCLOSURE = "button, [aria-expanded], [aria-controls]"
# A block with fewer characters than this says too little to be known by its shape.
_BRIEF = 200


class Totals:
    """A value for each line, summed over any box at once."""

    def __init__(self, values: Iterable[float]) -> None:
        self._before = list(accumulate(values, initial=0))

    def __getitem__(self, box: Box) -> float:
        return self._before[box.end] - self._before[box.start]

    def middle(self) -> int:
        """The line at which half of the sum is reached."""
        return max(bisect_left(self._before, self._before[-1] / 2) - 1, 0)

    def after(self, box: Box) -> float:
        return self._before[-1] - self._before[box.end]


class BoxPredicates:
    """Answers questions about a page's boxes from their markup alone."""

    def __init__(self, page: OutlinedPage) -> None:
        self._boxes, self._lines = page.outline.boxes, page.outline.lines
        self._roles = page.roles
        self._length = Totals([len(line.text) for line in self._lines])
        self._linked = Totals([line.link_length for line in self._lines])

    def is_suspect(self, index: int) -> bool:
        """Whether its tag or its name sets it apart from the box around it."""
        box = self._boxes[index]
        if box.zones & ~self._boxes[box.parent].zones & APART or box.tag == "nav":
            return True
        # A wrapper of the whole page has no role, whatever its name.
        return bool(box.roles & (self._roles[index] & _NAMED | TOOLS))

    def has_heading(self, box: Box) -> bool:
        return box.end - box.start > 1 and self._boxes[self._lines[box.start].box].tag in HEADINGS

    def is_authored(self, box: Box) -> bool:
        """Whether it is a section, a note, a listing or the like, whatever it is called."""
        if box.zones & UNSEEN:
            return False
        if box.tag in HEADINGS or box.tag in ("pre", "dt") or box.roles & NOTE:
            return not box.element.select_one(_CONTROLS)
        return self.is_section(box)

    def is_section(self, box: Box) -> bool:
        """Whether it is a heading over running text, and not a card, a form or a thread."""
        if box.zones & UNSEEN or not self.has_heading(box):
            return False
        heading, first = self._lines[box.start : box.start + 2]
        has_picture = (heading.images or first.images) and box.element.select_one("img")
        is_teaser = is_link(heading) and box.element.select_one('a[href]:not([href^="#"])')
        if (has_picture or is_teaser) and box.tag != "section":
            return False
        lines = (self._lines[index] for index in range(box.start + 1, box.end))
        if not any(self._boxes[line.box].tag in FLOW and not is_link(line) for line in lines):
            return False
        return not (box.element.select_one(f"{_CONTROLS}, article") or self.is_thread(box))

    def is_thread(self, box: Box) -> bool:
        """Whether it holds posts. A section about comments holds only text."""
        posts = box.element.select(":is(div, li, article, p, ol, ul)[class*=comment i]")
        if any(not post.closest("pre, code") for post in posts):
            return True
        is_named = box.roles & COMMENTS
        return bool(is_named and box.element.select_one("article, time, [class*=author]"))

    def is_widget(self, box: Box) -> bool:
        """Whether it is made of controls, of links to other pages or of other people's posts."""
        if box.element.select_one(_CONTROLS) or self.is_thread(box):
            return True
        if self._linked[box] <= self._length[box] * 0.5:
            return False
        is_contents = box.end - box.start > 1 and not box.element.select_one('a:not([href^="#"])')
        return not is_contents

    def is_brief(self, box: Box) -> bool:
        """Whether it is a label or a slogan, and not a listing or a remark under its title."""
        if self._length[box] >= _BRIEF or box.element.select_one("pre, code"):
            return False
        first = self._boxes[self._lines[box.start].box]
        return box.end - box.start < 2 or "title" not in first.names

    def is_classed(self, box: Box) -> bool:
        """Whether a class names it as a part of the template. An id is often the author's."""
        return bool(roles_of(box.element.attr("class") or "") & (_NAMED | TOOLS))

    def is_folded(self, box: Box) -> bool:
        """Whether it is hidden only until the reader presses the control before it."""
        if box.element.attr("hidden") == "until-found":
            return True
        for before in islice(box.element.previous_siblings, 3):
            if isinstance(before, Element) and box.element.select_one("p, pre"):
                return before.matches(_DISCLOSURE) or bool(before.select_one(_DISCLOSURE))
        return False

    def is_caption(self, line: Line) -> bool:
        if line.zones & _FIGURES == Zone.FIGURE or self.is_in_gallery(line):
            return True
        return "caption" in f"{self._boxes[line.box].names}{line.names}".lower()

    def is_in_gallery(self, line: Line) -> bool:
        return line.box in self._in_galleries

    def is_pager(self, line: Line) -> bool:
        """Whether it is a row of links to the next and the previous page."""
        if line.link_length * 3 < len(line.text):
            return False
        return self._boxes[line.box].element in self._pagers

    @cached_property
    def _in_galleries(self) -> set[int]:
        """The boxes in a set of pictures beside the text. On some pages that set is the text."""
        inside: set[int] = set()
        for index, box in enumerate(self._boxes):
            if box.parent in inside or (box.roles & GALLERY and self._is_gallery(box)):
                inside.add(index)
        return inside

    def _is_gallery(self, box: Box) -> bool:
        pictures = len(box.element.select("img"))
        if pictures < 2 or self._length[box] > pictures * _LONGEST_CAPTION:
            return False
        around = (*self._lines[max(0, box.start - 15) : box.start], *self._lines[box.end :][:15])
        return sum(len(line.text) - line.link_length > 100 for line in around) >= 3

    @cached_property
    def _pagers(self) -> set[Element | None]:
        return {
            link.closest("p, li, tr, div") for link in self._boxes[0].element.select(_PAGER_LINKS)
        }


def is_flow(box: Box) -> bool:
    """Whether it is an element of running text. A cell of many lines is a column of a layout."""
    return box.tag in FLOW and not (box.tag == "td" and box.end - box.start > 5)


def is_link(line: Line) -> bool:
    return line.link_length > len(line.text) * 0.7

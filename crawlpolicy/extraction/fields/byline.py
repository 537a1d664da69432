"""Where a page says who wrote it and when: by its headline, or at the end of its text."""

from functools import cached_property
from itertools import islice, pairwise

from turbohtml import Element, Node, Text

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page.class_names import OTHER_TEXTS, roles_of
from crawlpolicy.extraction.page.outline import Line, Zone

_PARAGRAPH = 150
_FAR = -1.0


class Byline:
    """Tells how well a line is placed to be the page's own byline, from about -5 to 3."""

    def __init__(self, page: ScoredPage) -> None:
        self._page = page
        lines = page.outline.lines
        paragraphs = [index for index in page.kept if len(lines[index].text) > _PARAGRAPH]
        paragraphs = paragraphs or page.kept or [0]
        #: The line of the headline, or else the one above the text.
        self.top = max(0, min(page.kept, default=0) - 1)
        if page.headline is not None and page.headline <= paragraphs[-1]:
            self.top = page.headline
        # The first paragraph may be a summary, with the byline below it.
        following = [index for index in paragraphs if index > self.top][:2]
        self._first = min(following, default=self.top)
        self._second = max(following, default=self.top)
        #: The last line of the text.
        self.end = max(page.kept, default=0)

    def indexes(self) -> list[int]:
        """The lines that are near enough to be a byline with no other sign of it."""
        near = {*range(self.top - 8, self.top + 20), *range(self.end - 5, self.end + 12)}
        for index in (self._first, *self._titles):
            near.update(range(index - 6, index + 4))
        return [index for index in sorted(near) if 0 <= index < len(self._page.outline.lines)]

    def index_of(self, element: Element) -> int | None:
        """The line that the element's text starts in. Menus and footers have none."""
        for node in element.descendants:
            if node in self._indexes:
                return self._indexes[node]
        return None

    def fit(self, index: int | None, element: Element) -> float:
        """For *element*, which starts in the line *index*."""
        penalty = 4.0 * self._is_of_another_text(element)
        if index is None:
            return _FAR + 1.5 * self._is_in_own_footer(element) - penalty
        if self._page.outline.lines[index].zones & Zone.HIDDEN:
            penalty += 0.3
        below = index - self.top
        at_top = 2.6 + 0.3 * below
        if below >= 0:
            at_top = 3 - 0.06 * below - 0.4 * (index > self._first) - 1.0 * (index > self._second)
        # Some pages show their title twice, and the byline beside only one of them.
        for copy in self._titles:
            at_top = max(at_top, 2.4 - 0.3 * abs(index - copy))
        above_text = _FAR
        if self.top < index <= self._first:
            above_text = 2.2 - 0.2 * (self._first - index)
        at_end = 1.6 - 0.1 * abs(index - self.end)
        inside = _FAR + 1.0 * (self.top < index < self.end)
        return max(at_top, above_text, at_end, inside) - penalty

    def _is_in_own_footer(self, element: Element) -> bool:
        footer = element.closest("footer")
        return footer is not None and footer.parent in self._around and not _is_page_frame(footer)

    def _is_of_another_text(self, element: Element) -> bool:
        """Whether it is in a comment, a teaser or a menu, none of which hold the page's text."""
        # On a forum, the page's own text is named as a comment too.
        lines = self._page.outline.lines
        others = OTHER_TEXTS & ~self._page.roles[lines[self._first].box if lines else 0]
        for each in (element, *element.ancestors):
            if not isinstance(each, Element) or each in self._around:
                break
            if each.tag == "nav" or (each.tag == "li" and each.closest("aside")):
                return True
            if roles_of(f"{each.attr('class', '')} {each.attr('id', '')}") & others:
                return True
            if each.tag in ("article", "li") and each.select_one(
                ":is(h2, h3, h4) a, a :is(h2, h3)"
            ):
                return not each.select_one('[class*="author"] :is(h2, h3, h4)')
        return False

    @cached_property
    def _titles(self) -> list[int]:
        lines = self._page.outline.lines[: self.end]
        title = self._page.title
        return [i for i, line in enumerate(lines) if line.text == title and not line.link_length][
            :3
        ]

    @cached_property
    def _around(self) -> set[Node]:
        """The elements around the headline or the start of the text."""
        lines = self._page.outline.lines
        if not lines:
            return set()
        return {
            node
            for index in (self.top, self._first, *self._titles)
            for node in lines[index].nodes[0].ancestors
        }

    @cached_property
    def _indexes(self) -> dict[Node, int]:
        lines = self._page.outline.lines
        return {node: index for index, line in enumerate(lines) for node in line.nodes}


def spaced(line: Line) -> str:
    """The line's text, in which numbers of adjacent elements do not run together."""
    if len(line.nodes) == 1 or not any(
        before.data[-1].isdigit() and after.data[0].isalnum()
        for before, after in pairwise(line.nodes)
    ):
        return line.text
    return squeeze(" ".join([node.data for node in line.nodes]))


def elements_around(node: Text, most: int) -> list[Element]:
    """The nearest first."""
    return [each for each in islice(node.ancestors, most) if isinstance(each, Element)]


def names_around(node: Text, most: int) -> str:
    """The classes and like attributes of the nearest elements, in lower case."""
    values: list[str | None] = []
    for element in elements_around(node, most):
        if element.tag not in ("body", "html", "article"):
            values += map(element.attr, ("class", "id", "itemprop", "rel", "data-testid"))
    return " ".join(filter(None, values)).lower()


def _is_page_frame(footer: Element) -> bool:
    return len(footer.select("a")) > 25 or footer.closest("body > footer") is not None

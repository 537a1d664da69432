"""A parsed page, with the views of it that several fields share. Each is made on first use."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from urllib.parse import SplitResult, urlsplit

from turbohtml import Document, Element

from crawlpolicy.document.json_ld import json_ld_in
from crawlpolicy.document.references import absolute, base_of
from crawlpolicy.document.text import squeeze, title_of, tokens_of
from crawlpolicy.extraction.page.microdata import microdata_of, rdfa_of
from crawlpolicy.extraction.page.outline import Box, Outline, Zone
from crawlpolicy.extraction.page.repeats import repeated_boxes
from crawlpolicy.extraction.page.schema import Schema

_HOME = re.compile(r"(?:https?://[^/]+|[./]+|(?:https?://[^/]+)?[./]*index\.\w+)/?")
_MARKS = ("data-nosnippet", "itemprop", "itemscope", "typeof")
_MARKED = ", ".join(f"[{name}]" for name in _MARKS)
_MANUAL_GENERATOR = re.compile(
    r"antora|asciidoc|docbook|docusaurus|docutils|doxygen|javadoc|makeinfo|mkdocs|rustdoc|sphinx"
    r"|starlight|texi2|vitepress|vuepress",
    re.IGNORECASE,
)
_HEADING_BONUS = {"h1": 0.6, "h2": 0.1, "h3": 0.05}


class OutlinedPage:
    """A parsed page, before any model has read it."""

    def __init__(self, tree: Document, url: str, fetched_at: datetime | None = None) -> None:
        self.tree = tree
        self.url = url
        self.fetched_at = fetched_at
        self._urls: dict[str | None, str | None] = {}

    def elements(self, name: str) -> list[Element]:
        """Those with a tag, or with one of the attributes in `_MARKS`, in document order."""
        if name in _MARKS:
            return [each for each in self._marked if name in each.attrs]
        return self.tree.select(name)  # The parser has an index for a selector of one tag.

    @cached_property
    def _marked(self) -> list[Element]:
        return self.tree.select(_MARKED)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.tree)

    @cached_property
    def roles(self) -> list[int]:
        """For each box, a bit for every role that it or a box around it is named for."""
        roles = [0]
        most = len(self.outline.lines) * 0.85
        for box in self.outline.boxes[1:]:
            # A wrapper of the whole page lists what the page has: `sidebar-left`, `comments-open`.
            roles.append(roles[box.parent] | (box.roles if box.end - box.start < most else 0))
        return roles

    @cached_property
    def repeats(self) -> list[list[Box]]:
        return repeated_boxes(self.outline)

    @cached_property
    def schema(self) -> Schema:
        roots = json_ld_in(self.elements("script"))
        roots += microdata_of(self.tree, self.elements("itemscope"), self.elements("itemprop"))
        roots += rdfa_of(self.tree, self.elements("typeof"))
        return Schema(roots, (self.fetched_at or datetime.now(UTC)).date())

    @cached_property
    def metas(self) -> dict[str, list[str]]:
        """The values of the meta tags, by lower-case name."""
        values: dict[str, list[str]] = {}
        for tag in self.elements("meta"):
            if content := squeeze(tag.attr("content")):
                for name in {tag.attr("property"), tag.attr("name"), tag.attr("http-equiv")}:
                    if name:
                        values.setdefault(name.strip().lower(), []).append(content)
        return values

    def meta(self, *names: str) -> str | None:
        """The first value of the first of these meta tags that the page has."""
        for name in names:
            if name in self.metas:
                return self.metas[name][0]
        return None

    @cached_property
    def address(self) -> SplitResult:
        """The URL that the page calls its own. It says more than a mirror's or a short link's."""
        links = self.elements("link")
        link = next(
            (each for each in links if "canonical" in (each.attr("rel") or "").lower().split()),
            None,
        )
        declared = self.absolute(link.attr("href") if link else self.meta("og:url"))
        own, fetched = urlsplit(declared or self.url), urlsplit(self.url)
        # Some sites name their home page on every page.
        return own if own.path.strip("/") or own.netloc != fetched.netloc else fetched

    @cached_property
    def window_title(self) -> str:
        return title_of(self.tree)

    @cached_property
    def headline(self) -> int | None:
        """The index of the line that shows the page's title."""
        declared = (self.window_title, self.meta("og:title", "twitter:title") or "")
        titles = [tokens_of(title) for title in declared if title]
        boxes = self.outline.boxes
        best, best_score = None, 0.4
        window_title = self.window_title
        for index, line in enumerate(self.outline.lines):
            bonus = _HEADING_BONUS.get(boxes[line.box].tag)
            if bonus is None and line.text not in window_title:
                continue
            # Not even a perfect match would then make up for the lack of a bonus.
            if len(line.text) > 250 or (bonus or 0) + 1 <= best_score + 0.1 or index in self.logos:
                continue
            own = tokens_of(line.text)
            score = max((len(own & title) / len(own | title | {""}) for title in titles), default=0)
            score += (bonus or -0.1) - 0.1 * bool(line.zones & (Zone.LINK | Zone.HIDDEN))
            if score > best_score + 0.1 * (best is not None):  # The earlier wins a close call.
                best, best_score = index, score
        return best

    @cached_property
    def logos(self) -> list[int]:
        """The lines of an `h1` that names the site, where another heading is the title."""
        lines = self.outline.lines
        headings = [box for box in self.outline.boxes if box.tag == "h1"]
        in_main = [box.start for box in headings if box.zones & Zone.MAIN]
        logos = []
        for box in headings[:-1]:
            link = box.element.select_one("a[href]") or box.element.closest("a[href]")
            leads_home = link is not None and _HOME.fullmatch(link.attr("href") or "")
            is_above_main = bool(in_main) and box.start < in_main[0]
            if leads_home or (is_above_main and self._ends_title(lines[box.start].text)):
                logos.append(box.start)
        if len(headings) == 1 and self._is_above_title(headings[0]):
            logos.append(headings[0].start)
        return logos

    def _is_above_title(self, heading: Box) -> bool:
        """Whether the window's title is a later `h2` and then this heading from the header."""
        lines = self.outline.lines
        if heading.zones & (Zone.HEADER | Zone.MAIN | Zone.ARTICLE) != Zone.HEADER:
            return False
        if not self._ends_title(lines[heading.start].text):
            return False
        start = self.window_title.removesuffix(lines[heading.start].text).rstrip("|–—·•»:- ")
        later = (box for box in self.outline.boxes if box.start >= heading.end)
        return any(box.tag == "h2" and lines[box.start].text == start for box in later)

    def _ends_title(self, text: str) -> bool:
        return self.window_title.endswith((text, f"[{text}]")) and self.window_title != text

    @cached_property
    def is_plain(self) -> bool:
        """Whether the markup is as simple as a hand-written page's.

        The models have seen few such pages, whose tags can be taken at their word.
        """
        named = _count((box for box in self.outline.boxes if box.names), 21)
        is_short = len(self.outline.lines) <= 80
        if is_short and (named <= 20 or _count(self.tree.iter_elements(), 201) <= 200):
            return True
        return named <= 10 and self.tree.select_one("main, article") is not None

    @property
    def is_generated_manual(self) -> bool:
        return _MANUAL_GENERATOR.search(self.meta("generator") or "") is not None

    def absolute(self, reference: str | None) -> str | None:
        # A card repeats its link, and several readers ask for it.
        if reference not in self._urls:
            self._urls[reference] = absolute(self._base, reference)
        return self._urls[reference]

    @cached_property
    def _base(self) -> str:
        return base_of(self.tree, self.url)


def _count(things: Iterable[object], most: int) -> int:
    return len(list(islice(things, most)))

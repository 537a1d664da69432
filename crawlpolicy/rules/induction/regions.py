"""What rules start from, a page or one record of it, with what each selector finds there."""

import copy
import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import Self

from turbohtml import Document as Tree
from turbohtml import Element, Node, Text

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.json_ld import entries_of
from crawlpolicy.document.references import absolute, base_of
from crawlpolicy.document.text import UNREAD, squeeze, text_of
from crawlpolicy.document.tree import parse_html
from crawlpolicy.rules.induction.former_prices import alter, former_prices
from crawlpolicy.rules.induction.values import ExampleValue, fold
from crawlpolicy.rules.json_path import objects_in
from crawlpolicy.rules.rule import URL_ATTRIBUTES, Rule
from crawlpolicy.rules.selector import compiled

_DATA_ATTRIBUTE = re.compile(
    r"(?!(?:style|width|height|sizes?|border|tabindex|\w+span|on\w+)$)[a-z][a-z0-9_-]*"
)
_MAX_ATTRIBUTE_LENGTH = 2000


class Region:
    """A page, parsed as the crawl will parse it, or one *record* of it."""

    def __init__(
        self, url: str, tree: Tree, record: Element | None = None, *, needs_xpath: bool = False
    ) -> None:
        self.url = url
        self.tree = tree
        self.record = record
        #: Whether its selectors will be the end of a longer one, as only XPath can be.
        self.needs_xpath = needs_xpath
        self.root = tree if record is None else record
        self._found: dict[tuple[str, tuple[str, ...]], list[str]] = {}

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document.url, parse_html(document.text if document.is_html else ""))

    def part(self, record: Element) -> "Region":
        return Region(self.url, self.tree, record)

    def copy(self) -> "Region":
        root = copy.deepcopy(self.root)
        return self.part(root) if isinstance(root, Element) else Region(self.url, root)

    def records(self, selector: str) -> list["Region"]:
        matches = compiled(selector).find(self.root)
        return [self.part(each) for each in matches if isinstance(each, Element)]

    def elements(self, css: str = "*") -> list[Element]:
        """Those that match, with the record itself."""
        if self.record is not None and self.record.matches(css):
            return [self.record, *self.root.select(css)]
        return self.root.select(css)

    def read(self, selector: str, exclusions: tuple[str, ...] = ()) -> list[str]:
        """The text of every match, as a rule would give it."""
        if (key := (selector, exclusions)) not in self._found:
            without = tuple(map(compiled, exclusions))
            rule = Rule(name="", selector=compiled(selector), exclusions=without, shape="list")
            self._found[key] = rule.find(self.root, self.tree, self.url) or []
        return self._found[key]

    def shows(self, value: ExampleValue) -> bool:
        """Whether a line or an attribute has *value*. Quicker than finding where."""
        if not value.is_in_folded(self._all_folded):
            return False
        return any(
            value.is_in_folded(folded) and any(value.spans(text))
            for text, folded in self.pieces.items()
        )

    def has_label(self, label: str) -> bool:
        """Whether a text is *label*, or begins with it and a colon, in any case."""
        wanted = fold(label).rstrip(":")
        return any(fold(text).partition(":")[0] == wanted for text in self.texts)

    def text_nodes_around(self, target: Element | Text) -> tuple[list[Text], list[Text]]:
        """The pieces of text before *target* and after it, apart from bare punctuation."""
        last: Node = target
        if isinstance(target, Element):
            *_, last = target, *target.descendants
        start = bisect_left(self._text_nodes, self._order[target], key=self._order.__getitem__)
        end = bisect_right(self._text_nodes, self._order[last], key=self._order.__getitem__)
        return self._text_nodes[:start], self._text_nodes[end:]

    @cached_property
    def _order(self) -> dict[Node, int]:
        return {node: index for index, node in enumerate([self.root, *self.root.descendants])}

    @cached_property
    def _text_nodes(self) -> list[Text]:
        return [
            node
            for node in self.root.descendants
            if isinstance(node, Text) and any(map(str.isalnum, node.data)) and not is_unread(node)
        ]

    @cached_property
    def attributes(self) -> list[tuple[Element, str, str]]:
        """Each element, name and value that could be a field's, as a rule would read it."""
        base, found = base_of(self.tree, self.url), []
        for element in self.elements(":not(html, svg, svg *)"):
            for name in filter(_DATA_ATTRIBUTE.fullmatch, element.attrs):
                text = (element.attr(name) or "").strip()
                if name in URL_ATTRIBUTES:
                    text = absolute(base, text) or text
                if 0 < len(text) <= _MAX_ATTRIBUTE_LENGTH and not is_unread(element):
                    found.append((element, name, text))
        return found

    @cached_property
    def former_prices(self) -> list[Text]:
        return list(former_prices(self.root))

    @cached_property
    def with_other_former_prices(self) -> "Region":
        if not self.former_prices:
            return self
        other = self.copy()
        alter(other.root)
        return other

    @cached_property
    def pieces(self) -> dict[str, str]:
        """Every line, piece of text, attribute and JSON value, with its folded form."""
        scripts = self.read("script[type*=json]::text")
        entries = [entry for script in scripts for _, entry in objects_in(script)]
        in_json = [v for entry in entries for each in entry.values() for v in entries_of(each)]
        texts = [
            *self.lines,
            *sorted(self.texts),
            *(text for *_, text in self.attributes),
            *in_json,
        ]
        return {text: fold(text) for text in texts if isinstance(text, str)}

    @cached_property
    def _all_folded(self) -> str:
        return "\n".join(self.pieces.values())

    @cached_property
    def lines(self) -> list[str]:
        return text_of(self.root).splitlines()

    @cached_property
    def texts(self) -> frozenset[str]:
        return frozenset(squeeze(node.data) for node in self._text_nodes)

    @cached_property
    def structure(self) -> frozenset[tuple[str, str, str | None]]:
        """The sorts of element that the page is built from."""
        return frozenset(
            (parent_of(element).tag, element.tag, element.attr("class"))
            for element in self.root.select("body *")
        )


def ancestors_of(node: Node) -> list[Element]:
    """The elements around *node*, the nearest first."""
    return [each for each in node.ancestors if isinstance(each, Element)]


def is_unread(node: Node) -> bool:
    return any(each.tag in UNREAD for each in ancestors_of(node))


def parent_of(node: Node) -> Element:
    """The element around *node*. Only `html` and a template's content have none."""
    parent = node.parent
    if isinstance(parent, Element):
        return parent
    return Element("template")

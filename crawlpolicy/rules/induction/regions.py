"""A parsed page that remembers what each selector finds on it."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from turbohtml import Element, Node, Text

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.text import UNREAD, squeeze, text_of
from crawlpolicy.document.tree import parse_html
from crawlpolicy.rules.rule import Rule
from crawlpolicy.rules.selector import compiled


class Region:
    """An example or an unlabelled page, parsed as the crawl will parse it."""

    def __init__(self, document: Document) -> None:
        self.url = document.url
        self.tree = parse_html(document.text if document.is_html else "")
        self._found: dict[str, list[str]] = {}

    def read(self, selector: str) -> list[str]:
        """The text of every match, as a rule would give it."""
        if selector not in self._found:
            rule = Rule(name="", selector=compiled(selector), shape="list")
            self._found[selector] = rule.find(self.tree, self.tree, self.url) or []
        return self._found[selector]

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
        return {node: index for index, node in enumerate(self.tree.descendants)}

    @cached_property
    def _text_nodes(self) -> list[Text]:
        return [
            node
            for node in self.tree.descendants
            if isinstance(node, Text) and any(map(str.isalnum, node.data)) and not is_unread(node)
        ]

    @cached_property
    def lines(self) -> list[str]:
        return text_of(self.tree).splitlines()

    @cached_property
    def texts(self) -> frozenset[str]:
        return frozenset(squeeze(node.data) for node in self._text_nodes)

    @cached_property
    def structure(self) -> frozenset[tuple[str, str, str | None]]:
        """The sorts of element that the page is built from."""
        return frozenset(
            (parent_of(element).tag, element.tag, element.attr("class"))
            for element in self.tree.select("body *")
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

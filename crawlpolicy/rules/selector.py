"""CSS or XPath, checked once and run on many pages."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from turbohtml import Element, Node, Text, parse

from crawlpolicy.rules.dialect import standard_css
from crawlpolicy.rules.json_path import values_at

_XPATH = re.compile(
    r"\.{0,2}/|\.{1,2}$|[(@]|[a-z-]+\(|(?:[a-z]+-[a-z-]+|ancestor|descendant|self)::(?!text$|attr\()"
)
_PSEUDO_ELEMENT = re.compile(r"(.*?)::(?:text|attr\(\s*['\"]?([\w:.-]+)['\"]?\s*\))", re.DOTALL)
_JSON = re.compile(r"(.+)::json\(([^()]*)\)", re.DOTALL)
_LAST_ATTRIBUTE = re.compile(r"@([\w-]+)$")
_POSITION = re.compile(r"(.*\S):(first|last)", re.DOTALL)
_ROW_STEP = re.compile(r"(?<=[\w\])])(/|\s*>\s*)(?=tr\b)")
_LITERAL = re.compile(r"\"[^\"]*\"|'[^']*'")
_CALL = re.compile(r"((?:[a-z]+:)?[a-z][\w-]*)\s*\(")
# A regex, or a predicate that searches beyond an element's own children.
_HEAVY = re.compile(
    r"\b(?:re:[\w-]+|matches|replace)\s*\(|\[[^\]]*(?://|descendant|following|preceding)"
)
_PROBE = parse("<p>")


class Selector:
    """Raises ValueError for an expression that is neither CSS nor XPath."""

    def __init__(self, expression: object) -> None:
        if not isinstance(expression, str) or not expression.strip():
            raise ValueError(f"expected a CSS or XPath selector, not {expression!r}")
        #: The attribute that the expression itself reads, if any.
        self.attribute: str | None = None
        self._css = self._xpath = ""
        self._own_text = False
        self._slice = slice(None)
        self._within_tbody: Selector | None = None
        self._json_path: list[str] = []
        try:
            self._compile(self._without_json_path(expression.strip()))
            self.find(_PROBE)
        except (ValueError, TypeError, NotImplementedError) as error:
            cause = " ".join(str(error).split())
            raise ValueError(f"bad selector {expression!r}: {cause}") from None
        # Browsers, and our parser, put rows in a tbody. Scrapy's parser does not.
        if "tbody" not in expression and _ROW_STEP.search(expression):
            self._within_tbody = Selector(_ROW_STEP.sub(r"\1tbody\1", expression))

    @property
    def is_light(self) -> bool:
        return not _HEAVY.search(_LITERAL.sub("''", self._xpath))

    def find(self, scope: Node) -> list[Element | str]:
        return list(self.matches(scope))

    def matches(self, scope: Node) -> Iterator[Element | str]:
        """One at a time, since most rules read only the first."""
        found = iter(self._by_css(scope) if self._css else self._by_xpath(scope))
        if self._json_path:
            texts = (each if isinstance(each, str) else each.text for each in found)
            found = chain.from_iterable(values_at(text, self._json_path) for text in texts)
        if (first := next(found, None)) is not None:
            return chain([first], found)
        return self._within_tbody.matches(scope) if self._within_tbody else found

    def remove(self, scope: Node) -> None:
        for match in self.find(scope):
            if isinstance(match, Element) and match != scope:
                match.extract()

    def _without_json_path(self, expression: str) -> str:
        pseudo = _JSON.fullmatch(expression)
        if pseudo is None:
            return expression
        self._json_path = pseudo[2].strip().split(".")
        if not all(self._json_path):
            raise ValueError("::json needs keys with dots between them, as in ::json(offers.price)")
        return pseudo[1]

    def _compile(self, expression: str) -> None:
        if _XPATH.match(expression):
            _check_names(expression)
            self._use_xpath(expression)
            return
        css = standard_css(expression)
        pseudo = _PSEUDO_ELEMENT.fullmatch(css)
        elements = pseudo[1] if pseudo else css
        if position := _POSITION.fullmatch(elements):
            elements = position[1]
            self._slice = slice(1) if position[2] == "first" else slice(-1, None)
        if not elements[-1:].isspace() and _is_native(elements):
            self._css = elements
            self.attribute = pseudo[2].lower() if pseudo and pseudo[2] else None
            self._own_text = pseudo is not None and self.attribute is None
        else:
            # Scrapy's translator knows more, but is slower to import and its XPath slower to run.
            from crawlpolicy.rules.translator import to_xpath

            self._use_xpath(to_xpath(elements + css[len(pseudo[1]) :] if pseudo else elements))

    def _use_xpath(self, expression: str) -> None:
        self._xpath = expression
        if last := _LAST_ATTRIBUTE.search(expression):
            self.attribute = last[1]

    def _by_css(self, scope: Node) -> Iterable[Element | str]:
        elements = scope.select(self._css)[self._slice]
        if not elements and isinstance(scope, Element) and scope.matches(self._css):
            elements = [scope]
        if self.attribute:
            return (value for each in elements if (value := each.attr(self.attribute)))
        if self._own_text:
            return (child.data for each in elements for child in each if type(child) is Text)
        return elements

    def _by_xpath(self, scope: Node) -> list[Element | str]:
        result = scope.xpath(self._xpath, extensions={(None, "has-class"): _has_class})
        if isinstance(result, list):
            return [m if isinstance(m, Element | str) else m.text for m in result[self._slice]]
        if isinstance(result, bool):
            return [str(result).lower()]
        return [str(result).removesuffix(".0") if isinstance(result, float) else result]


@lru_cache(maxsize=4096)
def compiled(expression: str) -> Selector:
    return Selector(expression)


def _check_names(xpath: str) -> None:
    """The engine notices an unknown name only when a page leads it there."""
    code = _LITERAL.sub("''", xpath)
    if "$" in code:
        raise ValueError("XPath variables have no value here")
    for name in sorted(set(_CALL.findall(code)) - {"and", "or", "div", "mod", "has-class"}):
        try:
            _PROBE.xpath(f"{name}()")
        except (ValueError, TypeError) as error:
            if "unknown function" in str(error):
                raise


def _is_native(css: str) -> bool:
    try:
        _PROBE.select(css)
    except ValueError:
        return False
    return True


def _has_class(context: Any, *names: str) -> bool:
    node = context.context_node
    return isinstance(node, Element) and all(map(node.has_class, names))

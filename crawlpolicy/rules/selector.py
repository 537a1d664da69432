"""CSS or XPath, checked once and run on many pages."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from turbohtml import Element, Node, Text, parse

from crawlpolicy.document.json_ld import objects_of
from crawlpolicy.rules.dialect import standard_css
from crawlpolicy.rules.json_path import (
    Entry,
    decoded,
    objects_in,
    values_at,
    values_below,
)

#: What `rows` may be in place of a selector.
ROW_KINDS = ("auto", "posts", "variants", "sections")
#: What a page's row or a nested rule starts from.
Record = Element | Entry

_XPATH = re.compile(
    r"\.{0,2}/|\.{1,2}$|[(@]|[a-z-]+\(|(?:[a-z]+-[a-z-]+|ancestor|descendant|self)::(?!text$|attr\()"
)
_PSEUDO_ELEMENT = re.compile(r"(.*?)::(?:text|attr\(\s*['\"]?([\w:.-]+)['\"]?\s*\))", re.DOTALL)
_JSON = re.compile(r"(.*)::json\(([^()]*)\)", re.DOTALL)
_KEYS = re.compile(r"[\w-]+(?:\.[\w-]+)*")
# A literal, or a `//` with which a path begins.
_FROM_ROOT = re.compile(r"(\"[^\"]*\"|'[^']*')|(^|[(|,]\s*)//")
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
        self.expression = expression
        #: The attribute that the expression itself reads, if any.
        self.attribute: str | None = None
        self._css = self._xpath = self._relative_xpath = ""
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
        self._entry_path = self._json_path
        if _KEYS.fullmatch(expression):
            self._entry_path = expression.split(".")
        # Browsers, and our parser, put rows in a tbody. Scrapy's parser does not.
        if "tbody" not in expression and _ROW_STEP.search(expression):
            self._within_tbody = Selector(_ROW_STEP.sub(r"\1tbody\1", expression))

    @property
    def is_light(self) -> bool:
        return not _HEAVY.search(_LITERAL.sub("''", self._xpath))

    @property
    def is_css(self) -> bool:
        return bool(self._css) and not self._json_path

    @property
    def reads_json(self) -> bool:
        return bool(self._json_path)

    @property
    def first_only(self) -> str | None:
        """An expression for its first match alone, if it has several and can be so limited."""
        if self.is_css and self._slice == slice(None):
            elements, colons, rest = self.expression.partition("::")
            return f"{elements}:first{colons}{rest}"
        if self._xpath == self.expression and self._xpath.startswith(("/", ".")):
            return f"({self.expression})[1]"
        return None

    @property
    def finds_records(self) -> bool:
        reads_text = self.attribute or self._own_text or self._xpath.endswith("text()")
        return bool(self._json_path) or not reads_text

    def find(self, scope: Node) -> list[Element | str]:
        return [each for each in self.matches(scope) if not isinstance(each, dict)]

    def matches(self, scope: Node | Entry) -> Iterator[Record | str]:
        """One at a time, since most rules read only the first."""
        if isinstance(scope, dict):
            # Never from any depth: a product with no name would get that of its brand.
            return values_below(scope, self._entry_path) if self._entry_path else iter(())
        found: Iterator[Record | str]
        if self._json_path:
            objects = chain.from_iterable(map(objects_in, self._texts(scope)))
            found = values_at(objects, self._json_path)
        else:
            found = self._in_markup(scope)
        if (first := next(found, None)) is not None:
            return chain([first], found)
        return self._within_tbody.matches(scope) if self._within_tbody else found

    def records(self, start: object) -> list[Record]:
        """The rows of a tree or of a decoded JSON answer. Their numbers stay numbers."""
        found: Iterable[Record | str] = ()
        if isinstance(start, Node) and not self._json_path:
            found = self.matches(start)
        elif self._entry_path:
            data = list(map(decoded, self._texts(start))) if isinstance(start, Node) else start
            found = values_at(objects_of(data), self._entry_path)
        return [each for each in found if not isinstance(each, str)]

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
        return pseudo[1] or "script"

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
        self._relative_xpath = relative(expression)
        if last := _LAST_ATTRIBUTE.search(expression):
            self.attribute = last[1]

    def _in_markup(self, scope: Node) -> Iterator[Element | str]:
        return iter(self._by_css(scope) if self._css else self._by_xpath(scope))

    def _texts(self, scope: Node) -> Iterator[str]:
        return (each if isinstance(each, str) else each.text for each in self._in_markup(scope))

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
        xpath = self._relative_xpath if isinstance(scope, Element) else self._xpath
        result = scope.xpath(xpath, extensions={(None, "has-class"): _has_class})
        if isinstance(result, list):
            return [m if isinstance(m, Element | str) else m.text for m in result[self._slice]]
        if isinstance(result, bool):
            return [str(result).lower()]
        return [str(result).removesuffix(".0") if isinstance(result, float) else result]


@lru_cache(maxsize=4096)
def compiled(expression: str) -> Selector:
    return Selector(expression)


def relative(xpath: str) -> str:
    """*xpath* as it runs from a record, where `//` would give each the first one's value."""
    return _FROM_ROOT.sub(lambda part: part[1] or f"{part[2]}.//", xpath)


def check_rows(rows: object) -> str:
    """Raise ValueError, naming the cause, unless *rows* can say what a page's records are."""
    if not isinstance(rows, str) or not rows.strip():
        raise ValueError(f"expected {', '.join(ROW_KINDS)} or a selector, not {rows!r}")
    if rows.strip() not in ROW_KINDS and not compiled(rows).finds_records:
        raise ValueError(f"{rows!r} selects text, but a row is an element or a JSON object")
    return rows.strip()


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

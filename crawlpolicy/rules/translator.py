"""CSS to XPath, for selectors that test text or use more of Scrapy's pseudo-elements."""

import re

from cssselect import SelectorError
from cssselect.parser import Function
from cssselect.xpath import XPathExpr
from parsel.csstranslator import HTMLTranslator


class _Translator(HTMLTranslator):
    """Adds the functions that `dialect` writes for jsoup's selectors."""

    def xpath_contains_function(self, xpath: XPathExpr, function: Function) -> XPathExpr:
        return self._search(xpath, ".", f"(?i){re.escape(_argument(function))}")

    def xpath_containsown_function(self, xpath: XPathExpr, function: Function) -> XPathExpr:
        return self._search(xpath, "text()", f"(?i){re.escape(_argument(function))}")

    def xpath_regex_function(self, xpath: XPathExpr, function: Function) -> XPathExpr:
        return self._search(xpath, ".", _argument(function))

    def xpath_regexown_function(self, xpath: XPathExpr, function: Function) -> XPathExpr:
        return self._search(xpath, "text()", _argument(function))

    def xpath_attribute_regex_function(self, xpath: XPathExpr, function: Function) -> XPathExpr:
        name, _, pattern = _argument(function).partition(" ")
        return self._search(xpath, f"@*[name() = {self.xpath_literal(name.lower())}]", pattern)

    def xpath_attribute_prefix_function(self, xpath: XPathExpr, function: Function) -> XPathExpr:
        prefix = self.xpath_literal(_argument(function).lower())
        return xpath.add_condition(f"@*[starts-with(name(), {prefix})]")

    def _search(self, xpath: XPathExpr, nodes: str, pattern: str) -> XPathExpr:
        re.compile(pattern)
        test = f"re:test(normalize-space(.), {self.xpath_literal(pattern)})"
        return xpath.add_condition(test if nodes == "." else f"{nodes}[{test}]")


def to_xpath(css: str) -> str:
    try:
        return _Translator().css_to_xpath(css)
    except (SelectorError, re.error) as error:
        raise ValueError(str(error)) from None


def _argument(function: Function) -> str:
    if len(function.arguments) != 1:
        raise ValueError(f":{function.name}() takes one argument")
    return str(function.arguments[0].value)

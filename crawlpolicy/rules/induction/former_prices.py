"""The price before a reduction, which a rule for the price must not read."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from price_parser import Price
from turbohtml import Element, Node, Text

from crawlpolicy.document.text import UNREAD, squeeze
from crawlpolicy.rules.induction.values import NUMBER


def _words(words: str) -> re.Pattern[str]:
    """Any of them, also as a part of `snake_case`, `camelCase` or `oldprice`."""
    return re.compile(rf"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{words})(?i:price)?(?![a-z])")


#: In a tag, class, style or label.
FORMER = _words(
    r"del|strike|strikethrough|struck|crossed|line-through|old|was|before|former(?:ly)?"
    r"|previous(?:ly)?|compare|statt|vorher|avant|antes"
)
#: These are the price itself, unless a lower one stands beside them.
USUAL = _words("regular|list|original|normal|full|rrp|msrp|uvp")
_REDUCED = _words("ins|now|sale|special|current|final|reduced")
_AMOUNT = re.compile(rf"\D{{0,24}}{NUMBER}\D{{0,12}}")
_MAX_LENGTH = 40
#: In pieces of text.
_NEAR = 4
_DEEPEST_DISCOUNT = 0.3
_OTHER_DIGITS = str.maketrans("0123456789", "1234567891")


class _Amount(NamedTuple):
    """A price in the page's text."""

    node: Text
    position: int
    #: Its label, and the tags, classes and styles of the elements that hold nothing else.
    names: str


def is_amount(text: str) -> bool:
    return _AMOUNT.fullmatch(text) is not None


def amount_of(text: str) -> float | None:
    return Price.fromstring(text).amount_float if is_amount(text) and "%" not in text else None


def is_discount(low: float | None, high: float | None) -> bool:
    return bool(low and high and _DEEPEST_DISCOUNT < low / high < 1)


def former_prices(root: Node) -> Iterator[Text]:
    amounts = list(_amounts(root))
    for index, amount in enumerate(amounts):
        around = amounts[max(0, index - 2) : index + 3]
        near = [each for each in around if abs(each.position - amount.position) <= _NEAR]
        is_usual = USUAL.search(amount.names)
        lower = (each for each in near if is_usual or _REDUCED.search(each.names))
        if FORMER.search(amount.names) or any(_is_below(each, amount) for each in lower):
            yield amount.node


def css_of(former: Text) -> str | None:
    """A selector for the elements that hold such prices, if their name says what they are."""
    for element in _holders(former):
        if element.tag in ("del", "s", "strike"):
            return element.tag
        for name in _classes(element):
            if FORMER.search(name):
                return f".{name}"
    return None


def alter(root: Node) -> None:
    """Change every former price, so that a rule which reads one gives itself away."""
    for node in list(former_prices(root)):
        node.data = node.data.translate(_OTHER_DIGITS)


def _amounts(root: Node) -> Iterator[_Amount]:
    nodes = (node for node in root.descendants if type(node) is Text)
    worded = [node for node in nodes if any(map(str.isalnum, node.data))]
    for position, node in enumerate(worded):
        text = squeeze(node.data)
        if is_amount(text) and getattr(node.parent, "tag", None) not in UNREAD:
            label = squeeze(worded[position - 1].data) if position else ""
            names = list(filter(_is_label, [re.split(r"\d", text)[0], label]))
            for each in _holders(node):
                tag = "del" if each.tag == "s" else each.tag
                names += [tag, *_classes(each), each.attr("style") or ""]
            yield _Amount(node, position, " ".join(names))


def _classes(element: Element) -> list[str]:
    """Without such as Tailwind's `before:block`."""
    return re.findall(r"(?<!\S)[A-Za-z_][\w-]*(?!\S)", element.attr("class") or "")


def _is_label(text: str) -> bool:
    """Not the name of a product, such as "Old Tray"."""
    rest = USUAL.sub("", FORMER.sub("", _REDUCED.sub("", text)))
    return not re.sub(r"(?i:price)|\b[A-Z]{3}\b|\W", "", rest)


def _holders(node: Text) -> Iterator[Element]:
    def holds_little(element: Element) -> bool:
        text = squeeze(element.text)
        return len(text) <= _MAX_LENGTH and len(re.findall(NUMBER, text)) == 1

    return takewhile(holds_little, (each for each in node.ancestors if isinstance(each, Element)))


def _is_below(low: _Amount, high: _Amount) -> bool:
    return is_discount(amount_of(squeeze(low.node.data)), amount_of(squeeze(high.node.data)))

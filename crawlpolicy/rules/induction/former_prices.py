"""The price before a reduction, which a rule for the price must not read."""

import re
from collections.abc import Iterator

from turbohtml import Element, Node, Text

from crawlpolicy.document.text import squeeze
from crawlpolicy.rules.induction.values import NUMBER

_TAGS = ("del", "s", "strike")
#: In a class, or in the name or selector of a field that is meant to be the former price.
FORMER = re.compile(
    r"(?i:(?<![a-z])(?:old|was|before|former|previous|compare|crossed|struck|strike|line-through))"
    r"(?![a-z])|(?i:oldprice|wasprice|strikethrough)"
)
_LABEL = re.compile(
    r"(?i)\W*(?:was|before|previously|formerly|(?:old|previous|original) price(?: was)?"
    r"|statt|vorher|avant|antes|prima)\b"
)
_AMOUNT = re.compile(rf"\D{{0,12}}({NUMBER})\D{{0,12}}")
_MAX_LENGTH = 40
_OTHER_DIGITS = str.maketrans("0123456789", "1234567891")


def is_amount(text: str) -> bool:
    return _AMOUNT.fullmatch(text) is not None


def former_prices(root: Node) -> Iterator[Element | Text]:
    """What is struck through, or named or labelled as a former price."""
    for element in root.select(f"{', '.join(_TAGS)}, [class], [style*=line-through]"):
        names = f"{element.attr('class')} {element.attr('style')}"
        if (element.tag in _TAGS or FORMER.search(names)) and _is_short_number(element):
            yield element
    for node in root.descendants:
        if type(node) is Text and _LABEL.match(node.data) and isinstance(node.parent, Element):
            yield from _labelled_amount(node, node.parent)


def css_of(former: Element | Text) -> str | None:
    """A selector for such elements."""
    if isinstance(former, Text):
        return None
    if former.tag in _TAGS:
        return former.tag
    classes = re.findall(r"(?<!\S)[A-Za-z_][\w-]*(?!\S)", former.attr("class") or "")
    return next((f".{name}" for name in classes if FORMER.search(name)), None)


def alter(root: Node) -> None:
    """Change every former price, so that a rule which reads one gives itself away."""
    nodes = {node for each in former_prices(root) for node in (each, *each.descendants)}
    for node in nodes:
        if isinstance(node, Text):
            node.data = node.data.translate(_OTHER_DIGITS)


def _labelled_amount(label: Text, parent: Element) -> Iterator[Element | Text]:
    """The amount after "was": in the same text, or in the next."""
    rest = _LABEL.sub("", squeeze(label.data), count=1)
    if is_amount(rest):
        yield label
    elif not any(map(str.isalnum, rest)):
        later = (*label.next_siblings, *parent.next_siblings)
        node = next((each for each in later if each.text.strip()), None)
        if isinstance(node, Element | Text) and is_amount(squeeze(node.text)):
            yield node


def _is_short_number(element: Element) -> bool:
    text = squeeze(element.text)
    return len(text) <= _MAX_LENGTH and len(re.findall(NUMBER, text)) == 1

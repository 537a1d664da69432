"""What a visitor sees of a page: its headings, how much it says, and its forms."""

import re
from dataclasses import dataclass
from html import unescape

from turbohtml import Element, Node, Text

from crawlpolicy.document.encoding import decode
from crawlpolicy.document.text import squeeze

_TITLE = re.compile(rb"<(?i:title)\b[^<>]*>([^<]{0,300})<")
_HEADING = re.compile(rb"<[hH]1\b[^<>]*>(.{0,400}?)</[hH]1", re.DOTALL)
_LINK = re.compile(rb"""\s*<a\b(?![^<>]*href=["']?#)[^<>]*>.*</a>\s*""", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_SKIPPED = frozenset(
    {"head", "script", "style", "template", "svg", "select", "nav", "footer", "aside", "dialog"}
)
_BOXES = frozenset({"div", "header", "section", "ul", "form", "p", "span"})
_SKIPPED_BOX = (
    "[hidden], [aria-hidden=true], body > header, body > div > header, "
    "[role=navigation], [role=banner], [role=contentinfo], [role=dialog]"
)
_CONTROLS = frozenset({"a", "label", "button"})
_FIELDS = ("input", "textarea")
_NOT_TYPED_INTO = frozenset({"hidden", "submit", "button", "checkbox"})
_UNDISPLAYED = "[style*='display:none'], [style*='display: none']"
_LONGEST_PLEA = 300
_MOST_NODES = 5000


@dataclass(frozen=True, slots=True, kw_only=True)
class Appearance:
    """The start of a page, without its site's header, menus and footer."""

    #: Its first `h1`.
    heading: str
    #: All that it says, and what of that is outside its links, labels and buttons.
    text: str
    prose: str
    #: The prose outside its forms, a line for each run of text.
    beside_forms: str
    links: int
    #: The type, name and id of each field that a visitor could type into.
    fields: list[str]
    #: The page goes on beyond all this.
    is_cut: bool


def appearance_of(tree: Node, most: int) -> Appearance:
    """It reads until it has passed *most* characters of prose, and leaves the tree as it is."""
    text: list[str] = []
    prose: list[str] = []
    beside_forms: list[str] = []
    fields: list[str] = []
    links, heading, nodes = 0, "", _MOST_NODES
    stack = [(iter(tree), False)]
    while stack and most >= 0 and nodes:
        children, in_form = stack[-1]
        node, nodes = next(children, None), nodes - 1
        if node is None:
            stack.pop()
        elif type(node) is Text:
            if words := squeeze(node.data):
                most -= len(words) + 1
                text.append(words)
                prose.append(words)
                if not in_form:
                    beside_forms.append(words)
        elif type(node) is Element and (tag := node.tag) not in _SKIPPED:
            if tag in _BOXES and node.matches(_SKIPPED_BOX):
                continue
            if tag == "h1":
                heading = heading or squeeze(node.text)
            if tag in _CONTROLS or (tag == "noscript" and _is_plea(node)):
                text.append(squeeze(node.text))
                links += tag == "a"
                if tag != "a":
                    fields += filter(None, map(_field_of, node.iter_elements(_FIELDS)))
            elif tag in _FIELDS and (field := _field_of(node)):
                fields.append(field)
            else:
                stack.append((iter(node), in_form or tag == "form"))
    return Appearance(
        heading=heading,
        text=" ".join(filter(None, text)),
        prose=" ".join(prose),
        beside_forms="\n".join(beside_forms),
        links=links,
        fields=fields,
        is_cut=bool(stack),
    )


def headings_of(body: bytes, encoding: str) -> list[str]:
    """The title and the page's own `h1`, found without parsing the page. A missing one is empty."""
    title, heading = _TITLE.search(body), _HEADING.search(body)
    # One that is a link is likely to be the site's name.
    if heading and _LINK.fullmatch(heading[1]):
        heading = _HEADING.search(body, heading.end()) or heading
    markups = (decode(found[1], encoding) if found else "" for found in (title, heading))
    return [squeeze(unescape(_TAG.sub(" ", markup))) for markup in markups]


def _is_plea(element: Element) -> bool:
    """A short `noscript` asks for JavaScript. A long one is the page, as served to crawlers."""
    return len(squeeze(element.text)) < _LONGEST_PLEA


def _field_of(element: Element) -> str | None:
    if (element.attr("type") or "").lower() in _NOT_TYPED_INTO or element.closest(_UNDISPLAYED):
        return None
    return " ".join(element.attr(name) or "" for name in ("type", "name", "id")).lower()

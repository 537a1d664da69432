"""What a visitor sees of a page: its headings, how much it says, and its forms."""

import re
from dataclasses import dataclass
from html import unescape

from turbohtml import Document, Node

from crawlpolicy.document.encoding import decode
from crawlpolicy.document.tree import build_tree

_TITLE = re.compile(rb"<(?i:title)\b[^<>]*>([^<]{0,300})<")
_HEADING = re.compile(rb"<[hH]1\b[^<>]*>(.{0,400}?)</[hH]1", re.DOTALL)
_LINK = re.compile(rb"""\s*<a\b(?![^<>]*href=["']?#)[^<>]*>.*</a>\s*""", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_UNSEEN = "head, script, style, template, svg, select, [hidden], [aria-hidden=true]"
_FRAME = (
    "nav, footer, aside, dialog, body > header, body > div > header, "
    "[role=navigation], [role=banner], [role=contentinfo], [role=dialog]"
)
_FIELDS = "textarea, input:not([type=hidden], [type=submit], [type=button], [type=checkbox])"
_UNDISPLAYED = "[style*='display:none'], [style*='display: none']"
_LONGEST_PLEA = 300


@dataclass(frozen=True, slots=True, kw_only=True)
class Appearance:
    """A page without its site's header, menus and footer."""

    #: All that it says, and what of that is outside its links, labels and buttons.
    text: str
    prose: str
    links: int
    #: The type, name and id of each field that a visitor could type into.
    fields: list[str]


def appearance_of(body: bytes, encoding: str) -> Appearance:
    tree = build_tree(decode(body, encoding))
    _remove(tree, f"{_UNSEEN}, {_FRAME}")
    text, links = _text_of(tree), len(tree.select("a[href]"))
    fields = [
        " ".join(field.attr(name) or "" for name in ("type", "name", "id")).lower()
        for field in tree.select(_FIELDS)
        if not field.closest(_UNDISPLAYED)
    ]
    _remove(tree, "a, label, button")
    for fallback in tree.select("noscript"):
        # A short one asks for JavaScript. A long one is the page, as served to crawlers.
        if len(_text_of(fallback)) < _LONGEST_PLEA:
            fallback.extract()
    return Appearance(text=text, prose=_text_of(tree), links=links, fields=fields)


def headings_of(body: bytes, encoding: str) -> list[str]:
    """The title and the page's own `h1`, found without parsing the page. A missing one is empty."""
    title, heading = _TITLE.search(body), _HEADING.search(body)
    # One that is a link is likely to be the site's name.
    if heading and _LINK.fullmatch(heading[1]):
        heading = _HEADING.search(body, heading.end()) or heading
    markups = (decode(found[1], encoding) if found else "" for found in (title, heading))
    return [" ".join(unescape(_TAG.sub(" ", markup)).split()) for markup in markups]


def _remove(tree: Document, selector: str) -> None:
    for element in tree.select(selector):
        element.extract()


def _text_of(tree: Node) -> str:
    return " ".join(" ".join(tree.strings).split())

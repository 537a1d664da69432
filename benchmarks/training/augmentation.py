"""Altered copies of labelled pages, which stand in for the kinds of page that have no labels.

Nearly all labelled pages are recent and in English. A model that has seen only those leans on
English words, semantic tags and metadata, and is lost without them.
"""

import codecs
from random import Random

from turbohtml import Document, Text

_SEMANTIC = "main, article, section, aside, header, footer, nav, figure, figcaption, time"
_METADATA = 'meta, link, script[type*="json"]'
_MARKS = ("role", "itemscope", "itemtype", "itemprop", "typeof", "property", "data-testid")


def scrambled(text: str) -> str:
    """With every word unknown, and its length, case and punctuation kept."""
    return codecs.encode(text, "rot13")


def make_foreign(tree: Document) -> None:
    """As if the page were in a language that the models have never met."""
    for node in tree.descendants:
        if type(node) is Text and getattr(node.parent, "tag", "") not in ("script", "style"):
            node.data = scrambled(node.data)
    for meta in tree.select(
        "meta:is([name*=description], [property*=title], [property*=description])"
    ):
        meta.attrs["content"] = scrambled(meta.attr("content") or "")


def make_old(tree: Document, random: Random) -> None:
    """As if the page were from before semantic tags and metadata, with class names of its own."""
    tree.root.remove(_METADATA)
    for element in tree.select(_SEMANTIC):
        element.tag = "div"
    if random.random() < 0.3:
        for element in tree.select("h1"):
            element.tag = "div"
    if random.random() < 0.3:
        for element in tree.select("p"):
            element.tag = "div"
    for element in tree.select(", ".join(f"[{name}]" for name in _MARKS)):
        for name in _MARKS:
            element.attrs.pop(name, None)
    if random.random() < 0.7:
        for element in tree.select("[class], [id]"):
            for name in ("class", "id"):
                if value := element.attr(name):
                    element.attrs[name] = scrambled(value)

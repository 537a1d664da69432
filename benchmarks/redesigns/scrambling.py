"""A redesign made up for any page: other classes and ids, other tags and other nesting."""

import hashlib
import re

from turbohtml import Element

from crawlpolicy.document.tree import parse_html

_OTHER_TAGS = {"div": "section", "b": "strong", "strong": "b", "i": "em", "h2": "h3", "h3": "h4"}


def scrambled(markup: str, seed: str) -> str:
    """Elements with the same tag and classes change alike, as they would in a new template."""

    def digest(text: str) -> bytes:
        return hashlib.sha256(f"{seed} {text}".encode()).digest()

    def renamed(name: str) -> str:
        stem = re.sub(r"\d+", "", name)
        return "".join(chr(97 + byte % 26) for byte in digest(stem)[:6]) + "".join(
            re.findall(r"\d+", name)
        )

    tree = parse_html(markup)
    for element in tree.select("body *"):
        dice = digest(f"{element.tag} {element.attr('class')}")
        for name in filter(element.attr, ("class", "id")):
            element.attrs[name] = " ".join(map(renamed, (element.attr(name) or "").split()))
        if element.tag == "div" and dice[0] < 40 and element.select_one(":scope > div, :scope > p"):
            if not any(map(str.strip, element.xpath("text()"))):
                element.unwrap()
        elif element.tag in ("div", "table", "ul", "p", "h1") and dice[0] > 180:
            if not element.closest("p") or element.tag == "p":
                element.wrap(Element("div"))
        elif element.tag in _OTHER_TAGS and dice[1] < 100:
            element.wrap(Element(_OTHER_TAGS[element.tag], dict(element.attrs)))
            element.unwrap()
    return tree.serialize()

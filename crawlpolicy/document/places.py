"""Where a link stands in its page and what it says, in terms that hold across a template."""

import re
from functools import lru_cache

from turbohtml import Element

from crawlpolicy.document.parsed import ParsedPage

_ANCESTORS = 4
_WORDS_PER_ELEMENT = 3
_LONGEST_NAME = 80
_LONGEST_TEXT = 100
_LANDMARKS = "nav, header, footer, aside, main"
_WORD = re.compile(r"[a-z0-9]+")
# These tell one row or page from the next, not one part of the template from another.
_STATES = frozenset(
    {"active", "current", "even", "first", "has", "is", "last", "odd", "open", "selected"}
)
# The id of any other element tends to be made from its content.
_NAMED_BY_ID = frozenset({"div", "form", "nav", "ol", "table", "ul"})


def place_of(link: Element) -> str:
    """Return a signature such as ``main div.results ul.pager li a[next]``."""
    labels = [_label(link)]
    if "next" in (link.attr("rel") or "").lower().split():
        labels[0] += "[next]"
    element = link.parent
    while isinstance(element, Element) and element.tag not in ("body", "html"):
        if len(labels) > _ANCESTORS:
            if landmark := element.closest(_LANDMARKS):
                labels.append(landmark.tag)
            break
        labels.append(_label(element))
        element = element.parent
    return " ".join(reversed(labels))


def anchor_text_of(link: Element) -> str:
    text = link.text.strip() or link.attr("aria-label") or link.attr("title") or link.attr("alt")
    if not text and (image := link.select_one("img[alt]")):
        text = image.attr("alt")
    return " ".join((text or "")[: 10 * _LONGEST_TEXT].split())[:_LONGEST_TEXT]


def passages_of(page: ParsedPage) -> list[str]:
    """Return each run of text that the page shows."""
    return list(page.copy_of_tree().remove("script, style").stripped_strings)


def _label(element: Element) -> str:
    tag = element.tag
    name = element.attr("class") or (tag in _NAMED_BY_ID and element.attr("id"))
    return tag + _stable_words(name[:_LONGEST_NAME]) if name else tag


@lru_cache(maxsize=4096)
def _stable_words(name: str) -> str:
    words = dict.fromkeys(_WORD.findall(name.lower()))
    stable = [word for word in words if word.isalpha() and word not in _STATES]
    return "".join(f".{word}" for word in stable[:_WORDS_PER_ELEMENT])

"""Whether a page's Markdown is whole, and how much of it is from the page's content."""

import re
from collections import Counter
from dataclasses import dataclass

from markdown_it import MarkdownIt
from turbohtml import Element, Text, parse

from benchmarks.manuals.catalog import Manual

_PASSAGES = "p, pre, h1, h2, h3, h4, h5, h6, div.para"
_BLOCKS = f"{_PASSAGES}, div, li, dt, dd, td, th, br, summary, label"
# Markdown is meant to leave these out, or to give them in another form.
_NOT_TEXT = "script, style, svg, .linenos, .lineno, button"
_FORMULAS = ".katex, mjx-container, .arithmatex, .math, .formulaInl, .formulaDsp"
_CUT = "\ue000"
_WORD = re.compile(r"[^\W_]+")
_RENDERER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
# This renderer would take a footnote of one word for a link's target, and hide it.
_RENDERER.disable("reference")


@dataclass(frozen=True, slots=True)
class Score:
    """One page's Markdown against its content element."""

    #: The share, by length, of the paragraphs, code blocks and headings that are there.
    recall: float
    precision: float
    missing: list[str]

    @property
    def is_whole(self) -> bool:
        return self.recall >= 0.99


def content_of(markup: str, manual: Manual) -> Element | None:
    """The theme's content element, unless the page has no text in it, as a redirect has not."""
    tree = parse(markup)
    content = tree.select_one(manual.content)
    if content is None or tree.select_one("meta[http-equiv=refresh i]"):
        return None
    content.remove(", ".join(filter(None, (_NOT_TEXT, manual.without))))
    for formula in content.select(_FORMULAS):
        formula.replace_with(Text(_CUT))
    if not any(_words(each.text) for each in content.select(_PASSAGES)):
        return None
    return content


def score(markdown: str, content: Element) -> Score:
    """Markdown is compared as a reader sees it, so broken syntax loses text."""
    found = _words(parse(_RENDERER.render(markdown)).text)
    letters = "".join(found)
    innermost = [each for each in content.select(_PASSAGES) if not each.select_one(_PASSAGES)]
    passages = [text for each in innermost for text in each.text.split(_CUT)]
    missing = [text for text in passages if "".join(_words(text)) not in letters]
    recall = 1 - _length(missing) / max(_length(passages), 1)
    for block in content.select(_BLOCKS):
        block.insert_adjacent_html("beforebegin", " ")
        block.insert_adjacent_html("afterend", " ")
    shared = Counter(found) & Counter(_words(content.text))
    return Score(recall, shared.total() / max(len(found), 1), missing)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _length(texts: list[str]) -> int:
    return sum(len(word) for text in texts for word in _words(text))

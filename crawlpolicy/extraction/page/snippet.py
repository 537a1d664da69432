"""The snippet: the page's description, else the start of its text, and never `data-nosnippet`."""

import re

from turbohtml import Document, Element

from crawlpolicy.document.text import squeeze, text_of

LENGTH = 300
MARKED = "[data-nosnippet]"
# A marked word or two may well also stand, unmarked, in the description.
_LEAST_PASSAGE = 12
_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) ")


def shortened(text: str) -> str | None:
    text = squeeze(text[: LENGTH * 4])
    if len(text) > LENGTH:
        text = text[: LENGTH + 1].rpartition(" ")[0] or text[:LENGTH]
    return text or None


def marked_passages(tree: Document) -> list[str]:
    """The sentences that the page keeps out of snippets, the longest first."""
    texts = (text_of(element) for element in tree.select(MARKED))
    passages = {part for text in texts for part in _SENTENCE_END.split(text)}
    long = (passage.rstrip(".!?") for passage in passages if len(passage) >= _LEAST_PASSAGE)
    return sorted(long, key=lambda passage: (-len(passage), passage))


def carry_mark(source: Element, copy: Element) -> None:
    """Keep *copy* out of snippets if any of the *source* that it is made from is."""
    if source.closest(MARKED) or source.select_one(MARKED):
        copy.attrs["data-nosnippet"] = ""


def without(passages: list[str], snippet: str) -> str | None:
    """For snippets that do not come straight from the tree, where the marks are."""
    snippet = squeeze(snippet)
    for passage in passages:
        first, *rest = snippet.split(passage)
        snippet = " ".join([first, *(part.lstrip(".!?") for part in rest)])
    return squeeze(snippet) or None

"""The text of an element, as a reader sees it."""

import re
from itertools import pairwise

from turbohtml import Element, Node, Text


def words(names: str) -> frozenset[str]:
    """A vocabulary, written as prose so that it takes a few lines and not a line a word."""
    return frozenset(names.split())


#: Elements that start a new line.
BLOCKS = words(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p
    pre section summary table tbody tfoot thead tr ul"""
)
#: Elements whose text a reader does not see.
UNREAD = frozenset({"script", "style", "template"})
# Chinese and Japanese, which have no spaces and say in a character what takes others about three.
_DENSE = "\u3040-\u30ff\u3400-\u9fff"
_DENSE_RUN = re.compile(f"[{_DENSE}\uac00-\ud7a3]+")
_TOKEN = re.compile(rf"[{_DENSE}\u0e00-\u0eff]|[^\W{_DENSE}\u0e00-\u0eff]+")


def size_of(text: str) -> int:
    """The length that *text* would have in Latin letters."""
    # Most texts are ASCII but for a few marks, which their length in bytes shows at once.
    if text.isascii() or len(text.encode("utf-8", "replace")) < len(text) * 1.25:
        return len(text)
    return len(text) + 2 * sum(map(len, _DENSE_RUN.findall(text)))


def tokens_of(text: str) -> set[str]:
    """Its words in lower case, or its characters in a script without spaces."""
    return set(_TOKEN.findall(text.lower()))


def squeeze(text: str | None) -> str:
    """Collapse white space."""
    if not text:
        return ""
    text = text.strip()
    # No white space but the plain one is printable, and most texts need no splitting.
    if "  " not in text and text.isprintable():
        return text
    return " ".join(text.split())


def title_of(tree: Node) -> str:
    """The title of the browser's window."""
    title = tree.select_one("title:not(svg title, template title)")
    return squeeze(title.text) if title else ""


def text_of(node: Node) -> str:
    """The node's text, with a line for each block."""
    pieces: list[str] = []
    _collect(node, pieces)
    return "\n".join(filter(None, map(squeeze, "".join(pieces).split("\0"))))


def line_of(node: Node) -> str:
    """The node's text on one line, with adjacent elements kept apart as in `word_gap`."""
    pieces: list[str] = []
    _collect(node, pieces)
    pieces = [piece for piece in pieces if piece]
    spaced = (word_gap(before, piece) + piece for before, piece in pairwise(["", *pieces]))
    return squeeze("".join(spaced).replace("\0", " "))


def word_gap(before: str, after: str) -> str:
    """A space if *after* starts a new word: a style sheet usually sets such elements apart."""
    last, first = before[-1:], after[:1]
    starts_word = first.isupper() or (first.isdigit() and last.islower())
    return " " if starts_word and last.isalnum() else ""


def _collect(node: Node, pieces: list[str]) -> None:
    # The parser nests at most 512 deep and lets no NUL into text, so NUL can mark a line's end.
    for child in node:
        if type(child) is Text:
            pieces.append(child.data)
        elif type(child) is Element and (tag := child.tag) not in UNREAD:
            gap = "\0" if tag in BLOCKS or tag == "br" else " " if tag in ("td", "th") else ""
            pieces.append(gap)
            _collect(child, pieces)
            pieces.append(gap)

"""What a reader sees in a tree of HTML, and in Markdown once GitHub's own parser has rendered it.

It shares no code with the writer.
"""

from typing import NamedTuple

import cmarkgfm
from cmarkgfm.cmark import Options
from turbohtml import Element, Text, parse

MARKS = dict.fromkeys(("b", "strong", "h1", "h2", "h3", "h4", "h5", "h6"), "bold")
MARKS |= {"i": "italic", "em": "italic"}
MARKS |= {"s": "struck", "del": "struck", "strike": "struck"}
MARKS |= dict.fromkeys(("code", "kbd", "samp", "tt", "pre"), "code")
PARTING = set(
    """address article aside blockquote br caption center dd details dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav
    noscript ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)


class Character(NamedTuple):
    """One character that is not white space, and how it is shown."""

    text: str
    starts_word: bool
    marks: frozenset
    url: str | None
    column: int | None


def html_of(markdown, options=0):
    options |= Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "autolink", "strikethrough", "tasklist"]
    return cmarkgfm.markdown_to_html_with_extensions(markdown, options, extensions)


def is_inert(markdown):
    """Whether the parser finds nothing that it would withhold: raw HTML, or a script's URL."""
    return html_of(markdown) == html_of(markdown, Options.CMARK_OPT_UNSAFE)


def rendered(markdown):
    body = parse(f"<body>{html_of(markdown)}").select_one("body")
    body.remove("[data-footnote-backref]")
    return body


def characters(root, wanted=None, absolute=lambda reference: reference):
    """Of all the text under *root*, or of the *wanted* text nodes."""
    found, columns = [], {}
    is_parted = True
    stack = [(root, frozenset(), None, None)]
    while stack:
        node, marks, url, column = stack.pop()
        if node is None:
            is_parted = True
        elif isinstance(node, Text):
            for each in node.data:
                if each.isspace():
                    is_parted = True
                elif wanted is None or node in wanted:
                    found.append(Character(each, is_parted, marks, url, column))
                    is_parted = False
        elif isinstance(node, Element):
            if node.tag in PARTING:
                is_parted = True
                stack.append((None, None, None, None))
            if node.tag == "pre":
                marks, url = frozenset(), None  # A fence holds only text.
            if node.tag in MARKS:
                marks |= {MARKS[node.tag]}
            if "line-through" in (node.attr("style") or "") or node.has_class("line-through"):
                marks |= {"struck"}
            if node.tag == "a":
                url = absolute(node.attr("href")) or url
            if node.tag == "table" and not node.select_one("table, pre, h1, h2"):
                for section in node.select("thead, tbody, tfoot"):
                    columns |= _columns(section)
            column = columns.get(node, column)
            stack += [(child, marks, url, column) for child in reversed(list(node))]
    return found


def _columns(section):
    taken, columns = set(), {}
    rows = section.select(":scope > tr")
    for y, row in enumerate(rows):
        x = 0
        for cell in row.select(":scope > td, :scope > th"):
            while (y, x) in taken:
                x += 1
            columns[cell] = x
            wide, high = (cell.attr(name) or "" for name in ("colspan", "rowspan"))
            wide = min(int(wide), 50) or 1 if wide.isdecimal() else 1
            high = min(int(high) or len(rows), len(rows)) if high.isdecimal() else 1
            taken |= {(y + down, x + right) for down in range(high) for right in range(wide)}
    return columns

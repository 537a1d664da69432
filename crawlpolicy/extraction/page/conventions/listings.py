"""Code listings lose their line numbers and buttons, and tell their language."""

import re
from itertools import islice

from turbohtml import Document, Element, Text

from crawlpolicy.document.text import text_of
from crawlpolicy.extraction.page.snippet import carry_mark

_NUMBERS = (
    ".linenos, .lineno, .ln, .lnt, .line-number, .linenumber, .line-numbers-rows, .gutter, "
    '[class*="line-number" i]:not(pre, code), [class*="lineNumber"], [style*="user-select"]'
)
_BESIDE_CODE = "button, span.lang, .line-numbers-wrapper, .copybtn"
_LINE_BLOCKS = "div.fragment, td.code > div.container"
_ONE_LINE = "pre, a, dt, summary, h1, h2, h3, h4, h5, h6, tr:has(> :is(td, th) + td)"
_SOURCE_BREAK = re.compile(r"\n[ \t\n]*")
_ONLY_NUMBERS = re.compile(r"[\d\s]*\d[\d\s:.|]*")
_LANGUAGE = re.compile(
    r"(?<!\S)(?:language-|lang-|highlight-source-|highlight-|mw-highlight-lang-|src-|brush: ?"
    r"|sourceCode (?!numberSource))([A-Za-z][\w+#.-]*)"
)
_NO_LANGUAGE = frozenset({"default", "none", "plain", "plaintext", "nohighlight", "undefined"})
_NAME = re.compile(r"[A-Za-z][\w+#.-]*")
# How many elements around a listing may name its language.
_WRAPPERS = 7


def rewrite_listings(tree: Document) -> None:
    for line in tree.select("div.line"):
        block = line.parent
        if isinstance(block, Element) and block.parent is not None and block.matches(_LINE_BLOCKS):
            _join_lines(block)
    for code in tree.select("code"):
        if code.select_one("br, li"):
            _set_apart(code)
    for listing in tree.select("pre"):
        for each in listing.select(_NUMBERS):
            if _ONLY_NUMBERS.fullmatch(each.text):
                each.extract()
        listing.remove("button:not(:has(code))")
        for tool in listing.previous_sibling, listing.next_sibling:
            if isinstance(tool, Element) and tool.matches(_BESIDE_CODE):
                tool.extract()
        _remove_gutter(listing)


def language_of(listing: Element) -> str | None:
    """What the `pre`, its `code` or an element that wraps only it names."""
    around = (each for each in listing.ancestors if isinstance(each, Element))
    for element in (*listing.select("code")[:1], listing, *islice(around, _WRAPPERS)):
        if element.tag in ("body", "main", "article", "section"):
            break
        name = element.attr("data-lang") or element.attr("data-language") or ""
        named = _LANGUAGE.search(element.attr("class") or "")
        if named and not name:
            name = named[1]
        if _NAME.fullmatch(name) and (element.tag in ("pre", "code") or _wraps_one(element)):
            return None if name.lower() in _NO_LANGUAGE else name.lower()
    return None


def code_of(listing: Element) -> str:
    """The listing's text, whether its lines end in a newline, a `br` or a block's end."""
    for line_break in listing.select("br"):
        line_break.replace_with(Text("\n"))
    for line in reversed(listing.select("div, p, li")):
        following = line.next_sibling
        is_ended = isinstance(following, Text) and following.data.startswith("\n")
        if not (is_ended or line.text.endswith("\n")):
            line.append(Text("\n"))
    return listing.text.strip("\n").rstrip()


def _wraps_one(element: Element) -> bool:
    return element.select_one("h1, h2, h3, p:not(.caption, .tab-label)") is None


def _join_lines(block: Element) -> None:
    """Doxygen and SyntaxHighlighter write a `div` for each line, and no `pre`."""
    listing = Element("pre")
    for line in block.select(":scope > div.line"):
        line.remove(".lineno")
        listing.append(Text(line.text.replace("\xa0", " ").rstrip() + "\n"))
    carry_mark(block, listing)
    block.replace_with(listing)


def _set_apart(code: Element) -> None:
    """Code of several lines is a listing, though it has no `pre`."""
    if code.parent is None or code.closest(_ONE_LINE) or code.select_one("pre"):
        return
    if "\n" not in text_of(code):
        return
    # Outside a `pre`, the ends of the markup's own lines are spaces, and do not indent.
    for node in code.descendants:
        if type(node) is Text:
            node.data = _SOURCE_BREAK.sub("\r", node.data).replace("\xa0", " ")
    for opening in code.select("ul, ol"):
        opening.insert_before(Text("\n"))
    lines = [line.strip("\r").replace("\r", " ") for line in code_of(code).split("\n")]
    carry_mark(code, code)
    code.set_text("\n".join(lines))
    code.wrap(Element("pre"))


def _remove_gutter(listing: Element) -> None:
    """Drop the cell of numbers from a table that only sets them beside the code."""
    cell = listing.closest("td")
    if cell is None or cell.parent is None:
        return
    first = cell.parent.select_one("td")
    if first is None or first == cell or first.select_one("img"):
        return
    if first.select_one("pre") or first.matches(_NUMBERS):
        digits = "".join(first.text.split())
        is_alone = len(cell.parent.select("td")) == 2 and not _has_column_heads(cell)
        if is_alone and (not digits or digits.isdecimal()):
            first.extract()


def _has_column_heads(cell: Element) -> bool:
    table = cell.closest("table")
    return table is not None and table.select_one("th + th") is not None

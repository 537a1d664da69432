"""Blocks that Markdown has no syntax for, rewritten as those that it has."""

import re

from turbohtml import Document, Element, Text

from crawlpolicy.document.text import BLOCKS, squeeze
from crawlpolicy.extraction.markdown.writer import TASK
from crawlpolicy.extraction.page.conventions.formulas import TEX, formula_of
from crawlpolicy.extraction.page.conventions.listings import code_of, language_of
from crawlpolicy.extraction.page.conventions.tasks import TASK_BOXES

_NOTE_CLASSES = """admonition admonitionblock theme-admonition callout custom-block markdown-alert
    alert note notice notices notecard tip hint book-hint important warning caution danger seealso
    starlight-aside"""
_NOTES = (
    ":is(div, aside, section, details, p):not(.footnote, .citation)"
    f":is([role=note], .{', .'.join(_NOTE_CLASSES.split())})"
)
_NOTE_TITLE = 'h1, h2, h3, h4, h5, h6, [class*="title" i], [class*="heading" i]'
_ANY_BLOCK = ", ".join(sorted(BLOCKS))
_TYPESETTER = re.compile(r"mathjax|katex|tex-(?:mml|chtml|svg)")
# As in pandoc, "$5 or $6" and "$5-$6" hold no formula.
_TEX = re.compile(
    r"\$\$(?P<dollars>[^$]{1,2000})\$\$|\\\[(?P<square>.{1,2000}?)\\\]|\\\((?P<round>.{1,500}?)\\\)"
    r"|(?P<environment>\\begin(\{[\w*]+\}).{1,2000}?\\end\5)"
    r"|(?<![\\$])\$(?P<dollar>[^\s$][^$]{0,500})(?<![\s\\])\$(?!\d)",
    re.DOTALL,
)


def rewrite_code(root: Element, wanted: set[Text]) -> None:
    """Leave each *wanted* listing as plain text, in a `code` that names its language."""
    for listing in [root] if root.tag == "pre" else root.select("pre:not(pre pre)"):
        if wanted.isdisjoint(listing.descendants):
            continue
        if listing.select_one("td + td + td"):  # Numbered lines of code have two columns.
            listing.tag = "div"
            continue
        language = language_of(listing)
        text = Text(code_of(listing))
        code = Element("code", {"class": f"language-{language}"} if language else {})
        code.append(text)
        listing.clear()
        listing.attrs.clear()
        listing.append(code)
        wanted.add(text)


def rewrite_notes(root: Element) -> None:
    for note in root.select(_NOTES):
        parent = note.parent
        is_quoted = isinstance(parent, Element) and parent.tag == "blockquote"
        if is_quoted or note.closest("td, th") or note.select_one("h1"):
            continue
        # AsciiDoc sets the label beside the text with a table.
        for table in note.select(":scope > table:has(> tbody > tr > td.icon)"):
            for part in table, *table.select(":scope > tbody, :scope > tbody > tr"):
                part.tag = "div"
        title = note.select_one(_NOTE_TITLE)
        if title is not None and title.tag in BLOCKS and _starts(note, title):
            _set_off(title)
        if note.tag == "p":
            note.wrap(Element("blockquote"))
        else:
            note.tag = "blockquote"


def rewrite_terms(root: Element) -> None:
    """A term, or the summary of a folded block, becomes a bold line above its text."""
    for term in root.select("dt, summary"):
        if term.select_one("h1, h2, h3, h4, h5, h6, pre, table, ul, ol"):
            term.tag = "div"
        else:
            _set_off(term)
    for each in root.select("dl, dd, details"):
        each.tag = "div"


def rewrite_tasks(root: Element) -> None:
    """Mark the items of a check list, whose boxes go with the page's other controls."""
    for box in root.select(f"td input[type=checkbox][disabled], {TASK_BOXES}"):
        mark = Element(TASK, {"done": ""} if "checked" in box.attrs else {})
        (box.closest(":is(li, td) label") or box).insert_before(mark)


def loads_typesetter(tree: Document) -> bool:
    """Whether a script looks for TeX in the page's text."""
    for script in tree.select("script"):
        source = script.attr("src")
        if _TYPESETTER.search(source.lower()) if source else "MathJax" in script.text:
            return True
    return False


def rewrite_tex(root: Element) -> None:
    """TeX between its delimiters in plain text becomes a formula, which is not escaped."""
    for node in [each for each in root.descendants if type(each) is Text]:
        text, parent = node.data, node.parent
        if not ("$" in text or "\\" in text) or not isinstance(parent, Element):
            continue
        if parent.closest(f"pre, code, kbd, samp, tt, {TEX}"):
            continue
        start = 0
        for match in _TEX.finditer(text):
            if tex := squeeze(match[match.lastgroup or 0]):
                node.insert_before(Text(text[start : match.start()]))
                node.insert_before(formula_of(tex, match.lastgroup not in ("round", "dollar")))
                start = match.end()
        node.data = text[start:]


def _starts(note: Element, title: Element) -> bool:
    text = title.text.strip()
    return len(text) < 200 and note.text.strip().startswith(text) and not title.select_one("pre")


def _set_off(element: Element) -> None:
    for block in element.select(_ANY_BLOCK):
        block.insert_after(Text(" "))
    element.strip_tags(f"{_ANY_BLOCK}, b, strong")
    element.tag = "p"
    element.wrap_children(Element("strong"))

"""A page's content as Markdown."""

from turbohtml import Element, Text

from crawlpolicy.document.text import BLOCKS
from crawlpolicy.extraction.content.selection import Content
from crawlpolicy.extraction.markdown.blocks import (
    loads_typesetter,
    rewrite_code,
    rewrite_notes,
    rewrite_tasks,
    rewrite_terms,
    rewrite_tex,
)
from crawlpolicy.extraction.markdown.footnotes import rewrite_footnotes
from crawlpolicy.extraction.markdown.writer import (
    DEFINITION,
    REFERENCE,
    TASK,
    Block,
    blocks_of,
    joined,
)
from crawlpolicy.extraction.page.conventions.icons import LABEL
from crawlpolicy.extraction.page.outlined import OutlinedPage

_HEADINGS = ":is(h1, h2, h3, h4, h5, h6)"
_TABLE_PARTS = ("thead", "tbody", "tfoot", "tr")


def to_markdown(page: OutlinedPage, content: Content) -> str:
    return joined(content_blocks(page, content))


def content_blocks(page: OutlinedPage, content: Content) -> list[Block]:
    """Cut the page's tree down to the content, so nothing may read the tree afterwards."""
    wanted = {node for line in content.lines for node in line.nodes}
    for each in content.roots:
        rewrite_code(each, wanted)
    has_tex = loads_typesetter(page.tree)
    root = _gathered(content.roots)
    # A page may use our own elements' names.
    root.strip_tags(f"{TASK}, {REFERENCE}, {DEFINITION}")
    rewrite_tasks(root)
    _rewrite_images(root, {picture.element: picture.url for picture in content.pictures})
    _prune(root, wanted)
    if has_tex:
        rewrite_tex(root)
    rewrite_footnotes(root)
    rewrite_notes(root)
    rewrite_terms(root)
    for each in root.select(f'{_HEADINGS} :is(b, strong, a[href^="#"])'):
        each.tag = "span"
    blocks = blocks_of(root, page.absolute)
    # Such a rule set the content off from the navigation, which is gone.
    return blocks[:-1] if blocks and blocks[-1].markdown == "---" else blocks


def _gathered(parts: list[Element]) -> Element:
    root = Element("div")
    table = None
    for part in parts:
        # Rows keep their cells apart only in a table.
        if part.tag not in _TABLE_PARTS:
            table = None
            root.append(block := Element("div"))
        else:
            if table is None:
                root.append(table := Element("table"))
            block = table
        block.append(part.extract())
    return root


def _rewrite_images(root: Element, pictures: dict[Element | None, str]) -> None:
    """Each picture is shown once, but in a table, where the same tick may fill many cells."""
    seen = set()
    for image in root.select("img"):
        url = pictures.get(image)
        if url is None or (url in seen and not image.closest("tr:has(> :is(td, th) + td)")):
            image.tag = "span"
        else:
            seen.add(url)
            image.attrs["src"] = url
            label = image.next_sibling
            if isinstance(label, Element) and label.has_class(LABEL):
                label.clear()  # The image's `alt` says it.


def _prune(element: Element, wanted: set[Text]) -> bool:
    """Empty all but the *wanted* text, the images and what holds them. Return whether any is left.

    Empty elements stay, since they still part words, count as items and span cells.
    """
    holds = False
    for child in element:
        if type(child) is Text:
            if child in wanted:
                holds = True
            elif not child.data.isspace():
                child.data = " " if child.data != child.data.strip() else ""
        elif type(child) is Element:
            if child.tag == "img" or _prune(child, wanted):
                holds = True
            elif child.tag in ("q", "sup") or (
                child.tag in BLOCKS and child.tag not in _TABLE_PARTS
            ):
                child.clear()
    return holds

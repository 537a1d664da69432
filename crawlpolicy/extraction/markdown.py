"""The main content as Markdown."""

import re
from itertools import accumulate

from turbohtml import Element, Markdown

from crawlpolicy.extraction.learned.roles import NEVER_CONTENT, roles_by_box
from crawlpolicy.extraction.outline import Zone
from crawlpolicy.extraction.pictures import content_pictures
from crawlpolicy.extraction.reading import Reading
from crawlpolicy.extraction.selection import content_root

_NOISE = (
    "script, style, template, svg, iframe, object, embed, select, textarea, input, canvas, video, "
    "audio, source, .headerlink"
)
_CHROME = "nav, footer, [role=navigation], [role=contentinfo]"
_STRUCTURE = Zone.LIST | Zone.TABLE | Zone.CODE | Zone.FIGURE
_UNSAFE_IN_URL = re.compile(r"[\s()<>\\|]")
_UNSAFE_IN_ALT = re.compile(r"[\s\[\]\\|]+")
_STYLE = Markdown(
    links=Markdown.Links(autolink=False),
    # Raw HTML in a cell could carry an image in a form other than ![alt](url).
    tables=Markdown.Tables(cell_blocks="text"),
)


def to_markdown(page: Reading) -> str:
    """Cut the page's tree down to its main content, so nothing may read the tree afterwards."""
    lines, boxes = page.outline.lines, page.outline.boxes
    root = content_root(page, page.kept)
    pictures = {picture.element: picture.url for picture in content_pictures(page)}
    kept = _with_structure(page)
    kept_before = list(accumulate((index in kept for index in range(len(lines))), initial=0))
    for index, line in enumerate(lines):
        if index not in kept:
            for node in line.nodes:
                node.data = ""
    holders = set()
    for box in boxes:
        if kept_before[box.end] > kept_before[box.start]:
            holders.add(box.element)
        elif boxes[box.parent].element in holders and box.tag not in ("td", "th"):
            is_figure = box.end - box.start <= 2 and any(
                image in pictures and not image.closest("a") for image in box.element.select("img")
            )
            if not is_figure and box.element != root:
                box.element.extract()
    root.remove(_NOISE)
    for element in root.select(_CHROME):
        if element not in holders:
            element.extract()
    _rewrite_references(page, root, pictures)
    return root.to_markdown(_STYLE).strip()


def _with_structure(page: Reading) -> set[int]:
    """The main lines, and the headline, captions, lists, tables and code that go with them."""
    kept = set(page.kept)
    boxes = page.outline.boxes
    texts = {page.outline.lines[index].text for index in kept}
    roles = roles_by_box(page.outline)
    for index in range(min(kept, default=0), max(kept, default=0)):
        line = page.outline.lines[index]
        is_structure = line.zones & _STRUCTURE or boxes[line.box].tag in ("h2", "h3", "h4")
        is_frame = roles[line.box] & NEVER_CONTENT or line.zones & (Zone.HIDDEN | Zone.ASIDE)
        is_copy = len(line.text) > 80 and line.text in texts
        if not (is_frame or is_copy) and page.judgement.lines[index] > (
            0.15 if is_structure else 0.5
        ):
            kept.add(index)
    if page.headline is not None and not page.outline.lines[page.headline].zones & Zone.HIDDEN:
        kept.add(page.headline)
    for box in page.outline.boxes:
        if box.tag in ("table", "pre"):
            span = range(box.start, box.end)
            if len(kept.intersection(span)) * 3 >= len(span) * 2:
                kept.update(span)
    return kept


def _rewrite_references(page: Reading, root: Element, pictures: dict[Element | None, str]) -> None:
    seen = set()
    for image in root.select("img"):
        url = pictures.get(image)
        if url is None or url in seen:
            image.extract()
        else:
            seen.add(url)
            alt = _UNSAFE_IN_ALT.sub(" ", image.attr("alt") or "").strip()
            image.replace_with(Element("img", {"src": _escaped(url), "alt": alt}))
    for link in root.select("a"):
        url = page.absolute(link.attr("href"))
        if url is None or not (link.text.strip() or link.select_one("img")):
            link.unwrap()
        else:
            link.attrs.clear()
            link.attrs["href"] = _escaped(url)


def _escaped(url: str) -> str:
    return _UNSAFE_IN_URL.sub(lambda match: f"%{ord(match[0]):02X}", url)

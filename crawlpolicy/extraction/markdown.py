"""The main content as Markdown."""

import re
from functools import partial
from itertools import accumulate

from turbohtml import Element, Markdown

from crawlpolicy.extraction.learned.roles import NEVER_CONTENT
from crawlpolicy.extraction.outline import Zone
from crawlpolicy.extraction.pictures import content_pictures
from crawlpolicy.extraction.reading import Reading
from crawlpolicy.extraction.selection import content_root
from crawlpolicy.extraction.tidying import prune, simplify

_NOISE = (
    "script, style, template, svg, iframe, object, embed, select, textarea, input, canvas, video, "
    "audio, source, .headerlink"
)
_STRUCTURE = Zone.LIST | Zone.TABLE | Zone.CODE | Zone.FIGURE
_UNSAFE_IN_URL = re.compile(r"[\s()<>\\|]")
_UNSAFE_IN_ALT = re.compile(r"[\s\[\]\\|]+")
_GAP = re.compile(r"(?ms)(^ *```.*?^ *```)|\n(?: *\\?\n){2,}")


def _emphasised(mark: str, element: Element, inner: str) -> str:
    """The library falls back to HTML tags wherever a strict parser might miss the marks."""
    words = inner.strip()
    if "\n" in words or not any(map(str.isalnum, words)):
        return inner
    return inner.replace(words, f"{mark}{words}{mark}", 1)


_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~", "strike": "~~"}
_STYLE = Markdown(
    converters={tag: partial(_emphasised, mark) for tag, mark in _MARKS.items()},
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
    for box in boxes[1:]:
        is_dropped = kept_before[box.end] == kept_before[box.start]
        # A picture and its caption stay. The pictures in any other unwanted box go with it.
        if is_dropped and box.tag not in ("td", "th"):
            for image in box.element.select("img"):
                if box.end - box.start > 2 or image.closest("a"):
                    pictures.pop(image, None)
    root.remove(_NOISE)
    _rewrite_references(page, root, pictures)
    prune(root, {node for index in kept for node in lines[index].nodes})
    simplify(root)
    return _GAP.sub(lambda gap: gap[1] or "\n\n", root.to_markdown(_STYLE)).strip()


def _with_structure(page: Reading) -> set[int]:
    """The main lines, and the headline, captions, lists, tables and code that go with them."""
    kept = set(page.kept)
    boxes = page.outline.boxes
    texts = {page.outline.lines[index].text for index in kept}
    roles = page.roles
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
        if url is None:
            link.unwrap()
        else:
            link.attrs.clear()
            link.attrs["href"] = _escaped(url)


def _escaped(url: str) -> str:
    return _UNSAFE_IN_URL.sub(lambda match: f"%{ord(match[0]):02X}", url)

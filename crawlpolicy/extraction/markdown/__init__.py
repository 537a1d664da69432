"""A page's content as GitHub's Markdown."""

import re
from functools import partial
from textwrap import indent

from turbohtml import Element, Markdown

from crawlpolicy.extraction.content.selection import Content
from crawlpolicy.extraction.markdown.blocks import (
    TASK,
    rewrite_code,
    rewrite_notes,
    rewrite_tasks,
    rewrite_terms,
)
from crawlpolicy.extraction.markdown.cleanup import prune, simplify
from crawlpolicy.extraction.markdown.footnotes import DEFINITION, REFERENCE, rewrite_footnotes
from crawlpolicy.extraction.page.conventions.formulas import TEX
from crawlpolicy.extraction.page.outline import is_exponent, raised
from crawlpolicy.extraction.page.outlined import OutlinedPage

_NOISE = (
    "script, style, template, svg, iframe, object, embed, select, textarea, canvas, video, audio, "
    "page, head, input"
)
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_UNSAFE_IN_URL = re.compile(r"[\s()<>\\|]")
_UNSAFE_IN_ALT = re.compile(r"[\s\[\]\\|]+")
_GAP = re.compile(r"(?ms)(^ *(`{3,}).*?^ *\2)|\n(?: *\\?\n){2,}")


def _emphasised(mark: str, element: Element, inner: str) -> str:
    """The library falls back to HTML tags wherever a strict parser might miss the marks."""
    words = inner.strip()
    if "\n" in words or not any(map(str.isalnum, words)):
        return inner
    return inner.replace(words, f"{mark}{words}{mark}", 1)


def _superscript(element: Element, inner: str) -> str:
    if element.select_one(REFERENCE) or not is_exponent(element):
        return inner
    return raised(inner)


def _footnote(element: Element, inner: str) -> str:
    return f"[^{element.attr('label')}]: {indent(inner.strip(), '    ').lstrip()}"


def _formula(element: Element, inner: str) -> str:
    return element.text.replace("|", r"\|") if element.closest("td, th") else element.text


_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~", "strike": "~~"}
_STYLE = Markdown(
    converters={
        **{tag: partial(_emphasised, mark) for tag, mark in _MARKS.items()},
        "sup": _superscript,
        TEX: _formula,
        TASK: lambda element, inner: "[x]" if "done" in element.attrs else "[ ]",
        REFERENCE: lambda element, inner: f"[^{element.attr('label')}]",
        DEFINITION: _footnote,
    },
    links=Markdown.Links(autolink=False),
    # Raw HTML in a cell could carry an image in a form other than ![alt](url).
    tables=Markdown.Tables(cell_blocks="text"),
)


def to_markdown(page: OutlinedPage, content: Content) -> str:
    """Cut the page's tree down to the content, so nothing may read the tree afterwards."""
    wanted = {node for line in content.lines for node in line.nodes}
    for each in content.roots:
        rewrite_code(each, wanted)
    root = _gathered(content.roots)
    rewrite_tasks(root)
    root.remove(_NOISE)
    _rewrite_images(root, {picture.element: picture.url for picture in content.pictures})
    prune(root, wanted)
    rewrite_footnotes(root)
    _rewrite_links(page, root)
    rewrite_notes(root)
    rewrite_terms(root)
    simplify(root)
    markdown = _GAP.sub(lambda gap: gap[1] or "\n\n", root.to_markdown(_STYLE)).strip()
    # These rules set the content off from the navigation, which is gone.
    return markdown.removeprefix("---\n\n").removesuffix("\n\n---")


def _gathered(parts: list[Element]) -> Element:
    root = Element("div")
    for part in parts:
        block = Element("div")
        # Rows keep their cells apart only in a table.
        if part.tag in ("tr", "tbody", "thead", "tfoot"):
            block = root.select_one(":scope > table:last-child") or Element("table")
        root.append(block)
        block.append(part.extract())
    return root


def _rewrite_images(root: Element, pictures: dict[Element | None, str]) -> None:
    seen = set()
    for image in root.select("img"):
        url = pictures.get(image)
        if url is None or url in seen:
            image.extract()
        else:
            seen.add(url)
            alt = _UNSAFE_IN_ALT.sub(" ", image.attr("alt") or "").strip()
            image.replace_with(Element("img", {"src": _escaped(url), "alt": alt}))


def _rewrite_links(page: OutlinedPage, root: Element) -> None:
    for link in root.select("a"):
        url = page.absolute(link.attr("href"))
        is_anchor = (link.attr("href") or "").startswith("#") and link.closest(_HEADINGS)
        if url is None or is_anchor:
            link.unwrap()
        else:
            link.attrs.clear()
            link.attrs["href"] = _escaped(url)


def _escaped(url: str) -> str:
    return _UNSAFE_IN_URL.sub(lambda match: f"%{ord(match[0]):02X}", url)

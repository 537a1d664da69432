"""PDF files. PDFium gives every word; anydoc finds tables and lists, but refuses many a manual."""

import re
from collections import Counter
from contextlib import closing

import anydoc
from pypdfium2 import PdfDocument, PdfiumError, PdfPage, raw  # type: ignore[import-untyped]
from turbohtml import Element

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.files.transcript import SCANNED, Transcript, heading_of, unread

#: A paragraph, or a heading with its level.
Block = tuple[int, str]

# PDFium puts these in place of the hyphen and the line end in a broken word.
_BROKEN_WORD = re.compile(r"[\x02\ufffe](?:\r\n)?")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_STARTS_ITEM = re.compile(r"[•◦▪*–-] |\d+[.)] ")
_WORD = re.compile(r"[^\W\d_]+")
_LEAST_FULL_LINE = 45


def read_pdf(body: bytes, with_markdown: bool) -> Transcript:
    try:
        with closing(PdfDocument(body)) as pdf:
            title = squeeze(_CONTROLS.sub("", pdf.get_metadata_value("Title")))
            pages = [_lines_of(page) for page in pdf]
            scanned = sum(not lines and _has_picture(pdf[n]) for n, lines in enumerate(pages))
            bookmarks = _bookmarks(pdf)
    except PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return unread("encrypted" if is_locked else "damaged")
    blocks = [
        each for n, lines in enumerate(pages) for each in _blocks(lines, bookmarks.get(n, {}))
    ]
    if not blocks:
        return Transcript(title=title, note=SCANNED if scanned else "the document has no text")
    text = "\n".join([words for _, words in blocks])
    note = None
    if scanned:
        note = f"{scanned} of the document's {len(pages)} pages are scanned, and give no text"
    return Transcript(
        title=title,
        heading=heading_of(next(lines[0] for lines in pages if lines)),
        text=text,
        markdown=_markdown(body, blocks, text) if with_markdown else None,
        note=note,
    )


def _lines_of(page: PdfPage) -> list[str]:
    with closing(page):
        text = _BROKEN_WORD.sub("", page.get_textpage().get_text_bounded())
    return list(filter(None, map(squeeze, _CONTROLS.sub("", text).splitlines())))


def _has_picture(page: PdfPage) -> bool:
    return next(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]), None) is not None


def _bookmarks(pdf: PdfDocument) -> dict[int, dict[str, int]]:
    """For each page, the level of each heading that the outline names there."""
    pages: dict[int, dict[str, int]] = {}
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        name = _letters(bookmark.get_title())
        if destination is not None and name:
            pages.setdefault(destination.get_index(), {})[name] = min(bookmark.level + 1, 6)
    return pages


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text.lower()))


def _blocks(lines: list[str], headings: dict[str, int]) -> list[Block]:
    """A PDF has only lines. One that fills the column runs on into the next."""
    if not lines:
        return []
    full = max(sorted(map(len, lines))[len(lines) * 3 // 4] * 0.85, _LEAST_FULL_LINE)
    blocks: list[Block] = []
    runs_on = False
    for line in lines:
        level = headings.pop(_letters(line), 0) if headings else 0
        if runs_on and not level and not _STARTS_ITEM.match(line):
            blocks[-1] = 0, f"{blocks[-1][1]} {line}"
        else:
            blocks.append((level, line))
        runs_on = not level and len(line) >= full and ". . ." not in line and "...." not in line
    return blocks


def _markdown(body: bytes, blocks: list[Block], text: str) -> str:
    """anydoc's, if it has nearly all of the words, and else plain paragraphs and headings."""
    try:
        markdown = anydoc.to_markdown_bytes(body, "pdf", ocr="reject").strip()
    except anydoc.ConvertError:
        markdown = ""
    expected = Counter(_WORD.findall(text))
    if markdown and (expected - Counter(_WORD.findall(markdown))).total() <= expected.total() / 100:
        return markdown
    root = Element("div")
    for level, words in blocks:
        element = Element(f"h{level}" if level else "p")
        element.set_text(words)
        root.append(element)
    return root.to_markdown()

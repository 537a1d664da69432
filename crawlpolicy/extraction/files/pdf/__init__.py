"""PDF files. PDFium gives each word and its place, from which a page's layout is worked out.

`text` and `markdown` come from the same blocks, so neither can lack words of the other.
"""

from contextlib import closing

from pypdfium2 import PdfDocument, PdfiumError, raw  # type: ignore[import-untyped]

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.files.pdf.layout import lay_out
from crawlpolicy.extraction.files.pdf.lines import Line
from crawlpolicy.extraction.files.pdf.model import Table
from crawlpolicy.extraction.files.pdf.pdfium import has_picture, read_page
from crawlpolicy.extraction.files.pdf.structure import Structure, letters
from crawlpolicy.extraction.files.transcript import NO_TEXT, SCANNED, Transcript, heading_of, unread
from crawlpolicy.extraction.markdown.syntax import printable


def read_pdf(body: bytes, with_markdown: bool) -> Transcript:
    try:
        pdf = PdfDocument(body)
    except PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        # For a file without pages, the code is still that of an earlier file.
        return unread("encrypted" if is_locked and b"/Encrypt" in body else "damaged")
    with closing(pdf):
        pdf.init_forms()
        title = squeeze(printable(pdf.get_metadata_value("Title")))
        pages, faults = zip(*(_read(pdf, number) for number in range(len(pdf))), strict=True)
        bookmarks = _bookmarks(pdf)
    if not any(pages):
        if "damaged" in faults:
            return unread("damaged")
        return Transcript(title=title, note=SCANNED if "scanned" in faults else NO_TEXT)
    structure = Structure(list(pages), bookmarks)
    notes = [
        f"{faults.count(fault)} of the document's {len(pages)} pages are {fault}, and give no text"
        for fault in ("scanned", "damaged")
        if fault in faults
    ]
    return Transcript(
        title=title,
        heading=heading_of(structure.heading()),
        text=structure.text(),
        markdown=structure.markdown() if with_markdown else None,
        note="; ".join(notes) or None,
    )


def _read(pdf: PdfDocument, number: int) -> tuple[list[Line | Table], str | None]:
    """A page's content or, if it has none, what is the matter with it."""
    try:
        with closing(pdf[number]) as page:
            content = lay_out(read_page(page))
            return content, "scanned" if not content and has_picture(page) else None
    except PdfiumError:
        return [], "damaged"


def _bookmarks(pdf: PdfDocument) -> dict[int, dict[str, int]]:
    """For each page, the level of each heading that the outline names there."""
    pages: dict[int, dict[str, int]] = {}
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        name = letters(bookmark.get_title())
        if destination is not None and name:
            pages.setdefault(destination.get_index(), {})[name] = min(bookmark.level + 1, 6)
    return pages

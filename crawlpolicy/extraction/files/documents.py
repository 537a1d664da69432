"""PDF and office documents as text and Markdown, read on this machine."""

import re
from dataclasses import replace

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.formats import MAX_DOCUMENT_SIZE
from crawlpolicy.extraction.files.transcript import Transcript, unread

# What programs write where the author gave no title.
_NO_TITLE = re.compile(
    r"untitled.*|(?:powerpoint )?presentation\d*|(?:word )?document\d*|microsoft word - .*"
    r"|.*\.(?:docx?|pdf|dvi|tex|odt|pptx?|xlsx?|indd)",
    re.IGNORECASE,
)
_PDF_OBJECT = re.compile(rb"\d\s+obj\b")


def read_document(document: Document, *, with_markdown: bool) -> Transcript:
    """Each library is imported only when a file needs it."""
    if document.truncated or len(document.body) > MAX_DOCUMENT_SIZE:
        return unread(f"too large (over {MAX_DOCUMENT_SIZE >> 20} MiB)")
    if not document.body.strip():
        return unread("damaged: it is empty")
    if _is_cut_short(document.body):
        return unread("damaged: it is cut short")
    if _is_pdf(document.body):
        from crawlpolicy.extraction.files.pdf import read_pdf

        transcript = read_pdf(document.body, with_markdown)
    else:
        from crawlpolicy.extraction.files.office import read_office

        transcript = read_office(document, with_markdown)
    if not transcript.title or _NO_TITLE.fullmatch(transcript.title):
        return replace(transcript, title=transcript.heading)
    return transcript


def _is_pdf(body: bytes) -> bool:
    return b"%PDF-" in body[:1024] and not body.startswith(b"PK")


def _is_cut_short(body: bytes) -> bool:
    """Readers make what they can of half a PDF or RTF file. Half an archive does not open."""
    if body.startswith(b"{\\rtf"):
        bare = re.sub(rb"\\[\\{}]", b"", body)
        return not bare.rstrip(b"\0\r\n\t ").endswith(b"}") or (
            b"\\bin" not in bare and bare.count(b"{") > bare.count(b"}")
        )
    if not _is_pdf(body):
        return False
    # Each revision of a PDF has an ending, and one made for the web has another near its start.
    end = body.rfind(b"startxref")
    return end < 0 or _PDF_OBJECT.search(body, end) is not None

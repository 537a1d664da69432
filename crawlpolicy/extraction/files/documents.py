"""PDF and office documents as text and Markdown, read on this machine."""

import re
from dataclasses import replace

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.formats import MAX_DOCUMENT_SIZE
from crawlpolicy.extraction.files.transcript import Transcript

# What programs write where the author gave no title.
_NO_TITLE = re.compile(
    r"untitled.*|(?:powerpoint )?presentation\d*|(?:word )?document\d*|microsoft word - .*"
    r"|.*\.(?:docx?|pdf|dvi|tex|odt|pptx?|xlsx?|indd)",
    re.IGNORECASE,
)


def read_document(document: Document, *, with_markdown: bool) -> Transcript:
    """Each library is imported only when a file needs it."""
    if document.truncated or len(document.body) > MAX_DOCUMENT_SIZE:
        return Transcript(note=f"the document is too large (over {MAX_DOCUMENT_SIZE >> 20} MiB)")
    if b"%PDF-" in document.body[:1024] and not document.body.startswith(b"PK"):
        from crawlpolicy.extraction.files.pdf import read_pdf

        transcript = read_pdf(document.body, with_markdown)
    else:
        from crawlpolicy.extraction.files.office import read_office

        transcript = read_office(document, with_markdown)
    if not transcript.title or _NO_TITLE.fullmatch(transcript.title):
        return replace(transcript, title=transcript.heading)
    return transcript

"""The fields of files that are not HTML."""

from typing import Any

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.files.documents import read_document
from crawlpolicy.extraction.files.text import is_text, read_text
from crawlpolicy.extraction.files.transcript import Transcript
from crawlpolicy.extraction.page.snippet import shortened
from crawlpolicy.extraction.plan import Extraction, is_pdf_or_office
from crawlpolicy.extraction.values.language import language_of, language_tag


def read_file(document: Document, kind: str, *, with_markdown: bool) -> Extraction:
    family = document.media_type.partition("/")[0]
    if kind == "auto":
        kind = family if family in ("image", "video") else "page"
    transcript = Transcript()
    if is_pdf_or_office(document):
        transcript = read_document(document, with_markdown=with_markdown)
    elif is_text(document.media_type):
        transcript = read_text(document, with_markdown=with_markdown)
    text = transcript.text
    image = document.url if family == "image" else None
    fields: dict[str, Any] = {
        "type": kind,
        "title": transcript.title,
        "text": text,
        "language": language_tag(document.language) or language_of(text or ""),
        "snippet": shortened(text or ""),
        "images": [image] if image else [],
        "preview_image": image,
        "thumbnail": image,
    }
    if kind == family == "image":
        width, height = _dimensions(document.body)
        fields |= {"image_url": image, "caption": None, "width": width, "height": height}
    elif kind == family == "video":
        fields["video_url"] = document.url
    if with_markdown:
        fields["markdown"] = transcript.markdown
    return Extraction(fields=fields, note=transcript.note, is_unread=transcript.is_unread)


def _dimensions(body: bytes) -> tuple[int | None, int | None]:
    """The width and height in the header of a PNG, GIF, WebP or JPEG file."""

    def big(start: int, size: int) -> int:
        return int.from_bytes(body[start : start + size])

    def little(start: int, size: int) -> int:
        return int.from_bytes(body[start : start + size], "little")

    width = height = 0
    if body.startswith(b"\x89PNG"):
        width, height = big(16, 4), big(20, 4)
    elif body.startswith(b"GIF8"):
        width, height = little(6, 2), little(8, 2)
    elif body[8:16] == b"WEBPVP8X":
        width, height = little(24, 3) + 1, little(27, 3) + 1
    elif body[8:16] == b"WEBPVP8L":
        width, height = (little(21, 4) & 0x3FFF) + 1, (little(21, 4) >> 14 & 0x3FFF) + 1
    elif body[8:16] == b"WEBPVP8 ":
        width, height = little(26, 2) & 0x3FFF, little(28, 2) & 0x3FFF
    elif body.startswith(b"\xff\xd8"):
        segment = 2
        while big(segment, 1) == 0xFF and big(segment + 1, 1) not in (0xC0, 0xC1, 0xC2):
            segment += 2 + big(segment + 2, 2)
        if big(segment, 1) == 0xFF:
            width, height = big(segment + 7, 2), big(segment + 5, 2)
    return width or None, height or None

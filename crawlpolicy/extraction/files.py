"""The fields of files that are not HTML."""

from typing import Any

from crawlpolicy.extraction.plan import Document
from crawlpolicy.extraction.reading import language_tag
from crawlpolicy.extraction.snippet import shortened


def file_fields(document: Document, kind: str) -> dict[str, Any]:
    family = document.media_type.partition("/")[0]
    if kind == "auto":
        kind = family if family in ("image", "video") else "page"
    is_text = family == "text" or document.media_type.endswith(("/json", "+json", "/xml"))
    text = document.text.strip() if is_text else None
    image = document.url if family == "image" else None
    fields: dict[str, Any] = {
        "type": kind,
        "title": None,
        "text": text,
        "language": language_tag(document.language),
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
    return fields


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

"""Which responses are PDF or office documents, whose bodies are downloaded whole and read."""

import re
from urllib.parse import unquote, urlsplit

MAX_DOCUMENT_SIZE = 50 * 1024 * 1024

_MEDIA_TYPES = (
    "application/pdf",
    "application/x-pdf",
    "application/acrobat",
    "application/msword",
    "application/rtf",
    "text/rtf",
    "application/vnd.ms-word",
    "application/vnd.ms-excel",
    "application/vnd.ms-powerpoint",
    "application/vnd.openxmlformats-officedocument.",
    "application/vnd.oasis.opendocument.text",
    "application/vnd.oasis.opendocument.spreadsheet",
    "application/vnd.oasis.opendocument.presentation",
)
# What servers send for a file whose type they do not know, or that they want saved.
_VAGUE_TYPES = frozenset(
    {"", "application/octet-stream", "binary/octet-stream", "application/binary"}
    | {"application/download", "application/x-download", "application/force-download"}
    | {"application/zip", "application/x-zip-compressed", "application/unknown"}
)
_MARKDOWN_NAME = re.compile(r"(?:\.(?:md|mdx|markdown)|/llms[\w-]*\.txt)$", re.IGNORECASE)
DOCUMENT_SUFFIXES = (
    *(".pdf", ".rtf", ".doc", ".docx", ".docm", ".ppt", ".pptx", ".pptm", ".pps", ".ppsx"),
    *(".xls", ".xlsx", ".xlsm", ".odt", ".ods", ".odp"),
)


def is_document(media_type: str, url: str, disposition: str = "") -> bool:
    """By the media type or, if that says nothing, by the file's name.

    The name may be in the URL's path or query, or in *disposition*, the Content-Disposition header.
    """
    media_type = media_type.partition(";")[0].strip().lower()
    if not is_vague(media_type):
        return media_type.startswith(_MEDIA_TYPES)
    parts = urlsplit(url)
    names = parts.path, *parts.query.split("&"), *disposition.split(";")
    return any(unquote(name).lower().rstrip('" ').endswith(DOCUMENT_SUFFIXES) for name in names)


def is_markdown(media_type: str, url: str) -> bool:
    """By the media type or, for plain text, by the file's name. `llms.txt` is Markdown too."""
    if media_type == "text/plain" or is_vague(media_type):
        return _MARKDOWN_NAME.search(urlsplit(url).path) is not None
    return media_type in ("text/markdown", "text/x-markdown")


def is_vague(media_type: str) -> bool:
    return media_type in _VAGUE_TYPES


def has_signature(body: bytes) -> bool:
    """Whether the body begins as a PDF or an office file does."""
    if body.startswith(b"PK"):
        return any(part in body for part in (b"[Content_Types].xml", b"opendocument."))
    # A script that sends a file often prints a blank line or a byte order mark first.
    start = body[:64].lstrip(b"\xef\xbb\xbf \t\r\n")
    return start.startswith((b"%PDF-", b"\xd0\xcf\x11\xe0", b"{\\rtf"))

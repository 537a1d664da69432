"""A file name that follows a URL, and is safe on any system whatever the URL."""

import hashlib
import re
from urllib.parse import unquote

from crawlpolicy.document.formats import DOCUMENT_SUFFIXES

_UNSAFE = re.compile(r"[^\w.,=+@-]+")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_PAGE_SUFFIX = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|md)$", re.IGNORECASE)
_ROUTE_START = re.compile(r"/?#!?/?")
_LONGEST_NAME = 100
_LONGEST_FOLDER = 300


def stem_for(url: str, variant: int = 0) -> str:
    """The path of a URL's files, without their suffix. Each later *variant* ends in a digest."""
    address, _, query = _ROUTE_START.sub("/", url.partition("://")[2]).partition("?")
    *folders, last = address.split("/")
    last = _PAGE_SUFFIX.sub("", last) or "index"
    name = _safe(f"{last}_{query}" if query else last)
    folders = [_folder(each) for each in folders]
    while len("/".join(folders).encode()) > _LONGEST_FOLDER:
        folders.pop()
    if variant:
        name += "-" + hashlib.sha256(f"{variant} {url}".encode()).hexdigest()[:10]
    return "/".join([*folders, name])


def _safe(segment: str) -> str:
    name = _UNSAFE.sub("_", unquote(segment)).encode()[:_LONGEST_NAME].decode(errors="ignore")
    # A leading dot would hide it or lead out of the folder, and Windows drops a trailing one.
    name = re.sub(r"^[.-]|\.$", "_", name)
    return f"_{name}" if not name or _DEVICE.match(name) else name


def _folder(segment: str) -> str:
    """No folder has a name that a file could have."""
    name = _safe(segment)
    return f"{name}_" if name.lower().endswith((".md", ".bin", *DOCUMENT_SUFFIXES)) else name

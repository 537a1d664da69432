"""Word, PowerPoint, Excel and OpenDocument files, through anydoc."""

import re
import zlib
from collections.abc import Iterable, Iterator
from html import unescape
from io import BytesIO
from urllib.parse import urlsplit
from zipfile import BadZipFile, ZipFile

import anydoc

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.files.transcript import SCANNED, Transcript, heading_of, unread

_PROPERTIES = ("docProps/core.xml", "meta.xml")
_TITLE = re.compile(r"<dc:title(?: [^>]*)?>([^<]*)</")
_LONGEST_PROPERTIES = 1 << 16


def read_office(document: Document, with_markdown: bool) -> Transcript:
    body = document.body
    # The name tells the format of a CSV file, which servers often call Excel, or an encrypted one.
    kind = anydoc.format_from_bytes(body) or anydoc.format_from_path(urlsplit(document.url).path)
    try:
        parsed = anydoc.to_document(body, kind or "docx")
        markdown = None
        if with_markdown:
            markdown = anydoc.to_markdown_bytes(body, kind, ocr="reject").strip()
    except anydoc.EncryptedError:
        return unread("encrypted")
    except anydoc.ResourceLimitError:
        return unread("too large when unpacked")
    except anydoc.ConvertError:
        return unread("damaged")
    notes = [block for note in parsed.notes for block in note.blocks]
    text = "\n".join(filter(None, _lines([*parsed.blocks, *notes])))
    if not text:
        note = SCANNED if parsed.assets else "the document has no text"
        return Transcript(title=_title(body), note=note)
    is_sheet = kind in ("xlsx", "ods", "csv")
    return Transcript(
        title=_title(body),
        heading=None if is_sheet else heading_of(text),
        text=text,
        markdown=markdown,
    )


def _lines(blocks: Iterable[anydoc.Block]) -> Iterator[str]:
    for block in blocks:
        if block.list is not None:
            for item in block.list.items:
                yield from _lines(item.blocks)
        elif block.table is not None:
            for row in block.table.grid:
                cells = [slot.cell for slot in row if slot.cell is not None]
                yield squeeze(" ".join([line for cell in cells for line in _lines(cell.blocks)]))
        elif block.blocks is not None:
            yield from _lines(block.blocks)
        elif block.kind == "math":
            yield f"$${block.text}$$"
        else:
            yield block.text or _text(block.content or ()).strip()


def _text(inlines: Iterable[anydoc.Inline]) -> str:
    pieces = []
    for inline in inlines:
        if inline.kind == "line_break":
            pieces.append("\n")
        elif inline.kind == "math":
            pieces.append(f"${inline.text}$")
        else:
            pieces.append(inline.text or _text(inline.content or ()))
    return "".join(pieces)


def _title(body: bytes) -> str | None:
    """From the properties of the zipped formats, which anydoc does not give."""
    try:
        with ZipFile(BytesIO(body)) as package:
            for name in set(package.namelist()).intersection(_PROPERTIES):
                with package.open(name) as part:
                    title = _TITLE.search(part.read(_LONGEST_PROPERTIES).decode(errors="replace"))
                if title:
                    return squeeze(unescape(title[1]))
    except (BadZipFile, zlib.error):
        pass
    return None

"""Forgives the slips in HTTP that browsers forgive, and that sites therefore never notice."""

import re

HEAD_END = re.compile(rb"\n\r?\n")
_NO_FIELD = re.compile(rb"\n(?![\w!#$%&'*+.^`|~-]++:|[ \t]|\r?\n|\Z)[^\n]*+")
_LENGTH = re.compile(rb"\ncontent-length:[ \t]*+(\d*+)[^\n]*+", re.IGNORECASE)
_CHUNKED = re.compile(rb"\ntransfer-encoding:[ \t]*+chunked", re.IGNORECASE)
_SPACED_NAME = re.compile(rb"(\n[\w-]++)[ \t]++:")
_INFLATED = re.compile(
    rb"(\ncontent-encoding:[ \t]*+)(?:x-)?(gzip|deflate)(?:, ?identity)?(?=[ \t]*+\r?\n)", re.I
)

#: What `tidied` calls the encodings that the handler unpacks, so that aiohttp leaves them packed.
PACKED_GZIP, PACKED_DEFLATE = b"packed-gzip", b"packed-deflate"


def tidied(head: bytes) -> bytes:
    """Without spaces before a colon, lines that are no header, or a needless Content-Length."""
    head = _NO_FIELD.sub(b"", _SPACED_NAME.sub(rb"\1:", head))
    head = _INFLATED.sub(rb"\1packed-\2", head)
    lengths = _LENGTH.findall(head)
    if lengths and _CHUNKED.search(head):
        return _LENGTH.sub(b"", head)
    if len(lengths) > 1 and len(set(lengths)) == 1:
        return _LENGTH.sub(b"", head, count=len(lengths) - 1)
    return head

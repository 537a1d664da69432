"""Forgives the slips in HTTP that browsers forgive, and that sites therefore never notice."""

import re

HEAD_END = re.compile(rb"\n\r?\n")
_NO_FIELD = re.compile(rb"\n(?![\w!#$%&'*+.^`|~-]++:|[ \t]|\r?\n|\Z)[^\n]*+")
_LENGTH = re.compile(rb"\ncontent-length:[ \t]*+(\d*+)[^\n]*+", re.IGNORECASE)
_CHUNKED = re.compile(rb"\ntransfer-encoding:[ \t]*+chunked", re.IGNORECASE)

_GZIP = re.compile(rb"(\ncontent-encoding:[ \t]*+)(?:x-gzip|gzip, ?identity)\b", re.IGNORECASE)


def tidied(head: bytes) -> bytes:
    """Without lines that are no header or a needless Content-Length, and with gzip so called."""
    head = _GZIP.sub(rb"\1gzip", _NO_FIELD.sub(b"", head))
    lengths = _LENGTH.findall(head)
    if lengths and _CHUNKED.search(head):
        return _LENGTH.sub(b"", head)
    if len(lengths) > 1 and len(set(lengths)) == 1:
        return _LENGTH.sub(b"", head, count=len(lengths) - 1)
    return head

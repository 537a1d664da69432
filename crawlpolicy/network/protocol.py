"""Forgives the slips in HTTP that browsers forgive, and that sites therefore never notice."""

import re

HEAD_END = re.compile(rb"\n\r?\n")
#: The SETTINGS or GOAWAY frame with which a server of HTTP/2 answers anything.
HTTP2_START = re.compile(rb"\0..[\x04\x07]\0{5}", re.DOTALL)
_USUAL_STARTS = (b"HTTP/1.1 2", b"HTTP/1.1 3", b"HTTP/1.1 4", b"HTTP/1.1 5")
_STATUS = re.compile(rb"HTTP/(1\.0)?\S*+[ \t]++(\d{3})(?!\d)[^\r\n]*+", re.IGNORECASE)
_BARE_CR = re.compile(rb"\r(?!\n)")
_NO_FIELD = re.compile(rb"\n(?![\w!#$%&'*+.^`|~-]++:|[ \t]|\r?\n|\Z)[^\n]*+")
_SPACED_NAME = re.compile(rb"(\n[\w-]++)[ \t]++:")
_LENGTH = re.compile(rb"\ncontent-length:[ \t]*+([^\r\n]*+)\r?", re.IGNORECASE)
_TRANSFER = re.compile(rb"\ntransfer-encoding:[ \t]*+([^\r\n]*+)\r?", re.IGNORECASE)
_NO_CODING = re.compile(rb"(?:identity|none|binary|[78]bit)?\s*", re.IGNORECASE)
_INFLATED = re.compile(
    rb"(\ncontent-encoding:[ \t]*+)(?:identity, ?)?(?:x-)?(gzip|deflate)(?:, ?identity)?"
    rb"(?=[ \t]*+\r?\n)",
    re.IGNORECASE,
)

#: What `tidied` calls the encodings that the handler unpacks, so that aiohttp leaves them packed.
PACKED_GZIP, PACKED_DEFLATE = b"packed-gzip", b"packed-deflate"


def tidied(head: bytes) -> bytes:
    """The head as it was meant. One that leaves the body's end in doubt stays invalid."""
    head = _BARE_CR.sub(b" ", head)
    is_usual = head.startswith(_USUAL_STARTS) and head[12:13] == b" "
    if not is_usual and (status := _STATUS.match(head)):
        head = b"HTTP/%b %b %b" % (status[1] or b"1.1", status[2], head[status.end() :])
    head = _NO_FIELD.sub(b"", _SPACED_NAME.sub(rb"\1:", head))
    return _with_one_framing(_INFLATED.sub(rb"\1packed-\2", head))


def _with_one_framing(head: bytes) -> bytes:
    """Leave either Transfer-Encoding, or one Content-Length that is a number, or neither."""
    if codings := _TRANSFER.findall(head):
        if not all(map(_NO_CODING.fullmatch, codings)):
            return _LENGTH.sub(b"", head)
        head = _TRANSFER.sub(b"", head)
    values = _LENGTH.findall(head)
    if not values or (len(values) == 1 and values[0].isdigit()):
        return head
    lengths = {each.strip() for value in values for each in value.split(b",")}
    if len(lengths) > 1:
        return head
    status, _, fields = _LENGTH.sub(b"", head).partition(b"\n")
    length = lengths.pop().removeprefix(b"+")
    field = b"Content-Length: %b\r\n" % length if length.isdigit() else b""
    return b"%b\n%b%b" % (status, field, fields)

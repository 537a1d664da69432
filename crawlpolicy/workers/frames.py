"""The messages between the pool and its workers: a length, then marshalled plain values.

Both ends are the same interpreter, and marshal copies a body once without importing anything.
"""

import marshal
from struct import Struct
from typing import Any, BinaryIO

_LENGTH = Struct("!I")


def pack(message: Any) -> bytes:
    payload = marshal.dumps(message)
    return _LENGTH.pack(len(payload)) + payload


def read(stream: BinaryIO) -> Any:
    """Block for the next message; raise EOFError once the other end has gone."""
    header = stream.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        raise EOFError
    return marshal.loads(stream.read(_LENGTH.unpack(header)[0]))


def take(buffer: bytearray) -> list[Any]:
    """Remove the complete messages from the start of *buffer*."""
    messages = []
    while len(buffer) >= _LENGTH.size:
        end = _LENGTH.size + _LENGTH.unpack_from(buffer)[0]
        if len(buffer) < end:
            break
        messages.append(marshal.loads(buffer[_LENGTH.size : end]))
        del buffer[:end]
    return messages

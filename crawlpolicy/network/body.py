"""A response's body as it arrives."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from tempfile import SpooledTemporaryFile

_IN_MEMORY = 256 * 1024
_PIECE = 256 * 1024
GZIP_MAGIC = b"\x1f\x8b"
_FLUSHED = b"\x00\x00\xff\xff"
_MOST_MEMBERS = 1000


class SpoolError(OSError):
    """This machine has no room for a body."""


class Body:
    """Keeps a long body in a temporary file, so that many downloads at once take little memory."""

    def __init__(self) -> None:
        self.size = 0
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (it has its own `close`)

    def add(self, piece: bytes) -> None:
        try:
            self._file.write(piece)
            self._file.flush()
        except OSError as error:
            raise SpoolError(f"a temporary file cannot be written ({error.strerror})") from None
        self.size += len(piece)

    def read(self, most: int) -> bytes:
        self._file.seek(0)
        return self._file.read(min(most, self.size))

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()


class Inflater:
    """Unpacks gzip or deflate and, unlike aiohttp, knows whether the stream was whole."""

    def __init__(self, *, is_gzip: bool) -> None:
        self._is_gzip = is_gzip
        self._stream: zlib._Decompress | None = None
        self._members = self._checksum = self._size = 0
        self._last_bytes = self._after_end = b""

    @property
    def has_ended(self) -> bool:
        return self._stream is not None and self._stream.eof

    def feed(self, data: bytes) -> Iterator[bytes]:
        """Raise zlib.error if the data is garbled. What follows the stream's end is ignored."""
        self._last_bytes = (self._last_bytes + data[-4:])[-4:]
        while data:
            if self.has_ended:
                data = self._after_end + data
                if not (self._is_gzip and data.startswith(GZIP_MAGIC)):
                    self._after_end = data[:2]
                    return
            if self._stream is None or self._stream.eof:
                self._stream = self._begin(data)
            stream = self._stream
            while not stream.eof and (piece := stream.decompress(data, _PIECE)):
                self._checksum = zlib.crc32(piece, self._checksum)
                self._size += len(piece)
                data = stream.unconsumed_tail
                yield piece
            data = stream.unused_data

    def is_whole(self, *, is_delimited: bool) -> bool:
        """*is_delimited* says that HTTP itself has marked the end, and not just a hang-up."""
        if self._stream is None or self._stream.eof:
            return True
        # Some servers flush their last bytes and never finish, and some leave out the checksum.
        if is_delimited and self._last_bytes == _FLUSHED:
            return True
        trailer = struct.pack("<II", self._checksum, self._size % 2**32)
        for start in range(len(trailer)):
            trial = self._stream.copy()
            with suppress(zlib.error):
                if not trial.decompress(trailer[start:]) and trial.eof and self._is_gzip:
                    return True
        return False

    def _begin(self, data: bytes) -> "zlib._Decompress":
        self._members += 1
        if self._members > _MOST_MEMBERS:
            raise zlib.error("too many gzip members")
        self._checksum, self._size, self._after_end = 0, 0, b""
        if self._is_gzip:
            return zlib.decompressobj(16 + zlib.MAX_WBITS)
        # Servers send deflate with zlib's header, whose first byte ends in 8, or without.
        return zlib.decompressobj(zlib.MAX_WBITS if data[0] & 0xF == 8 else -zlib.MAX_WBITS)

"""A WARC file that can be added to after any stop."""

import gzip
import io
import logging
import mmap
import zlib
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

from warcio.statusandheaders import StatusAndHeaders  # type: ignore[import-untyped, unused-ignore]
from warcio.warcwriter import WARCWriter  # type: ignore[import-untyped, unused-ignore]

logger = logging.getLogger(__name__)

_GZIP = b"\x1f\x8b\x08"
_CHUNK = 2**16
_SUFFIX = ".warc.gz"


class Archive:
    """Each record is one gzip member, written at once, so a kill can tear only the last."""

    def __init__(self, path: Path, info: dict[str, str]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        others = (
            path.with_name(f"{path.name.removesuffix(_SUFFIX)}-{n}{_SUFFIX}") for n in count(2)
        )
        self.path = path
        while not _mend(self.path):
            self.path = next(others)
        if self.path != path:
            logger.warning("%s is no sound archive, so records go to %s", path, self.path)
        self._file = self.path.open("ab", buffering=0)
        self._buffer = io.BytesIO()
        self._writer = WARCWriter(self._buffer, gzip=False)
        self._add(self._writer.create_warcinfo_record(self.path.name, info))

    def add_response(
        self,
        url: str,
        status_line: str,
        headers: Iterable[tuple[str, str]],
        body: bytes,
        warc_headers: dict[str, str],
    ) -> None:
        record = self._writer.create_warc_record(
            url,
            "response",
            payload=io.BytesIO(body),
            length=len(body),
            http_headers=StatusAndHeaders(status_line, list(headers), protocol="HTTP/1.1"),
            warc_headers_dict=warc_headers,
        )
        self._add(record)

    def close(self) -> None:
        self._file.close()

    def _add(self, record: Any) -> None:
        self._buffer.seek(0)
        self._buffer.truncate()
        self._writer.write_record(record)
        rest = gzip.compress(self._buffer.getvalue(), compresslevel=6)
        end = self._file.seek(0, io.SEEK_END)
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError:
            self._file.truncate(end)
            raise


def _mend(path: Path) -> bool:
    """Cut off a torn last record. False, with the file untouched, if it ends in anything else."""
    if not path.exists() or not path.stat().st_size:
        return True
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            end = _end_of_last_record(data)
            if end == len(data):
                return True
            if not _is_torn(data, end):
                return False
        file.truncate(end)
    logger.info("Removed an unfinished record from the end of %s", path)
    return True


def _end_of_last_record(data: mmap.mmap) -> int:
    """Searching from the end keeps a resume quick, however large the archive."""
    start = len(data)
    while (start := data.rfind(_GZIP, 0, start)) >= 0:
        try:
            head, end = _member(data, start)
        except zlib.error:
            continue
        if end and head == b"WARC/":
            return end
    return 0


def _is_torn(data: mmap.mmap, start: int) -> bool:
    try:
        head, end = _member(data, start)
    except zlib.error:
        return False
    return end is None and b"WARC/".startswith(head) and _GZIP.startswith(data[start : start + 3])


def _member(data: mmap.mmap, start: int) -> tuple[bytes, int | None]:
    """The first bytes of the gzip member at `start`, and its end unless the file ends first."""
    stream = zlib.decompressobj(wbits=31)
    head = b""
    for offset in range(start, len(data), _CHUNK):
        chunk = data[offset : offset + _CHUNK]
        head = (head + stream.decompress(chunk)[:5])[:5]
        if stream.eof:
            return head, offset + len(chunk) - len(stream.unused_data)
    return head, None

"""Compressing one host's pages together. A dictionary is the text of some of those pages."""

import sys
from collections.abc import Sequence
from typing import Self

from crawlpolicy.store.database import StoreError
from crawlpolicy.store.packing import digest

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Training one saves no more room than this, and takes the time of a thousand pages.
_SIZE = 512 * 1024
# Level 6 saves another tenth, in three times the time.
_LEVEL = 3


def fitting(pages: Sequence[bytes]) -> list[int]:
    """Which of these pages a dictionary has room for. The first always fits."""
    chosen, size = [0], len(pages[0])
    for number, page in enumerate(pages[1:], 1):
        if size + len(page) <= _SIZE:
            chosen.append(number)
            size += len(page)
    return chosen


class Dictionary:
    """Its name is the digest of its content, so one that is in memory can never be out of date."""

    def __init__(self, content: bytes) -> None:
        self.name = digest(content)[:16]
        self._zstd = zstd.ZstdDict(content, is_raw=True)
        self._compressor: zstd.ZstdCompressor | None = None

    @classmethod
    def of(cls, pages: Sequence[bytes]) -> Self:
        return cls(b"".join(pages))

    def packed(self) -> bytes:
        return zstd.compress(self._zstd.dict_content, _LEVEL)

    def compress(self, data: bytes) -> bytes:
        if self._compressor is None:
            self._compressor = zstd.ZstdCompressor(_LEVEL, zstd_dict=self._zstd.as_digested_dict)
        return self._compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)

    def decompress(self, packed: bytes) -> bytes:
        try:
            return zstd.decompress(packed, self._zstd)
        except zstd.ZstdError as error:
            raise StoreError(f"A kept page is damaged ({error}).") from None

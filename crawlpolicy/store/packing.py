"""JSON values as compact bytes. The store never holds a pickle."""

import hashlib
import json
import sys
from typing import Any

from scrapy.utils.serialize import ScrapyJSONEncoder

from crawlpolicy.store.database import StoreError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
#: It also takes what users put into items: dates, decimals, sets and other items.
item_to_json = ScrapyJSONEncoder(separators=(",", ":")).encode
# Setting one up costs more than most values do. It has a lock, so threads can share it.
_compressor = zstd.ZstdCompressor(level=1)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def compress(data: bytes) -> bytes:
    return _compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)


def decompress(packed: bytes) -> bytes:
    try:
        return zstd.decompress(packed)
    except (zstd.ZstdError, TypeError) as error:
        raise _damaged(error) from None


def from_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise _damaged(error) from None


def pack(value: object) -> bytes:
    return compress(item_to_json(value).encode())


def unpack(packed: bytes) -> Any:
    return from_json(decompress(packed))


def _damaged(error: Exception) -> StoreError:
    return StoreError(f"A row of the state is damaged ({error}) and was left as it is.")

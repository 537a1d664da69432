"""JSON values as compact bytes. The store never holds a pickle."""

import json
import sys
from typing import Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def compress(data: bytes) -> bytes:
    return zstd.compress(data, level=1)


def decompress(packed: bytes) -> bytes:
    return zstd.decompress(packed)


def pack(value: object) -> bytes:
    return compress(to_json(value).encode())


def unpack(packed: bytes) -> Any:
    return json.loads(decompress(packed))

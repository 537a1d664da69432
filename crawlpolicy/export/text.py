"""A field's value as text, for formats that have no lists or objects."""

from collections.abc import Iterable

from scrapy.utils.serialize import ScrapyJSONEncoder

_to_json = ScrapyJSONEncoder(ensure_ascii=False).encode


def text_of(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return _to_json(value) if isinstance(value, Iterable) else str(value)

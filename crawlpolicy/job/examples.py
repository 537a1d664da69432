"""The examples of `learn`: pages, each with the values of its fields or of a row or two."""

from collections.abc import Mapping

from crawlpolicy.job import documents, urls
from crawlpolicy.job.errors import ArgumentError, quoted

_SHAPE = '{"https://shop.example/product/1": {"price": "42.50"}}'
_ROWS = '[{"name": "Kettle", "price": "42.50"}]'
_Fields = Mapping[str, object]


def read_examples(value: object) -> dict[str, _Fields | list[_Fields]]:
    """The fields by URL, from a file or inline JSON."""
    if not value:
        raise ArgumentError(f"examples is required: a file, or inline JSON such as {_SHAPE}")
    try:
        return _by_url(documents.load(value))
    except ValueError as error:
        raise ArgumentError(f"examples: {error}") from None


def _by_url(document: object) -> dict[str, _Fields | list[_Fields]]:
    if not isinstance(document, Mapping) or not document:
        raise ValueError(f"expected an object of URLs and their fields, such as {_SHAPE}")
    examples: dict[str, _Fields | list[_Fields]] = {}
    for text, fields in document.items():
        rows = fields if isinstance(fields, list) else [fields]
        if not rows or not all(isinstance(row, Mapping) and row for row in rows):
            raise ValueError(
                f"{quoted(text)} has no object of fields; expected {_SHAPE}, or rows as in {_ROWS}"
            )
        url = urls.seed(str(text))
        if url in examples:
            raise ValueError(f"{quoted(url)} is given twice")
        named: list[_Fields] = [{str(name): each for name, each in row.items()} for row in rows]
        examples[url] = named if isinstance(fields, list) else named[0]
    return examples

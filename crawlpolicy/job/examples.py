"""The examples of `learn`: pages, each with the values of its fields."""

from collections.abc import Mapping

from crawlpolicy.job import documents, urls
from crawlpolicy.job.errors import ArgumentError, quoted

_SHAPE = '{"https://shop.example/product/1": {"price": "42.50"}}'


def read_examples(value: object) -> dict[str, Mapping[str, object]]:
    """The fields by URL, from a file or inline JSON."""
    if not value:
        raise ArgumentError(f"examples is required: a file, or inline JSON such as {_SHAPE}")
    try:
        return _by_url(documents.load(value))
    except ValueError as error:
        raise ArgumentError(f"examples: {error}") from None


def _by_url(document: object) -> dict[str, Mapping[str, object]]:
    if not isinstance(document, Mapping) or not document:
        raise ValueError(f"expected an object of URLs and their fields, such as {_SHAPE}")
    examples: dict[str, Mapping[str, object]] = {}
    for text, fields in document.items():
        if not isinstance(fields, Mapping) or not fields:
            raise ValueError(f"{quoted(text)} has no object of fields; expected {_SHAPE}")
        url = urls.seed(str(text))
        if url in examples:
            raise ValueError(f"{quoted(url)} is given twice")
        examples[url] = {str(name): each for name, each in fields.items()}
    return examples

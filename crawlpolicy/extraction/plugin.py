"""The user's own extractor class, named by the setting CRAWLPOLICY_EXTRACTOR."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, time
from decimal import Decimal
from functools import cache
from pkgutil import resolve_name
from typing import Any, Protocol

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.plan import ExtractionError, reason_of


class Extractor(Protocol):
    """Built once in each worker, with no arguments.

    An optional class attribute `fields` names the fields it adds, which makes them CSV columns.
    """

    def extract(self, document: Document, fields: Mapping[str, Any]) -> Mapping[str, Any] | None:
        """Return the fields to add to, or to replace among, the automatic *fields*."""


def check_extractor(path: str) -> tuple[str, ...]:
    """Return the fields that the class at *path* declares, or raise ValueError if it is unfit."""
    return tuple(getattr(_extractor_class(path), "fields", ()))


@cache
def load_extractor(path: str) -> Extractor:
    with _own_imports():
        return _extractor_class(path)()


def run_extractor(path: str, document: Document, fields: Mapping[str, Any]) -> dict[str, Any]:
    with _own_imports():
        added = load_extractor(path).extract(document, fields)
    # Items are stored as JSON, so a value that cannot be must fail here, on its own page.
    plain: dict[str, Any] = json.loads(
        json.dumps(dict(added or {}), default=_as_text, allow_nan=False)
    )
    return plain


@contextmanager
def _own_imports() -> Iterator[None]:
    """A module that the user's code lacks is its failure, and no sign of a broken installation."""
    try:
        yield
    except ImportError as error:
        raise ExtractionError(reason_of(error)) from error


def _extractor_class(path: str) -> type[Extractor]:
    try:
        # Without the colon, a module that fails to import is reported as a missing attribute.
        found = resolve_name(":".join(path.rsplit(".", 1)))
    except Exception as error:  # Importing runs the user's code, which can raise anything.
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise ValueError(f"cannot import {path} ({cause})") from error
    if not isinstance(found, type):
        raise ValueError(f"{path} is not a class")
    if not callable(getattr(found, "extract", None)):
        raise ValueError(f"{path} has no method extract(document, fields)")
    return found


def _as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return str(value)
    raise TypeError(f"a field holds a {type(value).__name__}, which is not JSON")

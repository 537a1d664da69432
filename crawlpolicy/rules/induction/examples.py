"""The user's examples, checked against their pages."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from crawlpolicy.document.fetched import Document
from crawlpolicy.rules.induction.proposals import FieldExample
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.values import ExampleValue, fold, quoted

_LONG_AGREEMENT = 60


class ExampleError(ValueError):
    """The examples cannot be learned from. The message has a line for each mistake."""


@dataclass(frozen=True, slots=True)
class Example:
    """A page and its fields, as the page shows them."""

    document: Document
    #: Strings, numbers or lists of them. None, "" or [] says that this page lacks the field.
    values: Mapping[str, object]


def check_examples(examples: list[Example]) -> None:
    """Raise ExampleError now, before time is spent on fetching other pages."""
    read_targets(examples)


def read_targets(examples: list[Example]) -> dict[str, list[FieldExample]]:
    """Each field's targets. Raises ExampleError."""
    mistakes = []
    targets: dict[str, list[FieldExample]] = {}
    for example in examples:
        url = example.document.url
        if not example.document.is_html:
            mistakes.append(f"{url} is not an HTML page")
            continue
        page = Region(example.document)
        for name, typed in example.values.items():
            is_list = any(isinstance(each.values.get(name), list) for each in examples)
            try:
                target = _target(page, name.strip(), typed, is_list=is_list)
            except ExampleError as error:
                mistakes.append(f"{url}: field {quoted(name)}: {error}")
            else:
                targets.setdefault(target.field, []).append(target)
    if mistakes:
        raise ExampleError("\n".join(mistakes))
    if not targets:
        raise ExampleError('the examples name no field; expected {"URL": {"field": "value"}}')
    for name, each in targets.items():
        if not any(target.values for target in each):
            raise ExampleError(f"field {quoted(name)} has no value in any example")
    return targets


def _target(page: Region, name: str, typed: object, *, is_list: bool) -> FieldExample:
    if not name:
        raise ExampleError("a field needs a name")
    values = []
    for item in typed if isinstance(typed, list) else [typed]:
        if item is None or (isinstance(item, str) and not fold(item)):
            continue
        is_number = type(item) is int or (type(item) is float and math.isfinite(item))
        if not isinstance(item, str | int | float) or not (is_number or isinstance(item, str)):
            raise ExampleError(f"expected text, a number or a list of them, not {quoted(item)}")
        values.append(ExampleValue(item))
    target = FieldExample(page, name, values, is_list=is_list)
    for value, ways in zip(values, target.shown, strict=True):
        if not ways:
            raise ExampleError(f"{quoted(value.text)} is not on the page; {_hint(page, value)}")
    return target


def _hint(page: Region, value: ExampleValue) -> str:
    texts = [*page.lines, *page.read("meta::attr(content)")]
    if value.text.startswith(("http:", "https:", "/")):
        texts += page.read("[src]::attr(src)") + page.read("[href]::attr(href)")
    if not texts:
        return "the page has no text, and may need rendering"
    _, rest = value.matching_lines(page.lines)
    if len(value.text) - len(rest) > _LONG_AGREEMENT:
        nearest = quoted(ExampleValue(rest).nearest(texts))
        return f"it differs at {quoted(rest)}, where the nearest text is {nearest}"
    return f"the nearest text is {quoted(value.nearest(texts))}"

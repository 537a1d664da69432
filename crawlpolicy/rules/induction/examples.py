"""The user's examples, checked against their pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crawlpolicy.document.fetched import Document
from crawlpolicy.rules.induction.proposals import FieldExample
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.values import ExampleValue, example_values, quoted

_LONG_AGREEMENT = 60
#: Strings, numbers or lists of them. None, "" or [] says that the field is absent.
Fields = Mapping[str, object]


class ExampleError(ValueError):
    """The examples cannot be learned from. The message has a line for each mistake."""


@dataclass(frozen=True, slots=True)
class Example:
    """A page and its fields, or those of some of its rows, as the page shows them."""

    document: Document
    values: Fields | Sequence[Fields]


@dataclass(frozen=True, slots=True)
class Labelled:
    """The fields of one page or record."""

    region: Region
    values: Fields


def check_examples(examples: list[Example]) -> None:
    """Raise ExampleError now, before time is spent on fetching other pages."""
    read_targets(read_pages(examples))


def read_pages(examples: list[Example]) -> list[Labelled]:
    """One for each example, or for each of its rows. Raises ExampleError."""
    if len({isinstance(example.values, Mapping) for example in examples}) > 1:
        raise ExampleError("give either the fields of pages or lists of rows, and not both")
    found = []
    for example in examples:
        if not example.document.is_html:
            raise ExampleError(f"{example.document.url} is not an HTML page")
        page, values = Region.of(example.document), example.values
        rows = [values] if isinstance(values, Mapping) else values
        found += [Labelled(page, row) for row in rows]
    return found


def read_targets(examples: list[Labelled]) -> dict[str, list[FieldExample]]:
    """Each field's targets. Raises ExampleError."""
    mistakes = []
    targets: dict[str, list[FieldExample]] = {}
    for example in examples:
        for name, typed in example.values.items():
            is_list = any(isinstance(each.values.get(name), list) for each in examples)
            try:
                target = _target(example.region, name.strip(), typed, is_list=is_list)
            except ValueError as error:
                mistakes.append(f"{example.region.url}: field {quoted(name)}: {error}")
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
    values = example_values(typed)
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

"""Keeps dates such as "3 days ago" from making an unchanged page look changed."""

import copy
from collections.abc import Callable, Iterator
from typing import Any, TypedDict

Key = str | int

_LONGEST_STAMP = 150


class RelativeDate(str):
    """An ISO date that was worked out from the time of the fetch, and so moves with it."""

    __slots__ = ()


class RelativeDates(TypedDict):
    """The parts of a page's fields that depend on the day of the fetch."""

    #: The path of each such value among the fields, and the value.
    values: list[tuple[list[Key], str]]
    #: Phrases that stand in its texts, the longest first.
    phrases: list[str]


def take_relative_dates(
    fields: dict[str, Any], find_phrases: Callable[[str], list[str]]
) -> RelativeDates | None:
    """Find them in *fields*, where each RelativeDate then becomes a plain string."""
    values: list[tuple[list[Key], str]] = []
    short = []
    for path, holder in _strings_in(fields):
        text = holder[path[-1]]
        if isinstance(text, RelativeDate):
            holder[path[-1]] = str(text)
            values.append((list(path), str(text)))
        elif not text.startswith("http"):
            short += [line for line in text.split("\n") if len(line) <= _LONGEST_STAMP]
    phrases = set(find_phrases(" | ".join(short)))
    snippet = fields.get("snippet")
    if phrases and snippet and " ".join(fields["text"].split()).startswith(snippet):
        # A longer phrase moves the place where the text is cut.
        values.append((["snippet"], snippet))
    if not (values or phrases):
        return None
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return RelativeDates(values=values, phrases=longest_first)


def without_relative_dates(
    fields: dict[str, Any], relative: RelativeDates | None
) -> dict[str, Any]:
    """The fields to compare between fetches: equal for as long as the page's content is."""
    if relative is None:
        return fields
    stable = copy.deepcopy(fields)
    values = {tuple(path): value for path, value in relative["values"]}
    for path, holder in _strings_in(stable):
        text = holder[path[-1]]
        # A value that a rule or a pipeline has put in its place counts like any other.
        if values.get(path) == text:
            text = ""
        for phrase in relative["phrases"]:
            text = text.replace(phrase, "")
        holder[path[-1]] = text
    return stable


def _strings_in(holder: Any, path: tuple[Key, ...] = ()) -> Iterator[tuple[tuple[Key, ...], Any]]:
    """The path of each string inside nested dicts and lists, and the one that holds it."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, str):
            yield (*path, key), holder
        elif isinstance(value, (dict, list)):
            yield from _strings_in(value, (*path, key))

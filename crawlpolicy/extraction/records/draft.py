"""A record as a finder gives it, before rules, directives and its key."""

from dataclasses import dataclass
from typing import Any

from turbohtml import Element


@dataclass(kw_only=True, slots=True)
class Draft:
    """A record's own fields, and what the page offers to tell it from others."""

    fields: dict[str, Any]
    link: str | None = None
    #: An id that the page gives it.
    id: str | None = None
    #: What it says, where that is more or less than its fields.
    values: tuple[str, ...] | None = None
    #: What rules start from. None is the whole page.
    source: Element | dict[str, Any] | None = None
    #: The field that only counts the rows.
    counter: str | None = None
    #: Its link tells it from others even so, as that of a section's first part does.
    owns_link: bool = False

"""The `replace` filter, and the regexes of rules."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regex import Pattern

_TEMPLATE_PART = re.compile(r"\$(\d)|\$\{(\w+)\}|\\(.)|\\", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Replacement:
    """Written as in Java: `$1`, `${name}`, `\\$`. Raises ValueError if it is wrong."""

    pattern: str
    template: str

    def __post_init__(self) -> None:
        _compiled(self.pattern, self.template)

    def apply(self, text: str) -> str:
        pattern, template = _compiled(self.pattern, self.template)
        return pattern.sub(template, text)

    def as_json(self) -> dict[str, object]:
        return {"type": "replace", "args": [self.pattern, self.template]}


def compile_regex(expression: object) -> Pattern[str]:
    import regex  # Slow to import, and only some rules need it. It reads Java's syntax too.

    if not isinstance(expression, str):
        raise ValueError(f"a regex must be a string, not {expression!r}")
    try:
        return regex.compile(expression)
    except regex.error as error:
        raise ValueError(f"bad regex {expression!r}: {error}") from None


@lru_cache(maxsize=4096)
def _compiled(expression: str, template: str) -> tuple[Pattern[str], str]:
    pattern = compile_regex(expression)

    def convert(part: re.Match[str]) -> str:
        group = part[1] or part[2]
        if group is None:
            return (part[3] or "\\").replace("\\", "\\\\")
        if group not in pattern.groupindex and not (
            group.isdecimal() and int(group) <= pattern.groups
        ):
            raise ValueError(f"{part[0]} names no group of the regex {expression!r}")
        return rf"\g<{group}>"

    return pattern, _TEMPLATE_PART.sub(convert, template)

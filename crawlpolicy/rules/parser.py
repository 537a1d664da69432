"""JSON becomes checked rules. Every complaint is one line that names the rule."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from crawlpolicy.rules.rule import Rule, RuleSet
from crawlpolicy.rules.selector import Selector, check_rows

if TYPE_CHECKING:
    from regex import Pattern

#: A rule that overrides one of these keeps the field a list.
LIST_FIELDS = frozenset({"images", "authors", "tags", "participants", "locations"})
#: An object with one of these is a rule set, and with none it is the short form.
RULE_SET_KEYS = frozenset({"rules", "urlPattern", "prefilters"})
_TEMPLATE_PART = re.compile(r"\$(\d)|\$\{(\w+)\}|\\(.)|\\", re.DOTALL)


def read_rule_sets(value: object) -> tuple[RuleSet, ...]:
    sets: list[Any] = value if isinstance(value, list) else [value]
    if not sets or not all(isinstance(each, dict) and each for each in sets):
        raise ValueError('expected a rule set such as {"price": ".price::text"}, or a list of them')
    if isinstance(value, list) and all({"name", "selector"} <= each.keys() for each in sets):
        sets = [{"rules": sets}]
    found = tuple(map(_rule_set, sets))
    if len({each.rows for each in found} - {None}) > 1:
        raise ValueError(
            'the rule sets differ in "rows"; give one selector, with commas if need be'
        )
    return found


def _rule_set(source: dict[str, Any]) -> RuleSet:
    if not source.keys() & RULE_SET_KEYS:
        return RuleSet(rules=_rules(source))
    if not source.keys() & {"rules", "prefilters"}:
        raise ValueError('a rule set with a urlPattern needs "rules"')
    pattern, rows = source.get("urlPattern"), source.get("rows")
    with _blaming("urlPattern"):
        url_pattern = _regex(pattern) if pattern else None
    with _blaming("prefilters"):
        prefilters = tuple(map(Selector, _listed(source.get("prefilters"))))
    with _blaming("rows"):
        rows = None if rows in (None, "") else check_rows(rows)
    rules = _rules(source.get("rules", []))
    return RuleSet(rules=rules, url_pattern=url_pattern, prefilters=prefilters, rows=rows)


def _rules(source: object) -> tuple[Rule, ...]:
    if isinstance(source, dict):
        named = list(source.items())
    elif isinstance(source, list) and all(isinstance(each, dict) for each in source):
        named = [(each.get("name"), each) for each in source]
    else:
        raise ValueError('"rules" must be a list of objects, each with a name and a selector')
    rules = []
    for position, (name, body) in enumerate(named, 1):
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"rule {position} has no name")
        name = name.strip()
        with _blaming(f"rule {name!r}"):
            rules.append(_full_rule(name, body) if isinstance(body, dict) else _short(name, body))
    return tuple(rules)


def _short(name: str, body: object) -> Rule:
    if isinstance(body, list) and len(body) == 1:
        return Rule(name=name, selector=Selector(body[0]), shape="list")
    return Rule(
        name=name, selector=Selector(body), shape="list" if name in LIST_FIELDS else "first"
    )


def _full_rule(name: str, body: dict[str, Any]) -> Rule:
    selector, value = body.get("selector"), body.get("value")
    if not selector and value is None:
        raise ValueError("needs a selector or a value")
    attribute = None
    exclusions: list[Selector] = []
    replacements = []
    for step in _listed(body.get("filters")):
        kind, args = _filter(step)
        if kind == "attribute":
            attribute = args[0].strip().lower()
        elif kind == "replace":
            replacements.append(_replacement(args[0], args[1] if args[1:] else ""))
        else:
            exclusions += map(Selector, args)
    return Rule(
        name=name,
        selector=Selector(selector) if selector else None,
        # Diffbot's editor saves an empty value beside a selector.
        value=None if selector and value == "" else value,
        attribute=attribute,
        exclusions=tuple(exclusions),
        replacements=tuple(replacements),
        rules=_rules(body.get("rules") or []),
        shape="list" if name in LIST_FIELDS else "first" if attribute else "lines",
    )


def _filter(step: object) -> tuple[str, list[str]]:
    if not isinstance(step, dict):
        raise ValueError('a filter looks like {"type": "attribute", "args": ["src"]}')
    kind, args = step.get("type"), _listed(step.get("args"))
    if kind not in ("attribute", "exclude", "ignore", "replace"):
        raise ValueError(f"unknown filter {kind!r}; the filters are attribute, exclude and replace")
    if not args or not all(isinstance(each, str) for each in args):
        raise ValueError(f'the {kind} filter needs "args", a list of strings')
    return kind, args


def _replacement(expression: str, template: str) -> tuple[Pattern[str], str]:
    """Compile a replacement that is written as in Java: `$1`, `${name}`, `\\$`."""
    pattern = _regex(expression)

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


def _regex(expression: object) -> Pattern[str]:
    import regex  # Slow to import, and only some rules need it. It reads Java's syntax too.

    if not isinstance(expression, str):
        raise ValueError(f"a regex must be a string, not {expression!r}")
    try:
        return regex.compile(expression)
    except regex.error as error:
        raise ValueError(f"bad regex {expression!r}: {error}") from None


@contextmanager
def _blaming(part: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{part}: {error}") from None


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]

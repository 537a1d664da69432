"""JSON becomes checked rules. Every complaint is one line that names the rule."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from crawlpolicy.rules.replacement import Replacement, compile_regex
from crawlpolicy.rules.rule import Rule, RuleSet
from crawlpolicy.rules.selector import Selector, check_rows

#: A rule that overrides one of these keeps the field a list.
LIST_FIELDS = frozenset({"images", "authors", "tags", "participants", "locations"})
#: An object with one of these is a rule set, and with none it is the short form.
RULE_SET_KEYS = frozenset({"rules", "urlPattern", "prefilters"})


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
        return RuleSet(rules=_rules(source), source=source)
    if not source.keys() & {"rules", "prefilters"}:
        raise ValueError('a rule set with a urlPattern needs "rules"')
    pattern, rows = source.get("urlPattern"), source.get("rows")
    with _blaming("urlPattern"):
        url_pattern = compile_regex(pattern) if pattern else None
    with _blaming("prefilters"):
        prefilters = tuple(map(Selector, _listed(source.get("prefilters"))))
    with _blaming("rows"):
        rows = None if rows in (None, "") else check_rows(rows)
    rules = _rules(source.get("rules", []))
    return RuleSet(
        rules=rules, url_pattern=url_pattern, prefilters=prefilters, rows=rows, source=source
    )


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
            rule = _full_rule(name, body) if isinstance(body, dict) else _short(name, body)
        rules.append(replace(rule, source=body))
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
            replacements.append(Replacement(args[0], args[1] if args[1:] else ""))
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


@contextmanager
def _blaming(part: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{part}: {error}") from None


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]

"""The user's rules as JSON again, in their own form, with some of them replaced."""

from collections.abc import Sequence
from typing import Any

from crawlpolicy.rules import Rules
from crawlpolicy.rules.parser import RULE_SET_KEYS
from crawlpolicy.rules.rule import Rule

#: By the `id` of an old rule, the JSON of those that take its place. The last that finds wins.
Rewrites = dict[int, list[Any]]


def sets_json(rules: Rules, rewrites: Rewrites, rows: str | None) -> Any:
    """*rows* is a new value for that key. None if no rule is left."""
    sets = []
    for each in rules.sets:
        is_short = not each.source.keys() & RULE_SET_KEYS
        around = {} if is_short else each.source
        if rows and (each.rows or not rules.rows):
            around = around | {"rows": rows}
        groups = rules_json(around.get("rules", {}), each.rules, rewrites)
        if each.prefilters and not groups:
            groups = [[]]
        for group in groups:
            sets.append(around | {"rules": group} if around else group)
            around = {key: around[key] for key in ("urlPattern", "rows") if key in around}
    if not sets:
        return None
    if len(sets) == 1:
        return sets[0]
    # A list of objects with a name and a selector would be read as one set's rules.
    return [each if "rules" in each else {"rules": each} for each in sets]


def rules_json(source: object, rules: Sequence[Rule], rewrites: Rewrites) -> list[Any]:
    """One list if *source* is a list, or else as many objects as a field has rules."""
    named = [(rule.name, body) for rule in rules for body in rewrites.get(id(rule), [rule.source])]
    if isinstance(source, list):
        listed = [{"name": name} | _as_object(body) for name, body in named]
        return [listed] if listed else []
    groups: list[dict[str, object]] = []
    for name, body in named:
        if all(name in group for group in groups):
            groups.append({})
        next(group for group in groups if name not in group)[name] = body
    return groups


def _as_object(body: Any) -> dict[str, Any]:
    """Only the fields that are always lists can have a list's rule in this form."""
    return {"selector": body[0]} if isinstance(body, list) else dict(body)

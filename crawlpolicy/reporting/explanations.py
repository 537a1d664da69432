"""The answers of `explain`, laid out for a person."""

import json
from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.text import Text

from crawlpolicy.reporting.logs import printable
from crawlpolicy.reporting.terminal import outcome_label

_LONGEST_VALUE = 200
_LONGEST_PATH = 12
_VERDICTS = {"in_scope": "in scope", "crawl": "crawl", "process": "process"}
_ROW = ("status", "redirected_to", "duplicate_of", "attempts", "fetched_at")

Line = tuple[str, Text | str]


def show_explanation(answer: dict[str, Any], out: Console) -> None:
    out.print(Text(printable(answer["url"]), "bold"), soft_wrap=True)
    lines = list(_history(answer) if "path" in answer else _trial(answer))
    width = max(len(label) for label, _ in lines)
    # No table, which would break a long URL so that it could not be copied.
    for label, value in lines:
        text = value if isinstance(value, Text) else printable(value)
        line = Text.assemble((f"  {printable(label):{width}}  ", "dim"), text)
        line.rstrip()
        out.print(line, soft_wrap=True)


def _trial(answer: dict[str, Any]) -> Iterator[Line]:
    for name, label in _VERDICTS.items():
        yield label, _yes_or_no(answer[name], answer["reasons"][name])
    if robots := answer.get("robots"):
        yield "robots.txt", _yes_or_no(robots["allowed"], robots["reason"])
    if answer.get("outcome"):
        yield "outcome", _outcome(answer)
    for name in ("status", "redirected_to", "directives", "usage"):
        if answer.get(name):
            yield name.replace("_", " "), _value(answer[name])
    for name, value in (answer.get("item") or {}).items():
        if value not in (None, [], {}) and name not in ("directives", "usage"):
            yield f"item.{name}", _value(value)


def _history(answer: dict[str, Any]) -> Iterator[Line]:
    yield "job", answer["job"]
    if answer["outcome"] is None:
        yield "outcome", answer["reason"]
        yield from (("similar", url) for url in answer["similar"])
        for label, verdict in _trial(answer["rules"]):
            yield f"if met, {label}", verdict
        return
    yield "outcome", _outcome(answer)
    yield "crawled", _yes_or_no(answer["crawled"])
    yield "processed", _yes_or_no(answer["processed"])
    yield from ((name.replace("_", " "), str(answer[name])) for name in _ROW if answer[name])
    yield "source", f"{answer['source']}, at hop {answer['hop']}"
    first, *rest = answer["path"]
    if len(rest) > _LONGEST_PATH:
        rest[2:-8] = [f"({len(rest) - 10:,} more)"]
    yield "path", first
    yield from (("", f"> {url}") for url in rest)


def _outcome(answer: dict[str, Any]) -> Text:
    return Text.assemble(outcome_label(answer["outcome"]), "  ", printable(answer["reason"] or ""))


def _yes_or_no(yes: bool, reason: str = "") -> Text:
    return Text.assemble(("yes", "green") if yes else ("no ", "red"), "  ", printable(reason))


def _value(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."

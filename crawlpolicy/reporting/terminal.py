"""Summaries and tables for a person at a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from rich.console import Console
from rich.table import Table
from rich.text import Text

from crawlpolicy.reporting.logs import printable
from crawlpolicy.reporting.wording import Tone, meaning

if TYPE_CHECKING:
    from crawlpolicy.reporting.health import FieldHealth
    from crawlpolicy.reporting.summary import Summary

COLOURS: dict[Tone, str] = {
    "good": "green",
    "skipped": "bright_black",
    "wish": "magenta",
    "waiting": "yellow",
    "failed": "red",
}
_BAR_WIDTH = 20
# In a pipe or a file, a line is never wrapped or cut.
_ENDLESS = 100_000


def console(*, stderr: bool = False) -> Console:
    """A console that takes all text literally."""
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = _ENDLESS
    return made


def bar(share: float, width: int, style: str) -> Text:
    return Text.assemble((_stroke() * round(share * width), style))


def _stroke() -> str:
    return "=" if console(stderr=True).options.ascii_only else "━"


def outcome_label(outcome: str) -> Text:
    tone = meaning(outcome).tone
    return Text.assemble((outcome, "" if tone == "skipped" else COLOURS[tone]))


def table(columns: Sequence[str], rows: Iterable[Mapping[str, object]], *, left: int) -> Table:
    """A table whose first `left` columns are text and whose others are figures."""
    made = Table(box=None, pad_edge=False)
    for number, column in enumerate(columns):
        # Names are folded and never cut, since they are there to be copied.
        justify: Literal["left", "right"] = "left" if number < left else "right"
        made.add_column(column.upper(), justify=justify, overflow="fold", no_wrap=number > 0)
    for row in rows:
        values = (row[column] for column in columns)
        made.add_row(*(f"{each:,}" if type(each) is int else printable(each) for each in values))
    return made


def show_summary(summary: "Summary", out: Console) -> None:
    out.print(Text(printable(summary.headline()), "bold"), soft_wrap=True)
    if summary.outcomes:
        out.print("", *_outcome_lines(summary.outcomes, bars=out.is_terminal), "", sep="\n")
    if fields := summary.notable_fields:
        out.print(*_field_lines(fields), "", sep="\n")
    for note in summary.notes():
        out.print(Text(printable(note.text), "yellow" if note.warning else ""), soft_wrap=True)


def _outcome_lines(outcomes: Mapping[str, int], *, bars: bool) -> Iterator[Text]:
    most, width = max(outcomes.values()), max(map(len, outcomes))
    for outcome, count in outcomes.items():
        tone, words = meaning(outcome)
        line = Text.assemble("  ", outcome_label(outcome), " " * (width - len(outcome)))
        line.append(f"  {count:{len(f'{most:,}')},}  ")
        if bars:
            share = bar(max(count / most, 1 / _BAR_WIDTH), _BAR_WIDTH, COLOURS[tone])
            line.append(share).append(" " * (_BAR_WIDTH + 2 - len(share)))
        yield line.append(words, "dim")


def _field_lines(fields: Sequence["FieldHealth"]) -> Iterator[Text]:
    names = [printable(each.name) for each in fields]
    width = max(map(len, names))
    yield Text("Items with a value:")
    for name, each in zip(names, fields, strict=True):
        line = Text(f"  {name:{width}}  {each.now:7,}", "yellow" if each.has_fallen else "")
        yield line if each.last is None else line.append(f"  last round {each.last:,}", "dim")

"""What `reextract` shows: its progress, and the table by which a new rule is judged."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from crawlpolicy.reextraction.comparison import CHANGES, Comparison
from crawlpolicy.reextraction.run import Reextraction
from crawlpolicy.reporting.logs import printable
from crawlpolicy.reporting.terminal import console, table
from crawlpolicy.reporting.wording import counted

_SHOWN = 60
_BEFORE_DIFFERENCE = 15


@contextmanager
def progress_bar(pages: int, *, is_wanted: bool) -> Iterator[Callable[[], None]]:
    """Gives the function that counts a page. The bar shows only on a terminal."""
    out = console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    is_off = not (is_wanted and out.is_terminal)
    with Progress(
        *columns, console=out, transient=True, redirect_stdout=False, disable=is_off
    ) as progress:
        task = progress.add_task("Extracting", total=pages)
        yield lambda: progress.advance(task)


def show_differences(run: Reextraction, out: Console) -> None:
    comparison = run.comparison
    headline = f"{counted(comparison.items, 'item')} from {counted(run.pages, 'kept page')}"
    if comparison.new_items or comparison.lost_items:
        headline += f": {comparison.new_items:,} new, and {comparison.lost_items:,} no longer given"
    out.print(Text(f"{headline}.", "bold"), soft_wrap=True)
    rows = [
        {"field": name, "values": filled}
        | {change: comparison.counts[name, change] for change in CHANGES}
        for name, filled in comparison.filled.items()
    ]
    if differing := [row for row in rows if any(row[change] for change in CHANGES)]:
        out.print("", table(["field", "values", *CHANGES], differing, left=1), "", sep="\n")
        for line in _example_lines(comparison):
            out.print(Text(printable(line)), soft_wrap=True)
    else:
        out.print("No value is gained, lost or changed.")
    for line in _warnings(run):
        out.print(Text(printable(line), "yellow"), soft_wrap=True)


def _example_lines(comparison: Comparison) -> Iterator[str]:
    yield from (f"no longer given: {key}" for key in comparison.lost_keys)
    for name in comparison.filled:
        for change in CHANGES:
            for key, *values in comparison.examples.get((name, change), ()):
                old, new = _excerpts(*(json.dumps(each, ensure_ascii=False) for each in values))
                shown = {"gained": new, "lost": old, "changed": f"{old} -> {new}"}[change]
                yield f"{name} {change}: {shown} at {key}"


def _excerpts(old: str, new: str) -> list[str]:
    """Long values are shown from where they begin to differ."""
    start = 0
    if max(len(old), len(new)) > _SHOWN:
        pairs = enumerate(zip(old, new, strict=False))
        same = next((place for place, (one, other) in pairs if one != other), 0)
        start = max(0, same - _BEFORE_DIFFERENCE)
    end = start + _SHOWN
    return [
        "..." * (start > 0) + text[start:end] + "..." * (len(text) > end) for text in (old, new)
    ]


def _warnings(run: Reextraction) -> Iterator[str]:
    if run.without_copy:
        yield (
            f"{counted(run.without_copy, 'page')} with an item had no copy, and so gave nothing. "
            "A page has none under noarchive or keep_pages=false, or until it is downloaded again."
        )
    if run.failed:
        yield f"Extraction failed on {counted(run.failed, 'page')}:"
        yield from (f"  {url}: {reason}" for url, reason in run.failures.items())

"""The share of real manuals' pages whose Markdown is whole, and its precision.

The first run downloads and builds the manuals. It needs Debian 12, npm and PHP.
"""

import argparse
from pathlib import Path
from statistics import fmean
from tempfile import gettempdir

from rich.console import Console
from rich.table import Table

from benchmarks.manuals.catalog import MANUALS, Manual
from benchmarks.manuals.metrics import Score, content_of, score
from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan

_PLAN = Plan(kind="auto", include=frozenset({"markdown"}))


def measure(manual: Manual, cache: Path, size: int, seed: int) -> dict[Path, Score]:
    scores = {}
    for path in manual.sample(cache, size, seed):
        url = f"http://127.0.0.1/{path.parent.name}/{path.name}"
        page = Document(url=url, body=path.read_bytes(), encoding="utf-8", media_type="text/html")
        content = content_of(page.text, manual)
        if content is not None:
            scores[path] = score(extract(page, _PLAN)["markdown"], content)
    return scores


def figures(scores: list[Score]) -> tuple[str, str, str]:
    whole = fmean(each.is_whole for each in scores)
    return str(len(scores)), f"{whole:.1%}", f"{fmean(each.precision for each in scores):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.manuals", description=__doc__)
    parser.add_argument("names", nargs="*", help="only these manuals")
    parser.add_argument("--cache", type=Path, default=Path(gettempdir(), "crawlpolicy-manuals"))
    parser.add_argument("--pages", type=int, default=60, help="most pages of each manual")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    parser.add_argument("--missing", action="store_true", help="show what is left out")
    options = parser.parse_args()
    table = Table("Manual", "Generator", "Pages", "Whole", "Precision")
    groups: dict[bool, list[Score]] = {}
    for manual in MANUALS:
        if options.names and manual.name not in options.names:
            continue
        scores = measure(manual, options.cache, options.pages, options.seed)
        groups.setdefault(manual.held_out, []).extend(scores.values())
        table.add_row(manual.name, manual.generator, *figures(list(scores.values())))
        for path, each in scores.items():
            if options.missing and not each.is_whole:
                print(f"{path} {each.recall:.3f}", [text[:60] for text in each.missing[:4]])
    table.add_section()
    for held_out, group in groups.items():
        table.add_row(("Seen", "Held out")[held_out], "", *figures(group))
    Console(width=100).print(table)


if __name__ == "__main__":
    main()

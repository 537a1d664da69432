"""How well rules learned from one or two pages of a site find its fields on eight other pages.

The sites are a sample of SWDE (Hao and others, 2011). Every third site was held out while the
learner was written. The unlabelled pages are either the site's other pages, or none.
"""

import argparse
import time
from typing import Any

from rich.console import Console
from rich.table import Table

from benchmarks.extraction_metrics import field_f1
from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan
from crawlpolicy.rules import Rules
from crawlpolicy.rules.induction import Example, ExampleError, learn
from tests.data import rows

Site = dict[str, Any]
#: The value found and the accepted ones, for each field of each page.
Pairs = list[tuple[str | None, list[str]]]
SCORED_PAGES = 8


def answers(site: Site, examples: int, *, unlabelled: bool) -> Pairs:
    pages = [
        (_document(number, page["html"]), page["fields"])
        for number, page in enumerate(site["pages"])
    ]
    given = [
        Example(document, {name: accepted[0] for name, accepted in fields.items() if accepted})
        for document, fields in pages[:examples]
    ]
    others = [document for document, _ in pages[examples:] if unlabelled]
    try:
        rules = Rules.parse(learn(given, others).rules)
    except ExampleError as error:
        print(f"{site['site']}: {error}")
        rules = None
    pairs: Pairs = []
    for document, fields in pages[-SCORED_PAGES:]:
        found = extract(document, Plan(kind="custom", rules=rules))
        pairs += [(found.get(name), accepted) for name, accepted in fields.items()]
    return pairs


def _document(number: int, markup: str) -> Document:
    url = f"https://site.example/{number}"
    return Document(url=url, body=markup.encode(), encoding="utf-8", media_type="text/html")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learning", description=__doc__)
    parser.parse_args()
    sites = rows("sites.jsonl.xz")
    held_out = sites[2::3]
    groups = {"studied": [site for site in sites if site not in held_out], "held out": held_out}
    table = Table("Sites", "Examples", "Unlabelled pages", "Field F1", "CPU s a site")
    for name, group in groups.items():
        for unlabelled in True, False:
            for examples in 1, 2:
                started = time.process_time()
                pairs = [
                    p for site in group for p in answers(site, examples, unlabelled=unlabelled)
                ]
                spent = (time.process_time() - started) / len(group)
                row = f"{len(group)} {name}", str(examples), ("none", "the rest")[unlabelled]
                table.add_row(*row, f"{field_f1(pairs):.3f}", f"{spent:.1f}")
    Console(width=100).print(table)


if __name__ == "__main__":
    main()

"""How well `repair` finds a job's fields again after a redesign.

A tenth of the remembered values are made to differ from what the pages now show. The themes' rules
are repaired from 40 pages and scored on 40 others, against what the old rules find in the old
theme. The scrambled sites have ten pages each, and are scored on those against their labels.
Each scrambled listing is one page, scored against the rows that its old rules found.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from rich.console import Console
from rich.table import Table

from benchmarks.extraction_metrics import field_f1
from benchmarks.learning_rows import apply, document, examples_of, is_unseen_listing
from benchmarks.redesigns import themes
from benchmarks.redesigns.scrambling import scrambled
from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan
from crawlpolicy.rules import Rules
from crawlpolicy.rules.induction import Example, ExampleError, learn
from crawlpolicy.rules.repair import RememberedPage, repair
from tests.data import rows

Fields = dict[str, Any]
_CHANGED = 0.1
_TOLERATED = 0.02


@dataclass(frozen=True, slots=True)
class Redesign:
    name: str
    rules: Rules
    #: Pages as they are now, with what the old rules found on them before.
    given: list[tuple[Document, list[Fields]]]
    #: Pages as they are now, with the accepted values of each field of each item.
    scored: list[tuple[Document, list[dict[str, list[Any]]]]]


def items_of(page: Document, rules: Rules | None) -> list[Fields]:
    if rules and rules.rows:
        return [row for row, _ in apply(rules.source, page) if any(row.values())]
    return [extract(page, Plan(kind="custom", rules=rules))]


def accepting(items: list[Fields]) -> list[dict[str, list[Any]]]:
    return [{name: [value] if value else [] for name, value in item.items()} for item in items]


def of_themes(old: themes.Theme, new: themes.Theme, cache: Path) -> Redesign:
    rules, before = Rules.parse(json.loads(json.dumps(old.rules))), old.pages(cache)
    pages = [
        (document(url, markup), items_of(document(url, before[url]), rules))
        for url, markup in new.pages(cache).items()
    ]
    scored = [(page, accepting(items)) for page, items in pages[1::2]]
    return Redesign(f"{old.name} to {new.name}", rules, pages[::2], scored)


def of_site(site: Fields) -> Redesign:
    before = [document(f"https://site.example/{n}", p["html"]) for n, p in enumerate(site["pages"])]
    labels = [page["fields"] for page in site["pages"]]
    examples = [
        Example(page, {name: accepted[0] for name, accepted in fields.items() if accepted})
        for page, fields in zip(before[:2], labels, strict=False)
    ]
    rules = Rules.parse(learn(examples, before).rules)
    after = [document(page.url, scrambled(page.text, site["site"])) for page in before]
    given = list(zip(after, (items_of(page, rules) for page in before), strict=True))
    known = [[{name: fields[name] for name in rules.names}] for fields in labels]
    return Redesign(site["site"], rules, given, list(zip(after, known, strict=True)))


def of_listings(*, unseen: bool) -> Iterator[Redesign]:
    for listing in rows("listings.jsonl.xz"):
        before = document(listing["url"], listing["html"])
        if is_unseen_listing(listing) == unseen and (
            given := examples_of(before, listing["records"], 2)
        ):
            with suppress(ExampleError):
                rules = Rules.parse(learn([Example(before, given)]).rules)
                after, items = (
                    document(before.url, scrambled(before.text, "")),
                    items_of(before, rules),
                )
                yield Redesign(
                    before.url[:50], rules, [(after, items)], [(after, accepting(items))]
                )


def remembered(redesign: Redesign) -> list[RememberedPage]:
    """A changed value was another number or, if it has no digits, that of another page."""
    chance = random.Random(redesign.name)
    pages = [(page, list(map(dict, items))) for page, items in redesign.given]
    items = [item for _, some in pages for item in some]
    for name in redesign.rules.names:
        values = [item[name] for item in items]
        for item in chance.sample(items, round(_CHANGED * len(items))):
            value = item[name]
            if isinstance(value, str) and re.search(r"\d", value):
                item[name] = re.sub(r"\d", lambda d: str(int(d[0]) % 9 + 1), value, count=1)
            else:
                item[name] = chance.choice([each for each in values if each != value] or [None])
    return [RememberedPage(*each) for each in pages]


def measure(redesigns: Iterator[Redesign], *, verbose: bool) -> list[str]:
    pairs: list[tuple[str | None, list[str]]] = []
    tally: Counter[str] = Counter()
    for redesign in redesigns:
        started = time.process_time()
        result = repair(redesign.rules, remembered(redesign))
        tally["seconds"] += round(time.process_time() - started)
        tally["sites"] += 1
        tally.update(finding.state for finding in result.findings)
        rules = result.rules and Rules.parse(result.rules)
        wrong: Counter[str] = Counter()
        missed: Counter[str] = Counter()
        before = {page.url: fields for page, fields in redesign.given}
        size = sum(len(labels) for _, labels in redesign.scored)
        for page, labelled in redesign.scored:
            items = items_of(page, rules), labelled, before.get(page.url, [])
            for found, labels, old in zip_longest(*items, fillvalue={}):
                for name in redesign.rules.names:
                    value, accepted = found.get(name), labels.get(name, [])
                    pairs.append((value and str(value), list(map(str, accepted))))
                    # The old rule's own mistakes are in the F1, but no repair could know of them.
                    wrong[name] += value not in (None, old.get(name), *accepted)
                    missed[name] += value is None and bool(accepted)
        for name, count in wrong.items():
            if count > _TOLERATED * size:
                is_told = any(repr(n) in line for line in result.warnings for n in (name, "rows"))
                tally["warned" if is_told else "silent"] += 1
        if verbose:
            print(redesign.name, "wrong:", dict(+wrong), "missed:", dict(+missed))
            for each in result.findings:
                print("   ", each.name, each.state, each.agreement, each.detail)
            print(
                *(f"    warning: {each}\n" for each in result.warnings), sep="", end="", flush=True
            )
    counts = ("sites", "kept", "repaired", "unsupported", "warned", "silent", "seconds")
    return [f"{field_f1(pairs):.3f}", *(str(tally[name]) for name in counts)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.redesigns", description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path(gettempdir(), "crawlpolicy-redesigns"))
    parser.add_argument("--held-out", action="store_true", help="score the held-out redesigns")
    parser.add_argument("--verbose", action="store_true", help="show each rule")
    options = parser.parse_args()
    sites = rows("sites.jsonl.xz")
    sites = [site for n, site in enumerate(sites) if (n % 3 == 2) == options.held_out]
    pairs = themes.HELD_OUT if options.held_out else themes.STUDIED
    table = Table("", "Field F1", "Sites", "Kept", "Repaired", "Unsupported")
    for heading in "Wrong, warned", "Wrong, silent", "CPU s":
        table.add_column(heading)
    themed = (of_themes(old, new, options.cache) for old, new in pairs)
    table.add_row("Themes", *measure(themed, verbose=options.verbose))
    table.add_row("Scrambled sites", *measure(map(of_site, sites), verbose=options.verbose))
    listings = of_listings(unseen=options.held_out)
    table.add_row("Scrambled listings", *measure(listings, verbose=options.verbose))
    Console(width=120).print(table)


if __name__ == "__main__":
    main()

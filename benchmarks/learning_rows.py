"""How well a rule set learned from a listing's first row, or first two, finds the other rows.

The listings are real pages of shops, estate agents and courts, split by site. The recorded sites
are whole listings of several pages, of which the learner sees only the first.
"""

import argparse
import re
from collections import Counter, defaultdict
from contextlib import suppress
from decimal import Decimal
from statistics import fmean
from typing import Any
from urllib.parse import unquote

from price_parser import Price
from rich.console import Console
from rich.table import Table

from benchmarks.extraction_metrics import is_unseen, word_f1
from crawlpolicy.document.fetched import Document
from crawlpolicy.rules import Rules
from crawlpolicy.rules.induction import Example, ExampleError, check_examples, learn
from crawlpolicy.rules.induction.regions import Region
from tests.data import rows
from tests.harness import recorded

Row = dict[str, Any]
_SAME_TITLE = 0.8
_TRIED_AS_EXAMPLES = 6


def document(url: str, markup: str) -> Document:
    return Document(url=url, body=markup.encode(), encoding="utf-8", media_type="text/html")


def apply(source: object, page: Document) -> list[tuple[Row, Region]]:
    rules = Rules.parse(source)
    records = Region.of(page).records(rules.rows or "")
    return [(rules.apply(each.tree, each.url, each.record), each) for each in records]


def examples_of(page: Document, records: list[Row], count: int) -> list[Row]:
    """The first records that the page shows just as they are labelled."""
    records = records[:_TRIED_AS_EXAMPLES]
    names = [name for name in ("title", "price", "number") if any(r.get(name) for r in records)]
    for fields in names, names[1:]:  # Some courts' titles were reworded by their parsers.
        if found := _shown(page, records, fields, count):
            return found
    return []


def _shown(page: Document, records: list[Row], names: list[str], count: int) -> list[Row]:
    found: list[Row] = []
    for record in records:
        row = {name: record[name] for name in names}
        if all(row.values()) and len(found) < count:
            row |= {"price": float(row["price"])} if "price" in row else {}
            with suppress(ExampleError):
                check_examples([Example(page, [row])])
                found.append(row)
    return found


def score(listing: Row, count: int, tally: Counter[str]) -> float:
    """Its record F1. A row is a record if it has one of the record's links."""
    page, unused = document(listing["url"], listing["html"]), list(listing["records"])
    try:
        learned = learn([Example(page, examples_of(page, unused, count) or [{}])])
    except ExampleError:
        return 0.0
    found = apply(learned.rules, page)
    for row, region in found:
        links = {_bare(text) for _, name, text in region.attributes if name == "href"}
        record = next((each for each in unused if links & set(each["urls"])), None)
        if record is not None:
            unused.remove(record)
            for name in filter(record.get, row):
                tally[name] += 1
                tally[f"right {name}"] += _is_right(name, row[name] or "", record[name])
    labelled = len(listing["records"])
    return 2 * (labelled - len(unused)) / (labelled + len(found))


def _bare(url: str) -> str:
    return re.sub(r"^https?://(?:www\.)?|/(?=\?|$)|#.*|\s", "", unquote(url))


def _is_right(name: str, found: str, labelled: str) -> bool:
    if name == "price":
        return Price.fromstring(found).amount == Decimal(labelled)
    return word_f1(found, labelled) >= _SAME_TITLE


def is_unseen_listing(listing: Row) -> bool:
    """The courts share one made-up domain, so each is given its own."""
    return is_unseen(listing["url"].replace(".example/", ".com/"))


def listings(*, with_unseen: bool) -> Table:
    groups = defaultdict(list)
    for listing in rows("listings.jsonl.xz"):
        unseen = is_unseen_listing(listing)
        if with_unseen or not unseen:
            kind = "table rows" if listing["set"] == "courts" else "cards"
            groups[f"{kind}, {'unseen' if unseen else 'studied'}"].append(listing)
    table = Table("Listings", "Examples", "Record F1", "Title", "Price", "Number")
    for name, group in sorted(groups.items()):
        for count in 1, 2:
            tally: Counter[str] = Counter()
            f1 = fmean(score(listing, count, tally) for listing in group)
            shares = [
                f"{tally[f'right {field}'] / tally[field]:.1%}" if tally[field] else ""
                for field in ("title", "price", "number")
            ]
            table.add_row(f"{len(group)} {name}", str(count), f"{f1:.3f}", *shares)
    return table


def recorded_sites() -> Table:
    """A row is right if all its fields are those of one thing in the site's database."""
    table = Table("Site", "Pages", "Rows", "Right")
    for site, paths, example in (
        ("datasette", r"/reg/packages(\?_next=\d+)?", {"name": "adduser", "section": "admin"}),
        ("woocommerce", r"/shop/(page/2/)?", {"name": "Beanie", "price": 18}),
        ("opencart", r".*category&language=en-gb&path=\d+", {"name": "Canon EOS 5D"}),
        ("mybb", r"/showthread.php\?tid=\d+(&page=\d)?", None),
    ):
        pages = [
            document(recorded.ORIGIN + each["path"], each["body"])
            for each in recorded.sites()[site]["responses"]
            if re.fullmatch(paths, each["path"]) and each["status"] == 200
        ]
        truth = recorded.truth(site)
        if example is None:
            post = next(each for each in truth if each["text"] in pages[0].text)
            example = {"author": post["author"], "text": post["text"]}
        source = learn([Example(pages[0], [example])]).rules
        found = [row for page in pages for row, _ in apply(source, page)]
        right = sum(any(_is_same(row, thing) for thing in truth) for row in found)
        table.add_row(site, str(len(pages)), str(len(found)), str(right))
    return table


def _is_same(row: Row, thing: Row) -> bool:
    for name, value in row.items():
        if not value or not thing.get(name):
            if value or thing.get(name):
                return False
        elif not _is_right(name, value, thing[name]):
            return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learning_rows", description=__doc__)
    parser.add_argument("--unseen", action="store_true", help="score the unseen sites too")
    Console(width=100).print(listings(with_unseen=parser.parse_args().unseen), recorded_sites())


if __name__ == "__main__":
    main()

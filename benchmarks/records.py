"""How well records and next pages are found on the public sets of listings and pagers.

Each set is split by site into a part that was studied and one that is only scored.
"""

import argparse
from collections.abc import Iterable
from decimal import Decimal
from statistics import fmean
from typing import Any
from urllib.parse import unquote, urlsplit

from rich.console import Console
from rich.table import Table

import crawlpolicy
from benchmarks.extraction_metrics import field_f1, is_unseen, word_f1
from tests.data import rows

Row = dict[str, Any]
#: The records found on a page, and that page's labels.
Pairs = list[tuple[list[Row], Row]]
PARTS = ("studied", "unseen")
_SAME_NAME = 0.8


def part_of(page: Row) -> str:
    # Every court is under the one made-up ending, which would make them all one site.
    url = page["url"].replace(".example/", ".com/")
    return PARTS[is_unseen(url)]


def bare(url: str) -> str:
    """Without escapes, white space, scheme, `www.` or a final slash, as the labels have it."""
    scheme = urlsplit(url).scheme
    plain = "".join(unquote(url).removeprefix(f"{scheme}://").split())
    return plain.removeprefix("www.").partition("#")[0].replace("/?", "?").rstrip("/")


def matches(found: list[Row], page: Row) -> list[tuple[Row, Row]]:
    """Each record that was found with its label, one to one by URL."""
    unused = list(found)
    pairs = []
    for label in page["records"]:
        urls = set(map(bare, label["urls"]))
        if record := next((each for each in unused if bare(each["url"] or "") in urls), None):
            unused.remove(record)
            pairs.append((record, label))
    return pairs


def record_f1(found: list[Row], page: Row) -> float:
    return 2 * len(matches(found, page)) / (len(found) + len(page["records"]))


def holds_name(record: Row, label: Row) -> bool:
    texts = (value for value in record.values() if isinstance(value, str))
    return any(word_f1(text, label["title"]) >= _SAME_NAME for text in texts)


def has_price(record: Row, label: Row) -> bool:
    return Decimal(record.get("price") or -1) == Decimal(label["price"])


def listing_figures(pairs: Pairs, name: str) -> dict[str, float]:
    matched = [pair for found, page in pairs for pair in matches(found, page)]
    figures = {
        f"Record F1: {name}": fmean(record_f1(*pair) for pair in pairs),
        f"A field holds the name: {name}": fmean(holds_name(*pair) for pair in matched),
    }
    if priced := [pair for pair in matched if pair[1].get("price")]:
        figures["A card's price"] = fmean(has_price(*pair) for pair in priced)
    return figures


def next_page_f1(pages: Iterable[Row], kind: str) -> float:
    pairs = []
    for page in pages:
        url = crawlpolicy.extract(page["html"], page["url"], extract=kind).get("next_page")
        pairs.append((url and bare(url), list(map(bare, page["next"]))))
    return field_f1(pairs)


def figures_of(part: str) -> dict[str, float]:
    listings = [page for page in rows("listings.jsonl.xz") if part_of(page) == part]
    pairs = [
        (crawlpolicy.extract(page["html"], page["url"], rows="auto"), page) for page in listings
    ]
    pagers = [page for page in rows("pagers.jsonl.xz") if part_of(page) == part]
    return {
        **listing_figures([pair for pair in pairs if pair[1]["set"] != "courts"], "cards"),
        **listing_figures([pair for pair in pairs if pair[1]["set"] == "courts"], "table rows"),
        "Next-page F1: extract=list": next_page_f1(pagers, "list"),
        "Next-page F1: extract=auto": next_page_f1(pagers, "auto"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.records", description=__doc__)
    parser.add_argument("--studied", action="store_true", help="leave the unseen part unscored")
    parts = PARTS[:1] if parser.parse_args().studied else PARTS
    columns = list(map(figures_of, parts))
    table = Table("", *parts)
    for figure in columns[0]:
        table.add_row(figure, *(f"{column[figure]:.3f}" for column in columns))
    Console(width=120).print(table)


if __name__ == "__main__":
    main()

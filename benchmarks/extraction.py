"""Extraction's accuracy and CPU time on the public sets, beside trafilatura's and extruct's.

Each page is read by models that never saw its site. They are trained on the first run, which
takes some minutes. Needs benchmarks/requirements-extraction.txt.
"""

import argparse
import gc
import gzip
import json
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

import extruct
import trafilatura
from price_parser import Price
from rich.console import Console
from rich.table import Table

from benchmarks.extraction_metrics import FOLDS, article_f1, field_f1, fold_of, word_f1
from benchmarks.training.held_out import held_out_folder
from crawlpolicy.extraction.learned.models import Models
from crawlpolicy.extraction.page import extract
from crawlpolicy.extraction.plan import Document, Plan
from tests.data import rows

Row = dict[str, Any]
#: Reads a page of a set as the given value of `extract`.
Reader = Callable[[Row, str], Row]
#: What a reader found on each page, and that page's labels.
Pairs = list[tuple[Row, Row]]
Figures = dict[str, float]
PRODUCT_FIELDS = ("price", "sku", "availability")


def ours(folder: Path, *, hide_url: bool = False) -> Reader:
    packed = [(folder / f"{fold}.json.gz").read_bytes() for fold in range(FOLDS)]
    models = [Models(json.loads(gzip.decompress(each))) for each in packed]

    def read(row: Row, kind: str) -> Row:
        url = "http://127.0.0.1/1" if hide_url else row["url"]
        body = row["html"].encode()
        document = Document(url=url, body=body, encoding="utf-8", media_type="text/html")
        return extract(document, Plan(kind=kind), models[fold_of(row["url"])])

    return read


def by_trafilatura(row: Row, kind: str) -> Row:
    """Its defaults, but without comments for articles, whose references leave them out."""
    return {"text": trafilatura.extract(row["html"], include_comments=kind != "article")}


def by_extruct(row: Row, kind: str) -> Row:
    """The first declared product, else OpenGraph's price; price-parser reads the amounts."""
    syntaxes = ["json-ld", "microdata", "opengraph"]
    found = extruct.extract(row["html"], syntaxes=syntaxes, uniform=True, errors="ignore")
    declared = found.get("json-ld", []) + found.get("microdata", [])
    things = [thing for each in declared for thing in _objects(each.get("@graph", each))]
    product = next((each for each in things if "Product" in str(each.get("@type"))), {})
    offer = next(iter(_objects(product.get("offers"))), {})
    tags = next(iter(found.get("opengraph", [])), {})
    prices = offer.get("price"), offer.get("lowPrice"), tags.get("product:price:amount")
    amount = Price.fromstring(str(next(filter(None, prices), ""))).amount
    sku = product.get("sku") or product.get("productID")
    return {
        "price": None if amount is None else str(amount),
        "sku": str(sku) if sku else None,
        "availability": str(offer.get("availability", "")).rpartition("/")[2] or None,
    }


def _objects(value: object) -> list[Row]:
    listed = value if isinstance(value, list) else [value]
    return [each for each in listed if isinstance(each, dict)]


def read_all(
    readers: dict[str, Reader], pages: list[Row], kind: str
) -> tuple[dict[str, Pairs], dict[str, float]]:
    """Each reader's answers and CPU milliseconds a page.

    The readers take turns on each page, so that a busy machine slows them alike.
    """
    answers: dict[str, Pairs] = {name: [] for name in readers}
    spent = dict.fromkeys(readers, 0.0)
    for row in pages:
        for name, read in readers.items():
            started = time.process_time()
            answers[name].append((read(row, kind), row))
            spent[name] += (time.process_time() - started) * 1000 / len(pages)
    return answers, spent


def article_figures(pairs: Pairs) -> Figures:
    return {"Article text F1": article_f1((a["text"] or "", b["text"]) for a, b in pairs)}


def page_figures(pairs: Pairs) -> Figures:
    figures = {"Mixed text F1": fmean(word_f1(a["text"] or "", b["text"] or "") for a, b in pairs)}
    if "type" in pairs[0][0]:
        figures["Page type accuracy"] = fmean(a["type"] == b["type"] for a, b in pairs)
    return figures


def product_figures(pairs: Pairs) -> Figures:
    return {
        f"Product {name} F1": field_f1(
            ((fields[name], row[name]) for fields, row in pairs), numeric=name == "price"
        )
        for name in PRODUCT_FIELDS
    }


def measure(folder: Path) -> dict[str, Figures]:
    own = {"crawlpolicy": ours(folder), "URL hidden": ours(folder, hide_url=True)}
    columns: dict[str, Figures] = {name: {} for name in (*own, "trafilatura", "extruct")}
    # Each library finishes its imports on first use, which is no cost of a page.
    for read in own["crawlpolicy"], by_trafilatura:
        read({"url": "https://example.com/", "html": "<html><body><p>Hello."}, "auto")
    for name, kind, peer, score in (
        ("articles", "article", {"trafilatura": by_trafilatura}, article_figures),
        ("pages", "auto", {"trafilatura": by_trafilatura}, page_figures),
        ("products", "product", {"extruct": by_extruct}, product_figures),
    ):
        pages = rows(f"{name}.jsonl.xz")
        gc.freeze()
        # Timed first, while no cache holds the pages' class names.
        timed = {"crawlpolicy": own["crawlpolicy"], "trafilatura": by_trafilatura}
        answers, spent = read_all(timed, pages, "auto")
        if kind == "auto":
            answers |= read_all({"URL hidden": own["URL hidden"]}, pages, kind)[0]
        else:
            answers = read_all(own | peer, pages, kind)[0]
        for reader, pairs in answers.items():
            columns[reader] |= score(pairs)
        for reader in "crawlpolicy", "trafilatura":
            columns[reader][f"CPU ms a page, {name}"] = spent[reader]
        columns["crawlpolicy"][f"CPU ratio, {name}"] = spent["crawlpolicy"] / spent["trafilatura"]
    return columns


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.extraction", description=__doc__)
    parser.parse_args()
    columns = measure(held_out_folder())
    table = Table("", *columns)
    for figure in columns["crawlpolicy"]:
        cells = (f"{each[figure]:.3f}" if figure in each else "" for each in columns.values())
        table.add_row(figure, *cells)
    Console(width=100).print(table)


if __name__ == "__main__":
    main()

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


def text_figures(read: Reader, articles: list[Row], pages: list[Row]) -> dict[str, float]:
    found = [read(row, "auto") for row in pages]
    pairs = list(zip(found, pages, strict=True))
    texts = ((read(row, "article")["text"] or "", row["text"]) for row in articles)
    figures = {
        "Article text F1": article_f1(texts),
        "Mixed pages' text F1": fmean(word_f1(a["text"] or "", b["text"] or "") for a, b in pairs),
    }
    if "type" in found[0]:
        figures["Page type accuracy"] = fmean(a["type"] == b["type"] for a, b in pairs)
    return figures


def product_figures(read: Reader, products: list[Row]) -> dict[str, float]:
    found = [(read(row, "product"), row) for row in products]
    return {
        f"Product {name} F1": field_f1(
            ((fields[name], row.get(name, [])) for fields, row in found), numeric=name == "price"
        )
        for name in PRODUCT_FIELDS
    }


def cpu_milliseconds(readers: dict[str, Reader], pages: list[Row]) -> dict[str, float]:
    """The readers take turns on each page, so that a busy machine slows them alike."""
    spent = dict.fromkeys(readers, 0.0)
    for row in pages:
        for name, read in readers.items():
            started = time.process_time()
            read(row, "auto")
            spent[name] += time.process_time() - started
    return {name: seconds * 1000 / len(pages) for name, seconds in spent.items()}


def main() -> None:
    argparse.ArgumentParser(
        prog="python -m benchmarks.extraction", description=__doc__
    ).parse_args()
    folder = held_out_folder()
    sets = {name: rows(f"{name}.jsonl.xz") for name in ("articles", "pages", "products")}
    articles, pages, products = sets.values()
    gc.freeze()
    readers = {"crawlpolicy": ours(folder), "URL hidden": ours(folder, hide_url=True)}
    columns = {
        name: text_figures(read, articles, pages) | product_figures(read, products)
        for name, read in readers.items()
    }
    columns["trafilatura"] = text_figures(by_trafilatura, articles, pages)
    columns["extruct"] = product_figures(by_extruct, products)
    timed = {"crawlpolicy": readers["crawlpolicy"], "trafilatura": by_trafilatura}
    for name, sample in (sets | {"pages": pages[::4]}).items():
        spent = cpu_milliseconds(timed, sample)
        for reader, milliseconds in spent.items():
            columns[reader][f"CPU ms a page, {name}"] = milliseconds
        ratio = spent["crawlpolicy"] / spent["trafilatura"]
        columns["crawlpolicy"][f"CPU against trafilatura, {name}"] = ratio
    table = Table("", *columns)
    for measure in columns["crawlpolicy"]:
        cells = (f"{each[measure]:.3f}" if measure in each else "" for each in columns.values())
        table.add_row(measure, *cells)
    Console(width=100).print(table)


if __name__ == "__main__":
    main()

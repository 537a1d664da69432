"""Extraction's accuracy and CPU time on the public sets, beside trafilatura's and extruct's.

Each set is split by site into a part that was studied and one that was only scored. Each page is
read by models that were fitted without its site. They are trained on the first run, which takes
some minutes. Needs benchmarks/requirements-extraction.txt.
"""

import argparse
import gc
import gzip
import json
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any

import extruct
import trafilatura
from price_parser import Price
from rich.console import Console
from rich.table import Table

from benchmarks.extraction_metrics import (
    FOLDS,
    article_f1,
    character_f1,
    field_f1,
    fold_of,
    has_whole_recipe,
    is_unseen,
    passage_f1,
    post_f1,
    word_f1,
)
from benchmarks.training.held_out import held_out_folder
from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.content.learned.models import Models
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan
from tests.data import rows

Row = dict[str, Any]
#: Reads a page of a set as the given value of `extract`.
Reader = Callable[[Row, str], Row]
#: What a reader found on each page, and that page's labels.
Pairs = list[tuple[Row, Row]]
Figures = dict[str, float]
PRODUCT_FIELDS = ("price", "sku", "availability")
PARTS = ("studied", "unseen")
LANGUAGES = {"Chinese": "zh", "English": "en", "Greek": "el", "Polish": "pl", "Russian": "ru"}
_TIMED_PAGES = 80
NO_DATA = "Text F1 on today's news is not measured: there is no public set of it."


def ours(folder: Path, *, hide_url: bool) -> Reader:
    packed = [(folder / f"{fold}.json.gz").read_bytes() for fold in range(FOLDS)]
    models = [Models(json.loads(gzip.decompress(each))) for each in packed]

    def read(row: Row, kind: str) -> Row:
        url = row["url"]
        if hide_url:
            url = "http://127.0.0.1/1"
        document = Document(
            url=url,
            body=row["html"].encode(),
            encoding="utf-8",
            media_type="text/html",
            fetched_at=datetime.now(UTC),
        )
        return extract(document, Plan(kind=kind), models[fold_of(row["url"])])

    return read


def trafilatura_text(row: Row, kind: str) -> Row:
    """Its defaults, but without comments for articles, whose references leave them out."""
    return {"text": trafilatura.extract(row["html"], include_comments=kind != "article")}


def trafilatura_story(row: Row, kind: str) -> Row:
    return trafilatura_text(row, "article")


def trafilatura_byline(row: Row, kind: str) -> Row:
    found = trafilatura.extract_metadata(row["html"], default_url=row["url"])
    names = (found.author or "").split(";")
    return {"date_published": found.date, "authors": list(filter(None, names))}


def trafilatura_all(row: Row, kind: str) -> Row:
    """The text with its title, author and date, which is the nearest to an item."""
    return {"all": trafilatura.bare_extraction(row["html"], url=row["url"], with_metadata=True)}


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


def passage_figures(pairs: Pairs) -> Figures:
    return {"Passage F1": passage_f1((a["text"] or "", b["with"], b["without"]) for a, b in pairs)}


def byline_figures(pairs: Pairs) -> Figures:
    def names(fields: Row) -> set[str]:
        return {name.strip().lower() for name in fields["authors"]}

    return {
        "Dates exactly right": fmean(
            (a["date_published"] or "")[:10] == b["date"] for a, b in pairs if b["date"]
        ),
        "Authors exactly right": fmean(names(a) == names(b) for a, b in pairs if b["authors"]),
    }


def language_figures(pairs: Pairs) -> Figures:
    scores = (character_f1(a["text"] or "", b["text"]) for a, b in pairs)
    figures = {"Five languages: text F1": fmean(scores)}
    if "type" in pairs[0][0]:
        figures["Five languages: typed article"] = fmean(a["type"] == "article" for a, _ in pairs)
        figures["Five languages: language"] = fmean(
            (a["language"] or "")[:2] == LANGUAGES[b["language"]] for a, b in pairs
        )
    return figures


def post_figures(pairs: Pairs) -> Figures:
    def texts(fields: Row) -> list[str]:
        return [post["text"] or "" for post in fields["posts"]]

    return {"Forum posts F1": post_f1((texts(a), texts(b)) for a, b in pairs)}


def recipe_figures(pairs: Pairs) -> Figures:
    scores = (has_whole_recipe(a["text"] or "", b["html"], b["ingredients"]) for a, b in pairs)
    return {"Whole recipes": fmean(each for each in scores if each is not None)}


#: Each set, with the value of `extract`, its scoring and the peers that answer the same question.
TASKS: list[tuple[str, str, Callable[[Pairs], Figures], dict[str, Reader]]] = [
    ("articles", "article", article_figures, {"trafilatura": trafilatura_text}),
    ("products", "product", product_figures, {"extruct": by_extruct}),
    ("pages", "auto", page_figures, {"trafilatura": trafilatura_text}),
    ("passages", "auto", passage_figures, {"trafilatura": trafilatura_story}),
    ("passages", "article", byline_figures, {"trafilatura": trafilatura_byline}),
    ("languages", "auto", language_figures, {"trafilatura": trafilatura_story}),
    ("recipes", "auto", recipe_figures, {"trafilatura": trafilatura_text}),
    ("forums", "discussion", post_figures, {}),
]


def accuracy_table(reader: Reader) -> Table:
    table = Table("", *(f"{part}: {who}" for part in PARTS for who in ("ours", "peer")), "peer")
    for name, kind, score, peers in TASKS:
        answers = read_all({"ours": reader} | peers, rows(f"{name}.jsonl.xz"), kind)[0]
        columns = []
        for part in PARTS:
            for who in ("ours", next(iter(peers), None)):
                pairs = [
                    (found, row)
                    for found, row in answers.get(who, ())
                    if is_unseen(row["url"]) == (part == "unseen")
                ]
                columns.append({})
                if pairs:
                    columns[-1] = score(pairs)
        for figure in columns[0]:
            cells = [f"{each[figure]:.3f}" if figure in each else "" for each in columns]
            table.add_row(figure, *cells, " ".join(peers) * (figure in columns[1]))
    return table


def cpu_table(reader: Reader) -> Table:
    readers = {"ours": reader, "trafilatura": trafilatura_text, "with metadata": trafilatura_all}
    # Each library finishes its imports on first use, which is no cost of a page.
    for read in readers.values():
        for kind in ("auto", "article", "product", "discussion", "list"):
            read({"url": "https://example.com/", "html": "<html><body><p>Hello."}, kind)
    table = Table("CPU ms a page", *readers, "ratio", "ratio, with metadata")
    for name in ("articles", "pages", "products", "passages", "languages", "forums"):
        pages = rows(f"{name}.jsonl.xz")
        pages = pages[:: len(pages) // _TIMED_PAGES + 1]
        gc.freeze()
        spent = read_all(readers, pages, "auto")[1]
        cells = (f"{each:.1f}" for each in spent.values())
        ratios = (f"{spent['ours'] / spent[peer]:.2f}" for peer in readers if peer != "ours")
        table.add_row(name, *cells, *ratios)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.extraction", description=__doc__)
    parser.add_argument(
        "--hide-urls", action="store_true", help="give pages a URL that says nothing"
    )
    options = parser.parse_args()
    gc.set_threshold(50_000)  # As in a worker, and for all readers alike.
    reader = ours(held_out_folder(), hide_url=options.hide_urls)
    console = Console(width=120)
    # Timed first, while no cache holds the pages' class names.
    console.print(cpu_table(reader))
    console.print(accuracy_table(reader))
    console.print(NO_DATA)


if __name__ == "__main__":
    main()

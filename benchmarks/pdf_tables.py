"""Table F1 on the ICDAR 2013 files: the pairs of neighbouring cells in Markdown's pipe tables."""

import argparse
import time
from base64 import b64decode
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from statistics import fmean
from typing import Any
from zlib import crc32

import anydoc
from rich.console import Console
from rich.table import Table

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan
from tests.data import rows
from tests.extraction.markdown.oracle import rendered

#: A row, a column, the number of the cell that covers that place, and its text.
Place = tuple[int, int, int, str]
Pairs = Counter[tuple[str, str, int]]


def by_us(body: bytes) -> str:
    url = "http://127.0.0.1/"
    file = Document(url=url, body=body, encoding="utf-8", media_type="application/pdf")
    return extract(file, Plan(kind="page", include=frozenset({"markdown"})))["markdown"] or ""


def by_anydoc(body: bytes) -> str:
    try:
        return anydoc.to_markdown_bytes(body, ocr="reject")
    except anydoc.ConvertError:
        return ""


def is_unseen(name: str) -> bool:
    return crc32(name.encode()) % 5 >= 3


def tables_in(markdown: str) -> list[list[Place]]:
    return [
        [
            (y, x, y * 1000 + x, cell.text)
            for y, row in enumerate(table.select("tr"))
            for x, cell in enumerate(row.select("td, th"))
        ]
        for table in rendered(markdown).select("table")
    ]


def pairs_of(tables: Iterable[list[Place]]) -> Pairs:
    """Each filled cell with the next filled one to its right, and with the next one below."""
    pairs: Pairs = Counter()
    for table in tables:
        texts = {cell: "".join(filter(str.isalnum, text)) for _, _, cell, text in table}
        for axis in 0, 1:
            filled = sorted((p[axis], p[1 - axis], p[2]) for p in table if texts[p[2]])
            cells = {(a[2], b[2]) for a, b in pairwise(filled) if a[0] == b[0] and a[2] != b[2]}
            pairs.update((texts[a], texts[b], axis) for a, b in cells)
    return pairs


def table_f1(markdown: str, row: dict[str, Any]) -> float:
    found = pairs_of(tables_in(markdown))
    readings = map(pairs_of, row["readings"])
    return max(2 * (found & each).total() / (found.total() + each.total()) for each in readings)


def main(readers: dict[str, Callable[[bytes], str]]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pdf_tables", description=__doc__)
    parser.add_argument("--studied", action="store_true", help="score only that part, by file")
    options = parser.parse_args()
    files = rows("tables.jsonl.xz")
    table = Table("", "Part", "Files", "Table F1", "CPU s")
    for name, read in readers.items():
        for part in ("Studied",) if options.studied else ("Studied", "Unseen"):
            chosen = [row for row in files if is_unseen(row["name"]) == (part == "Unseen")]
            started = time.process_time()
            markdowns = [read(b64decode(row["pdf_b64"])) for row in chosen]
            spent = time.process_time() - started
            scores = list(map(table_f1, markdowns, chosen))
            if options.studied:
                print(name, *(f"{a['name']} {b:.2f}" for a, b in zip(chosen, scores, strict=True)))
            table.add_row(name, part, str(len(chosen)), f"{fmean(scores):.3f}", f"{spent:.1f}")
    Console(width=100).print(table)


if __name__ == "__main__":
    main({"crawlpolicy": by_us, "anydoc": by_anydoc})

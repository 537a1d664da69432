"""The share of each PDF's words that we and anydoc read, against Poppler's `pdftotext`."""

import argparse
import re
import subprocess
import time
import unicodedata
from collections import Counter
from pathlib import Path

import anydoc
from rich.console import Console
from rich.table import Table

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan


def by_us(body: bytes) -> str:
    file = Document(
        url="http://127.0.0.1/", body=body, encoding="utf-8", media_type="application/pdf"
    )
    return extract(file, Plan(kind="page"))["text"] or ""


def by_anydoc(body: bytes) -> str:
    try:
        return anydoc.to_markdown_bytes(body, ocr="reject")
    except anydoc.ConvertError:
        return ""


def words(text: str) -> Counter[str]:
    """Each Chinese or Japanese character counts as one, since lines break anywhere among them."""
    text = unicodedata.normalize("NFKC", text).lower()
    return Counter(re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", text))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.documents", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    shares: dict[str, list[float]] = {"crawlpolicy": [], "anydoc": []}
    spent = dict.fromkeys(shares, 0.0)
    for path in parser.parse_args().files:
        expected = words(subprocess.check_output(["pdftotext", path, "-"], text=True))
        if not expected:
            continue
        for name, read in zip(shares, (by_us, by_anydoc), strict=True):
            started = time.process_time()
            text = read(path.read_bytes())
            spent[name] += time.process_time() - started
            shares[name].append((words(text) & expected).total() / expected.total())
    table = Table("", "Files", "Read", "Words, mean of those read", "Words, least", "CPU s")
    for name, each in shares.items():
        read_shares = [share for share in each if share] or [0.0]
        figures = sum(read_shares) / len(read_shares), min(read_shares), spent[name]
        counts = len(each), sum(map(bool, each))
        table.add_row(name, *map(str, counts), *(f"{figure:.3f}" for figure in figures))
    Console(width=100).print(table)


if __name__ == "__main__":
    main()

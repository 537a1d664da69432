"""Every page of the public sets as Markdown, rendered by GitHub's parser, against its content."""

import argparse
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from unittest.mock import patch
from urllib.parse import unquote

from rich.console import Console
from rich.table import Table

from benchmarks.extraction_metrics import TOKEN, is_unseen
from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.content.selection import Content
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.markdown import page as markdown_page
from crawlpolicy.extraction.markdown.writer import Block
from crawlpolicy.extraction.page.outlined import OutlinedPage
from crawlpolicy.extraction.plan import Plan
from tests.data import rows
from tests.extraction.markdown.oracle import Character, characters, is_inert, rendered

SETS = "articles products pages passages forums languages listings pagers recipes".split()  # noqa: SIM905
_PLAN = Plan(kind="auto", include=frozenset({"markdown"}))
_SYNTAX = "*_~`\\|<>#"


def pages() -> Iterator[tuple[str, str]]:
    for name in SETS:
        yield from ((row["url"], row["html"]) for row in rows(f"{name}.jsonl.xz"))
    for site in rows("sites.jsonl.xz"):
        yield from ((f"http://{site['site']}.com/", page["html"]) for page in site["pages"])
    for site in rows("recorded.jsonl.xz"):
        for each in site["responses"]:
            if "html" in (each["content_type"] or ""):
                yield f"http://{site['site']}.com{each['path']}", each["body"]


def read(url: str, html: str) -> tuple[list[Character], str]:
    """The characters of the content that extraction chose, and the Markdown that it made of it."""
    expected: list[Character] = []
    write = markdown_page.content_blocks

    def watched(page: OutlinedPage, content: Content) -> list[Block]:
        wanted = {node for line in content.lines for node in line.nodes}
        for root in content.roots:
            expected.extend(characters(root, wanted, page.absolute))
        return write(page, content)

    document = Document(url=url, body=html.encode(), encoding="utf-8", media_type="text/html")
    with patch.object(markdown_page, "content_blocks", watched):
        return expected, extract(document, _PLAN)["markdown"]


def words(shown: list[Character]) -> Counter[str]:
    return Counter(TOKEN.findall("".join([" " * each.starts_word + each.text for each in shown])))


def letters(shown: list[Character], trait: Callable[[Character], Hashable]) -> Counter:
    return Counter(
        (each.text, trait(each)) for each in shown if each.text.isalnum() and trait(each)
    )


def shares(expected: list[Character], markdown: str) -> dict[str, tuple[int, int]]:
    """For each measure, how many are right, and of how many."""
    found = characters(rendered(markdown))
    signs = Counter(each.text for each in found) - Counter(each.text for each in expected)
    counts = {
        "Pages without raw HTML": (is_inert(markdown), 1),
        "Pages that show no stray mark": (not any(signs[each] for each in _SYNTAX), 1),
    }
    wanted, given = words(expected), words(found)
    counts["Words"] = (wanted & given).total(), wanted.total()
    # Only cells after the first show whether the columns are in line.
    traits: dict[str, Callable[[Character], Hashable]] = {
        "Letters": lambda each: True,
        "Letters in their column": lambda each: each.column,
        "Letters in bold": lambda each: "bold" in each.marks,
        "Letters in italics": lambda each: "italic" in each.marks,
        "Letters struck through": lambda each: "struck" in each.marks,
        "Letters with their link": lambda each: unquote(each.url or ""),
    }
    for name, trait in traits.items():
        wanted, given = letters(expected, trait), letters(found, trait)
        counts[name] = (wanted & given).total(), wanted.total()
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.markdown", description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take only every nth page")
    parser.add_argument("--faults", action="store_true", help="name the studied pages that fail")
    options = parser.parse_args()
    right: Counter[tuple[str, bool]] = Counter()
    total: Counter[tuple[str, bool]] = Counter()
    for url, html in islice(pages(), 0, None, options.every):
        for name, (hits, count) in shares(*read(url, html)).items():
            right[name, is_unseen(url)] += hits
            total[name, is_unseen(url)] += count
            if options.faults and hits < count * 0.98 and not is_unseen(url):
                print(f"{name}: {hits:d} of {count} on {url}")
    table = Table("", "Studied", "of", "Unseen", "of")
    for name in dict.fromkeys(name for name, _ in total):
        parts = [(right[name, part], total[name, part]) for part in (False, True)]
        table.add_row(name, *(each for a, b in parts for each in (f"{a / (b or 1):.2%}", f"{b:,}")))
    Console(width=100).print(table)


if __name__ == "__main__":
    main()

"""The sites to crawl, written as files."""

import random
from pathlib import Path

from tests import data
from tests.harness import prose

_MENU = 40


def shop(root: Path, pages: int = 5000, links: int = 100, size: int = 40_000) -> None:
    """Each page has the same menu, and cards that link all over the shop."""
    chance = random.Random(0)
    (root / "p").mkdir(parents=True)
    menu = "".join(f'<li><a href="/p/{n}.html">Aisle {n}</a></li>' for n in range(_MENU))
    for number in range(pages):
        linked = [(number + 1) % pages, *chance.choices(range(pages), k=links - _MENU - 1)]
        cards = "".join(
            f'<div class="card"><a href="/p/{n}.html"><img src="/i/{n}.jpg" alt="">Item {n}</a>'
            f'<span class="price">€{n % 90 + 9}.50</span></div>'
            for n in linked
        )
        markup = (
            f'<!doctype html><html lang="en"><head><title>Item {number}</title></head><body>'
            f"<nav><ul>{menu}</ul></nav><aside>{cards}</aside><main><h1>Item {number}</h1>"
        )
        while len(markup) < size:
            markup += f"<p>{prose(chance.random())}</p>"
        (root / f"p/{number}.html").write_text(f"{markup}</main></body></html>", "utf-8")


def real_pages(root: Path, count: int = 1000) -> None:
    """Pages from all over the web, and an index of them."""
    sets = ("articles", "products", "pages")
    rows = [row for name in sets for row in data.rows(f"{name}.jsonl.xz")][:count]
    root.mkdir()
    for number, row in enumerate(rows):
        (root / f"real-{number}.html").write_text(row["html"], "utf-8", "replace")
    anchors = "".join(f'<a href="/real-{number}.html">page</a>' for number in range(len(rows)))
    (root / "index.html").write_text(anchors)


def hubs(root: Path, **links: int) -> None:
    """Pages that link to so many leaves, and the markup of a leaf, for nginx to serve for all."""
    root.mkdir()
    leaf = f"<title>Leaf</title><main><p>{prose(0, 30)}</p></main>"
    (root / "leaf.html").write_text(leaf)
    for name, count in links.items():
        anchors = "".join(f'<a href="/n/{n}">{n}</a>' for n in range(count))
        (root / f"{name}.html").write_text(anchors)

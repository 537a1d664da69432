"""Altered copies of labelled pages, which stand in for the kinds of page that have no labels.

Nearly all labelled pages are recent, long and in English. A model that has seen only those leans on
English words, semantic tags, metadata and sheer length, and is lost without them.
"""

import codecs
from collections.abc import Sequence
from html import escape
from random import Random

from turbohtml import Document, Element, Text

from crawlpolicy.extraction.page.outline import Outline

_SEMANTIC = "main, article, section, aside, header, footer, nav, figure, figcaption, time"
_METADATA = 'meta, link, script[type*="json"]'
_MARKS = ("role", "itemscope", "itemtype", "itemprop", "typeof", "property", "data-testid")
_TEASERS = (
    '<h3><a href="/1">{title}</a></h3><p>{text}</p>',
    '<h2><a href="/1">{title}</a></h2><div>{date}</div><p>{text}</p>',
    '<a href="/1"><b>{title}</b></a><br>{text}<br>',
    '<div>{date}</div><div><a href="/1">{title}</a></div><div>{text}</div>',
    '<a href="/1"><img src="/1.jpg"></a><p><a href="/1">{title}</a></p><p>{text}</p>',
    '<h4>{title}</h4><p>{text}… <a href="/1">{name}</a></p>',
    '<span>{date}</span> <a href="/1">{title}</a><br>',
)
_COMMENTS = (
    "<b>{name}</b> <span>{date}</span><p>{text}</p>",
    '<div><a href="/1">{name}</a></div><div>{date}</div><div>{text}</div><a href="#">…</a>',
    "<p>{text}</p><div>{name}, {date}</div>",
)


def scrambled(text: str) -> str:
    """With every word unknown, and its length, case and punctuation kept."""
    return codecs.encode(text, "rot13")


def make_foreign(tree: Document) -> None:
    """As if the page were in a language that the models have never met."""
    for node in tree.descendants:
        if type(node) is Text and getattr(node.parent, "tag", "") not in ("script", "style"):
            node.data = scrambled(node.data)
    for meta in tree.select(
        "meta:is([name*=description], [property*=title], [property*=description])"
    ):
        meta.attrs["content"] = scrambled(meta.attr("content") or "")


def make_old(tree: Document, random: Random) -> None:
    """As if the page were from before semantic tags and metadata, with class names of its own."""
    tree.root.remove(_METADATA)
    for element in tree.select(_SEMANTIC):
        element.tag = "div"
    if random.random() < 0.3:
        for element in tree.select("h1"):
            element.tag = "div"
    if (style := random.random()) < 0.2:
        for element in tree.select("p"):
            element.tag = "div"
    elif style < 0.4:
        for element in tree.select("p:not([class])"):
            element.insert_after(Element("br"))
            element.unwrap()
    for element in tree.select(", ".join(f"[{name}]" for name in _MARKS)):
        for name in _MARKS:
            element.attrs.pop(name, None)
    if random.random() < 0.7:
        for element in tree.select("[class], [id]"):
            for name in ("class", "id"):
                if value := element.attr(name):
                    element.attrs[name] = scrambled(value)


def make_brief(
    tree: Document, labels: Sequence[float], others: Sequence[str], random: Random
) -> str:
    """As if the story were a short one, with teasers or comments made of *others* below it.

    Returns what is left of its text.
    """
    outline = Outline(tree)
    room = random.randrange(200, 1800)
    kept = []
    for line, label in zip(outline.lines, labels, strict=True):
        if label > 0.5 and room > 0:
            kept.append(line)
            room -= len(line.text)
        elif label > 0.5:
            for node in line.nodes:
                node.data = ""
    if random.random() < 0.7:
        box = outline.boxes[kept[-1].box]
        start = outline.boxes[kept[min(1, len(kept) - 1)].box].start
        while box.parent and (box.start > start or box.tag == "p"):
            box = outline.boxes[box.parent]
        while box.parent and random.random() < 0.4:
            box = outline.boxes[box.parent]
        place = random.choice(("afterend", "afterend", "beforeend"))
        box.element.insert_adjacent_html(place, _neighbours(others, random))
    return "\n".join(line.text for line in kept)


def _neighbours(others: Sequence[str], random: Random) -> str:
    def opening(least: int, most: int) -> str:
        return escape(" ".join(random.choice(others).split()[: random.randint(least, most)]))

    template = random.choice((*_TEASERS, *_COMMENTS))
    tag = random.choice(("div", "div", "li", "span"))
    entries = (
        template.format(
            title=opening(5, 12),
            text=opening(15, 70),
            name=opening(1, 2),
            date=f"{random.randint(10, 28)}.0{random.randint(1, 9)}.2012 1{number % 10}:30",
        )
        for number in range(random.randint(3, 12))
    )
    heading = random.choice(("", "<h2>{}</h2>", "<h3>{}</h3>", "<div>{}</div>"))
    listed = "".join(f"<{tag}>{entry}</{tag}>" for entry in entries)
    return f"<div>{heading.format(opening(1, 3))}{listed}</div>"

"""The public sets as outlines whose lines are labelled by alignment with the reference text."""

import gc
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any
from urllib.parse import urljoin

from turbohtml import Document, parse_fragment

from benchmarks.extraction_metrics import TOKEN, fold_of, shingles, site_of, word_f1
from benchmarks.training.augmentation import make_brief, make_foreign, make_old, scrambled
from crawlpolicy.document.text import squeeze, text_of
from crawlpolicy.document.tree import parse_html
from crawlpolicy.extraction.content.learned.layout import Layout
from crawlpolicy.extraction.content.learned.line_features import line_columns
from crawlpolicy.extraction.page.conventions import rewrite_conventions
from crawlpolicy.extraction.page.outlined import OutlinedPage
from tests.data import rows

# The article set is small, and its labels are the stricter about captions and notices.
_ARTICLE_WEIGHT = 3.0
# Lists and products are few, and their text is the least like that of other pages.
_SHOP_WEIGHT = 1.8
_PASSAGE_WEIGHT = 36.0
_COPIED_SHARE = 0.6
_COPY_WEIGHT = 0.7
# Articles have the most copies.
_ARTICLE_COPY_WEIGHT = 0.4


@dataclass(kw_only=True, eq=False)
class Example:
    dataset: str
    site: str
    fold: int
    #: None if its labels do not tell.
    type: str | None
    text: str | None
    source: OutlinedPage
    layout: Layout
    columns: dict[str, bytes]
    #: For each line, the share of it that is in the reference. Empty if the page has no usable one.
    labels: list[float]
    weights: list[float]
    is_copy: bool = False


def load_examples() -> list[Example]:
    sets = ("pages", "articles", "products", "forums", "passages")
    stories = (row["text"] for row in rows("articles.jsonl.xz"))
    paragraphs = [line for story in stories for line in story.split("\n") if len(line) > 150]
    found = (
        example
        for name in sets
        for row in rows(f"{name}.jsonl.xz")
        for example in _with_copy(name, row, paragraphs)
    )
    # These are millions of objects that all live to the end, so collecting would be in vain.
    gc.disable()
    examples = list(found)
    gc.freeze()
    gc.enable()
    return examples


def _with_copy(dataset: str, row: dict[str, Any], paragraphs: list[str]) -> Iterator[Example]:
    """The page, and for some pages a copy that is brief, foreign or old."""
    if dataset == "forums":
        texts = (text_of(parse_fragment(post["text"] or "")) for post in row["posts"])
        row = row | {"text": "\n".join(texts), "type": "discussion"}
    original = _example(dataset, row, OutlinedPage(_tree(row), row["url"]))
    if original is None:
        return
    yield original
    random = Random(row["url"])
    if dataset == "passages" or (dataset == "pages" and random.random() > _COPIED_SHARE):
        return
    tree, url, text = _tree(row), row["url"], row.get("text") or ""
    is_brief = original.type == "article" and original.labels and random.random() < 0.6
    if is_brief:
        text = make_brief(tree, original.labels, paragraphs, random)
    if not is_brief or random.random() < 0.75:
        make_foreign(tree)
        text = scrambled(text)
    if random.random() < 0.7:
        make_old(tree, random)
        url = urljoin(url, random.choice(("/?p=1", "/index.php?id=1", "/1.html")))
    if copy := _example(dataset, row | {"text": text}, OutlinedPage(tree, url)):
        copy.is_copy = True
        scale = _ARTICLE_COPY_WEIGHT if copy.type == "article" else _COPY_WEIGHT
        copy.weights = [weight * scale for weight in copy.weights]
        yield copy


def _tree(row: dict[str, Any]) -> Document:
    tree = parse_html(row["html"])
    rewrite_conventions(tree)
    return tree


def _example(dataset: str, row: dict[str, Any], source: OutlinedPage) -> Example | None:
    texts = [line.text for line in source.outline.lines]
    if not texts:
        return None
    reference = row.get("text") or ""
    labels = _align(texts, reference)
    aligned = " ".join(text for text, label in zip(texts, labels, strict=True) if label > 0.5)
    usable = bool(reference) and word_f1(aligned, reference) > 0.6
    # A line counts for what it would change in its page's F1.
    scale = 300 / (len(reference) + 1500)
    kind = row.get("type") or dataset.removesuffix("s")
    if dataset == "articles":
        scale *= _ARTICLE_WEIGHT
    elif kind in ("list", "product"):
        scale *= _SHOP_WEIGHT
    weights = [(min(len(text), 800) + 10) * scale for text in texts]
    if dataset == "passages":
        labels, weights = _passage_labels(source, row)
        usable = any(weights)
        # The set has no types, but a page with both a date and an author is nearly always this.
        kind = None
        if row["date"] and row["authors"]:
            kind = "article"
    layout = Layout(source.outline)
    return Example(
        dataset=dataset,
        site=site_of(row["url"]),
        fold=fold_of(row["url"]),
        type=kind,
        text=row.get("text"),
        source=source,
        layout=layout,
        columns=line_columns(source, layout),
        labels=labels if usable else [],
        weights=weights,
    )


def _passage_labels(source: OutlinedPage, row: dict[str, Any]) -> tuple[list[float], list[float]]:
    """Only the lines with a labelled passage count, and those of their kind between them."""
    lines, boxes = source.outline.lines, source.outline.boxes
    labels, weights = [0.0] * len(lines), [0.0] * len(lines)

    def holders(passage: str) -> list[int]:
        return [index for index, line in enumerate(lines) if squeeze(passage) in line.text]

    wanted = sorted(found[0] for found in map(holders, row["with"]) if len(found) == 1)
    kinds = {(boxes[lines[index].box].tag, boxes[lines[index].box].parent) for index in wanted}
    for index in range(min(wanted, default=0), max(wanted, default=0)):
        box = boxes[lines[index].box]
        if (box.tag, box.parent) in kinds and lines[index].link_length * 2 < len(lines[index].text):
            labels[index], weights[index] = 1.0, _PASSAGE_WEIGHT / (wanted[-1] - wanted[0])
    for index in wanted:
        labels[index], weights[index] = 1.0, _PASSAGE_WEIGHT
    for found in map(holders, row["without"]):
        for index in found:
            labels[index], weights[index] = 0.0, _PASSAGE_WEIGHT / len(found)
    return labels, weights


def _align(texts: list[str], reference: str) -> list[float]:
    known = set(shingles(TOKEN.findall(reference.lower())))
    whole_lines = {tuple(TOKEN.findall(line)) for line in reference.lower().splitlines()}
    lines = [TOKEN.findall(text.lower()) for text in texts]
    stream = [token for line in lines for token in line]
    covered = [False] * len(stream)
    for start, shingle in enumerate(shingles(stream)):
        if shingle in known:
            covered[start : start + len(shingle)] = [True] * len(shingle)
    labels: list[float] = []
    position = 0
    for line in lines:
        share = sum(covered[position : position + len(line)]) / (len(line) or 1)
        labels.append(share if line or not labels else labels[-1])
        position += len(line)
    # A short line has no shingle of its own, and the same words in a menu are not content.
    sure = [label > 0.5 for label in labels]
    for index, line in enumerate(lines):
        if line and tuple(line) in whole_lines and any(sure[max(0, index - 3) : index + 4]):
            labels[index] = 1.0
    # Of the copies of a line, only as many count as the reference has: those amid other content.
    joined = f" {' '.join(TOKEN.findall(reference.lower()))} "
    copies: dict[str, list[int]] = {}
    for index, line in enumerate(lines):
        if line and labels[index] > 0.5:
            copies.setdefault(f" {' '.join(line)} ", []).append(index)
    for words, indexes in copies.items():
        if len(indexes) > 1:
            indexes.sort(key=lambda index: -_support(lines, sure, index))
            for index in indexes[max(1, joined.count(words)) :]:
                labels[index] = 0.0
    return labels


def _support(lines: list[list[str]], sure: list[bool], index: int) -> int:
    nearby = range(max(0, index - 2), min(len(lines), index + 3))
    return sum(len(lines[each]) for each in nearby if sure[each])

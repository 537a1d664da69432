"""The public sets as outlines whose lines are labelled by alignment with the reference text."""

import gc
from dataclasses import dataclass
from typing import Any

from turbohtml import parse

from benchmarks.extraction_metrics import TOKEN, fold_of, shingles, site_of, word_f1
from crawlpolicy.extraction.conventions import rewrite_conventions
from crawlpolicy.extraction.learned.layout import Layout
from crawlpolicy.extraction.learned.line_features import line_columns
from crawlpolicy.extraction.source import Source
from tests.data import rows

# The article set is small, and its labels are the stricter about captions and notices.
_ARTICLE_WEIGHT = 3.0


@dataclass(kw_only=True, eq=False)
class Example:
    dataset: str
    site: str
    fold: int
    type: str
    text: str | None
    source: Source
    layout: Layout
    columns: dict[str, bytes]
    #: For each line, the share of it that is in the reference. Empty if the page has no usable one.
    labels: list[float]
    weights: list[float]


def load_examples() -> list[Example]:
    sets = ("pages", "articles", "products")
    found = (_example(name, row) for name in sets for row in rows(f"{name}.jsonl.xz"))
    # These are millions of objects that all live to the end, so collecting would be in vain.
    gc.disable()
    examples = [example for example in found if example is not None]
    gc.freeze()
    gc.enable()
    return examples


def _example(dataset: str, row: dict[str, Any]) -> Example | None:
    tree = parse(row["html"], positions=False)
    rewrite_conventions(tree)
    source = Source(tree, row["url"])
    texts = [line.text for line in source.outline.lines]
    if not texts:
        return None
    reference = row.get("text") or ""
    labels = _align(texts, reference)
    aligned = " ".join(text for text, label in zip(texts, labels, strict=True) if label > 0.5)
    usable = bool(reference) and word_f1(aligned, reference) > 0.6
    # A line counts for what it would change in its page's F1.
    scale = (_ARTICLE_WEIGHT if dataset == "articles" else 1.0) * 300 / (len(reference) + 1500)
    layout = Layout(source.outline)
    return Example(
        dataset=dataset,
        site=site_of(row["url"]),
        fold=fold_of(row["url"]),
        type=row.get("type") or dataset.removesuffix("s"),
        text=row.get("text"),
        source=source,
        layout=layout,
        columns=line_columns(source, layout),
        labels=labels if usable else [],
        weights=[(min(len(text), 800) + 10) * scale for text in texts],
    )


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

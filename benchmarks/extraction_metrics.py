"""The measures of the public extraction benchmarks, and the split of their pages by site."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal, InvalidOperation
from statistics import fmean
from zlib import crc32

from tldextract import TLDExtract
from turbohtml import parse

from crawlpolicy.document.text import squeeze

TOKEN = re.compile(r"\w+")
FOLDS = 5
_STUDIED_FOLDS = 3
_CHINESE = re.compile("[\u3400-\u9fff]")
_SAME_POST = 0.8
_DOMAINS = TLDExtract(suffix_list_urls=(), cache_dir=None)


def site_of(url: str) -> str:
    """The name of the registrable domain, so that shop.example.de and example.com are one site."""
    return _DOMAINS(url).domain


def fold_of(url: str) -> int:
    return crc32(site_of(url).encode()) % FOLDS


def is_unseen(url: str) -> bool:
    """Whether the page is in the part of its set that is only scored, and never studied."""
    return fold_of(url) >= _STUDIED_FOLDS


def shingles(tokens: Sequence[str], size: int = 4) -> list[tuple[str, ...]]:
    starts = range(max(1, len(tokens) - size + 1)) if tokens else ()
    return [tuple(tokens[start : start + size]) for start in starts]


def article_f1(pairs: Iterable[tuple[str, str]]) -> float:
    """The F1 of the mean precision and the mean recall of four-word shingles."""
    scores = [
        _overlap(shingles(TOKEN.findall(found)), shingles(TOKEN.findall(expected)))
        for found, expected in pairs
    ]
    return _f1(fmean(each[0] for each in scores), fmean(each[1] for each in scores))


def word_f1(found: str, expected: str) -> float:
    return _f1(*_overlap(TOKEN.findall(found.lower()), TOKEN.findall(expected.lower())))


def character_f1(found: str, expected: str) -> float:
    """As `word_f1`, with each Chinese character a word."""
    return word_f1(_CHINESE.sub(r" \g<0> ", found), _CHINESE.sub(r" \g<0> ", expected))


def passage_f1(pages: Iterable[tuple[str, list[str], list[str]]]) -> float:
    """Each page is its text, the passages that it must hold, and those that it must not."""
    hits = errors = 0
    for text, wanted, unwanted in pages:
        squeezed = squeeze(text)
        found = sum(squeeze(passage) in squeezed for passage in wanted)
        hits += found
        errors += len(wanted) - found + sum(squeeze(passage) in squeezed for passage in unwanted)
    return 2 * hits / (2 * hits + errors)


def post_f1(pages: Iterable[tuple[list[str], list[str]]]) -> float:
    """Each page is the texts of the posts found, and of the labelled ones."""
    hits = count = 0
    for found, expected in pages:
        count += len(found) + len(expected)
        unused = list(found)
        for post in expected:
            score, best = max(((word_f1(text, post), text) for text in unused), default=(0, ""))
            if score >= _SAME_POST:
                unused.remove(best)
                hits += 1
    return 2 * hits / count


def has_whole_recipe(text: str, markup: str, ingredients: list[str]) -> bool | None:
    """Whether *text* has all the ingredients that the page shows. None if those are under half."""
    page = _letters(parse(markup).remove("head, script, style, template").text)
    shown = [each for each in map(_letters, ingredients) if each and each in page]
    if not shown or len(shown) * 2 < len(ingredients):
        return None
    found = _letters(text)
    return all(each in found for each in shown)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def field_f1(pairs: Iterable[tuple[str | None, list[str]]], *, numeric: bool = False) -> float:
    """Each pair is the value found and the accepted ones."""
    hits = errors = 0
    read = _number if numeric else str
    for found, accepted in pairs:
        if found is None:
            errors += bool(accepted)
        elif read(found) in map(read, accepted):
            hits += 1
        else:
            errors += 1 + bool(accepted)
    return 2 * hits / (2 * hits + errors) if hits else 0.0


def _number(text: str) -> Decimal | str:
    try:
        return Decimal(text)
    except InvalidOperation:
        return text


def _overlap(found: Sequence[Hashable], expected: Sequence[Hashable]) -> tuple[float, float]:
    if not found or not expected:
        return (1.0, 1.0) if len(found) == len(expected) else (0.0, 0.0)
    shared = (Counter(found) & Counter(expected)).total()
    return shared / len(found), shared / len(expected)


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0

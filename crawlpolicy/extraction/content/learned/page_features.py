"""The features of a whole page, from which a linear model tells its type."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress
from math import exp, log2
from operator import mul
from urllib.parse import SplitResult

from crawlpolicy.extraction.content.learned.layout import Layout, has_date
from crawlpolicy.extraction.page.class_names import COMMENTS, name_tokens
from crawlpolicy.extraction.page.outline import Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage

_WORD = re.compile(r"[^\W\d_]{2,}")
_TELLING = ("author", "datepublished", "headline", "offers")
_ZONES = ("CODE", "LIST", "TABLE", "ARTICLE", "LINK", "FORM", "QUOTE")
# Each family of words weighs the same however many words a page has.
_FAMILY_WEIGHT = 3.0
_EMPHASIS = {"path": 1.7, "label": 1.3}
_EMPHASIS |= dict.fromkeys(("kinds", "linked lines", "code", "times", "comments"), 2)
# Every page has every measure, so that they would otherwise drown out the words.
_MEASURE_WEIGHT = 0.35
# Hardly any labelled page of these types opens with a headline, a date and paragraphs. The model
# learns little of that, because on recent pages it has other signs to go by.
_NO_STORY = {"list": 2.5, "product": 2.5, "page": 0.7}


def page_features(page: OutlinedPage, layout: Layout, chances: Sequence[float]) -> dict[str, float]:
    lines, boxes = page.outline.lines, page.outline.boxes
    kept = [index for index, chance in enumerate(chances) if chance > 0.4]
    sure = [index for index in kept if chances[index] > 0.6 and layout.prose[index] > 40]
    prose = " ".join([lines[index].text[:100] for index in sure[:: len(sure) // 10 + 1]])
    headline = page.headline or 0
    top = lines[max(0, headline - 3) : headline + 25]
    labels = " ".join(
        [line.text for line in lines[headline : headline + 300] if len(line.text) < 30]
    )
    families = {
        "path": _WORD.findall(page.address.path.lower()),
        "title": _WORD.findall(page.window_title.lower()),
        "label": _WORD.findall(labels.lower()),
        "top": _WORD.findall(" ".join([line.text[:60] for line in top]).lower()),
        "prose": _WORD.findall(prose.lower()),
        "name": [
            token
            for line in top[:13]
            for token in name_tokens(boxes[line.box].names) + name_tokens(line.names)
        ],
        "schema": _schema_words(page),
        "meta": list(page.metas),
    }
    features: dict[str, float] = {}
    for family, tokens in families.items():
        distinct = dict.fromkeys(tokens)
        weight = _FAMILY_WEIGHT * _EMPHASIS.get(family, 1) / (len(distinct) + 3) ** 0.5
        features |= dict.fromkeys(map(f"{family} ".__add__, distinct), weight)
    features |= dict.fromkeys(_declared(page), 1.0)
    features |= {f"path {each}": _EMPHASIS["path"] for each in _shape(page.address)}
    measures = _measures(page, layout, kept) | _story_measures(page, layout, chances, sure)
    for name, value in measures.items():
        weight = _MEASURE_WEIGHT * _EMPHASIS.get(name, 1)
        features[name] = value * weight
        features[f"{name} ~{int(value * 2)}"] = 0.5 * weight
    return features


def type_chances(
    features: Mapping[str, float], names: Sequence[str], weights: Mapping[str, Sequence[float]]
) -> dict[str, float]:
    rows = list(map(weights.get, features))
    values = list(compress(features.values(), rows))
    by_type = zip(*filter(None, rows), strict=True)
    logits = [sum(map(mul, column, values)) for column in by_type]
    if features.get("dated story"):
        logits = [logit - _NO_STORY.get(name, 0) for name, logit in zip(names, logits, strict=True)]
    odds = [exp(logit - max(logits)) for logit in logits]
    return {name: each / sum(odds) for name, each in zip(names, odds, strict=True)}


def _shape(url: SplitResult) -> list[str]:
    *folders, last = url.path.lower().strip("/").split("/")
    shape = [f"folder {each}" for each in folders if len(each) > 1]
    shape.append(f"subdomain {_subdomain(url.hostname or '')}")
    # A bare number is how any kind of page may be named.
    if "-" in last or not any(map(str.isdigit, last)):
        shape += [f"depth {min(len(folders) + bool(last), 4)}", f"slug {min(last.count('-'), 6)}"]
        shape += [f"number {min(len(each), 6)}" for each in re.findall(r"\d+", url.path)]
    return shape


def _subdomain(host: str) -> str:
    """The same with and without `www.`, so that both copies of a page give the same item."""
    labels = host.removeprefix("www.").split(".")
    is_bare = len(labels) == 2 or (len(labels) == 3 and len(labels[1] + labels[2]) <= 5)
    return "www" if is_bare else labels[0]


def _schema_words(page: OutlinedPage) -> list[str]:
    types = [name for thing in page.schema.things for name in sorted(thing.types)]
    subjects = page.schema.subjects[:8]
    return types + [name for name in _TELLING if any(name in each.properties for each in subjects)]


def _declared(page: OutlinedPage) -> list[str]:
    # Every page has the feature "page", which is the model's intercept.
    declared = ["page", f"og {(page.meta('og:type') or '').lower()}"]
    declared += [f"generator {each}" for each in name_tokens(page.meta("generator") or "")[:1]]
    subjects = Counter(name for thing in page.schema.subjects for name in sorted(thing.types))
    declared += [f"subject {name} {count > 2}" for name, count in subjects.items()]
    if any(name.endswith(("article", "blogposting")) for name in subjects):
        declared.append("subject is an article")
    return declared


def _prose_measures(page: OutlinedPage, layout: Layout) -> dict[str, float]:
    """What follows the headline, and the longest stretch of prose. No model has a say in these."""
    headline = page.headline or 0
    after = slice(headline + 1, headline + 16)
    following = sum(layout.lengths[after]) + 1
    run = longest = start = best_start = 0
    for index, (prose, link) in enumerate(zip(layout.prose, layout.links, strict=True)):
        if link > prose or not run:
            run, start = 0, index
        run += prose
        if run > longest:
            longest, best_start = run, start
    return {
        "prose after headline": log2(1 + sum(layout.prose[after]) / 100) / 3,
        "links after headline": 2 * sum(layout.links[after]) / following,
        "longest prose": log2(1 + longest / 100) / 3,
        "longest prose's share": 2 * longest / (sum(layout.prose) + 1),
        "longest prose's distance": log2(1 + abs(best_start - headline)) / 3,
    }


def _story_measures(
    page: OutlinedPage, layout: Layout, chances: Sequence[float], sure: list[int]
) -> dict[str, float]:
    """How far the page opens as a story does: a headline, a date, and then sure paragraphs."""
    lines = page.outline.lines
    headline = page.headline or 0
    first = next((index for index in sure if index > headline), len(lines))
    opening = 0
    for index in range(first, len(lines)):
        if layout.links[index] * 2 > layout.lengths[index] and chances[index] < 0.6:
            break
        opening += layout.prose[index] * (chances[index] > 0.6)
    is_dated = any(
        len(line.text) < 100 and has_date(line.text)
        for line in lines[max(0, headline - 2) : min(first, headline + 8)]
    )
    is_titled = layout.lengths[headline] > 25 and lines[headline].text[:25] in page.window_title
    is_story = is_titled and first - headline < 12 and opening > 100
    # Stamps that alternate with prose are those of posts, and linked lines those of teasers.
    stamped = sum([any(layout.stamps[max(0, i - 3) : i]) for i in sure[:40]])
    led = sum([layout.links[i - 1] * 2 > layout.lengths[i - 1] > 20 for i in sure[:40]])
    return {
        "opening": log2(1 + opening / 100) / 3,
        "opening's share": 2 * opening / (sum([layout.prose[index] for index in sure]) + 1),
        "lines to opening": log2(1 + min(first - headline, 100)) / 3,
        "titled": 1.0 * is_titled,
        "story": 1.5 * is_story,
        "dated story": 2.0 * (is_story and is_dated),
        "sure lines": log2(1 + len(sure)) / 3,
        "stamped prose": 2 * stamped / (len(sure[:40]) + 1),
        "led prose": 2 * led / (len(sure[:40]) + 1),
    }


def _measures(page: OutlinedPage, layout: Layout, kept: list[int]) -> dict[str, float]:
    """Each is about 0 to 2."""
    lines, boxes = page.outline.lines, page.outline.boxes
    size = sum([layout.lengths[index] for index in kept]) + 1
    headline = page.headline or 0
    short = Counter([line.text for line in lines if 3 < len(line.text) < 70])
    prices = list(compress(range(len(lines)), layout.prices))
    dates = list(compress(range(len(lines)), layout.stamps))
    tags = Counter([layout.boxes[index].tag for index in kept])
    regions: dict[int, int] = defaultdict(int)
    zones: dict[int, int] = defaultdict(int)
    near = layout.rings["near"]
    for index in kept:
        regions[near[index]] += layout.lengths[index]
        zones[lines[index].zones] += layout.lengths[index]
    headings = [line for line in lines if boxes[line.box].tag in ("h2", "h3", "h4")]
    amounts = {
        "size": size / 300,
        "line length": size / (len(kept) + 1) / 10,
        "long lines": sum([layout.lengths[index] > 300 for index in kept]),
        "regions": len(regions),
        "kinds": len({layout.groups["kind"][index] for index in kept}),
        "linked lines": sum([20 < layout.links[i] > layout.lengths[i] / 2 for i in kept]),
        "code": min(len(page.tree.select("code")), 200),
        "times": min(len(page.elements("time")), 8) * 4,
        "comments": 63 * any(box.roles & COMMENTS for box in boxes),
        "prices": len(prices),
        "top prices": sum([0 <= index - headline < 10 for index in prices]) * 4,
        "dates": len(dates),
        "top dates": sum([-4 < index - headline < 8 for index in dates]) * 4,
        "linked headings": sum([line.link_length > 0 for line in headings]),
        "title words": layout.lengths[headline] / 3,
        "repeats": max(short.values(), default=0),
    }
    amounts |= {f"{tag} lines": tags[tag] for tag in ("p", "h2", "h3", "li", "div", "pre")}
    measures = {name: log2(1 + amount) / 3 for name, amount in amounts.items()}
    measures["kept"] = 2 * size / (sum(layout.lengths) + 1)
    measures["linked"] = 2 * sum(layout.links) / (sum(layout.lengths) + 1)
    measures["one region"] = 2 * max(regions.values(), default=0) / size
    measures |= _prose_measures(page, layout)
    for name in _ZONES:
        zone = getattr(Zone, name)
        inside = sum([length for bits, length in zones.items() if bits & zone])
        measures[f"in {name}"] = 2 * inside / size
    return measures

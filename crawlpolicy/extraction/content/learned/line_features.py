"""First-pass features: what a line is, what it is inside, and where it stands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import floordiv, or_
from struct import pack

from crawlpolicy.extraction.content.boilerplate import HEADINGS
from crawlpolicy.extraction.content.learned.layout import (
    Layout,
    counts,
    packed,
    ratios,
    scores,
    shares,
    shares_of,
    shifted,
    spread,
)
from crawlpolicy.extraction.content.learned.lexicon import Lexicon
from crawlpolicy.extraction.page.class_names import ROLE_NAMES
from crawlpolicy.extraction.page.outline import Outline, Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage

_TAGS = "div p pre blockquote tr td dd li h6 h5 h4 h3 h2 h1".split()  # noqa: SIM905
_TAG_CODES = {tag: code for code, tag in enumerate(_TAGS, 2)} | {"figcaption": 0}
_ENDINGS = dict.fromkeys(".。।", 5) | dict.fromkeys("!?？！", 4) | dict.fromkeys('"”’)»“」』）', 3)
_ENDINGS |= {":": 2, "：": 2, "…": 0}
_ZONE_COLUMNS = [f"in {name.lower()}" for name in vars(Zone) if name.isupper()]
_ROLE_COLUMNS = [f"role {name}" for name in ROLE_NAMES]
_BITS = [bytes(value >> bit & 1 for value in range(256)) for bit in range(8)]


def line_columns(page: OutlinedPage, layout: Layout) -> dict[str, bytes]:
    """The features that need no lexicon."""
    lines, roles = page.outline.lines, page.roles
    columns = _own(page.outline, layout) | _surroundings(layout) | _position(page, layout)
    columns |= _flags([line.zones for line in lines], _ZONE_COLUMNS)
    columns |= _flags([roles[line.box] for line in lines], _ROLE_COLUMNS)
    for name in ("main", "article"):
        columns[f"page has {name}"] = bytes([1 in columns[f"in {name}"]]) * len(lines)
    declared = [name for thing in page.schema.subjects for name in thing.types]
    is_news = any(name.endswith("newsarticle") for name in declared)
    columns["is news"] = bytes([is_news + bool(page.meta("news_keywords"))]) * len(lines)
    for name in ("length", "linked", "tag", "ending", "stamp"):
        columns[f"previous {name}"] = shifted(columns[name], -1)
        columns[f"next {name}"] = shifted(columns[name], 1)
    return columns


def lexicon_columns(outline: Outline, layout: Layout, lexicon: Lexicon) -> dict[str, bytes]:
    columns = _name_columns(outline, lexicon)
    wording = [lexicon.words(line.text) for line in outline.lines]
    words = columns["words"] = scores(wording)
    columns["previous words"], columns["next words"] = shifted(words, -1), shifted(words, 1)
    means = zip(layout.region_sums(wording), layout.spans, strict=True)
    by_region = scores([value / (end - start) for value, (start, end) in means])
    columns["near words"] = spread(by_region, layout.rings["near"])
    columns["region's first words"] = spread(
        bytes([words[start] for start, _ in layout.spans]), layout.rings["near"]
    )
    heading, under = 128, bytearray()
    for box, value in zip(layout.boxes, words, strict=True):
        if box.tag in HEADINGS:
            heading = value
        under.append(heading)
    columns["heading's words"] = bytes(under)
    return columns


def _name_columns(outline: Outline, lexicon: Lexicon) -> dict[str, bytes]:
    rows = [(0.0, 0.0, 0.0, 0.0)]
    for box in outline.boxes[1:]:
        total, worst, latest, _ = rows[box.parent]
        above, own = lexicon.names(box.names) if box.names else (0.0, 0.0)
        rows.append((total + above, above if above < worst else worst, latest * 0.5 + above, own))
    # The lines of a list or of a story share a row, which is then encoded once.
    distinct: dict[tuple[float, ...], int] = {}
    numbers = packed([distinct.setdefault(rows[line.box], len(distinct)) for line in outline.lines])
    columns = zip(("all", "worst", "latest", "own"), zip(*distinct, strict=True), strict=True)
    return {f"{name} names": spread(scores(values), numbers) for name, values in columns}


def _own(outline: Outline, layout: Layout) -> dict[str, bytes]:
    lines = outline.lines
    texts = [line.text for line in lines]
    repeats = Counter(texts)
    first: dict[str, int] = {}
    return {
        "length": counts(layout.lengths),
        "linked": ratios(layout.links, layout.lengths),
        "pieces": counts([len(line.nodes) for line in lines]),
        "tag": bytes([_TAG_CODES.get(box.tag, 1) for box in layout.boxes]),
        "named": counts([len(box.names) for box in layout.boxes]),
        "ending": bytes([0 if t[-3:] == "..." else _ENDINGS.get(t[-1], 1) for t in texts]),
        "stamp": bytes(layout.stamps),
        "price": bytes(layout.prices),
        "repeats": counts(map(repeats.__getitem__, texts)),
        "is repeat": bytes([first.setdefault(text, i) < i for i, text in enumerate(texts)]),
    }


def _flags(values: list[int], names: Sequence[str]) -> dict[str, bytes]:
    """A column for each of the lowest bits of the *values*."""
    table = pack(f"<{len(values)}I", *values)
    return {name: table[bit // 8 :: 4].translate(_BITS[bit % 8]) for bit, name in enumerate(names)}


def _surroundings(layout: Layout) -> dict[str, bytes]:
    ones = [1] * len(layout.lengths)
    sizes = {group: layout.group_sums(group, ones) for group in layout.groups}
    prose = sum(layout.prose) + 1
    columns = {}

    def describe(sums: list[list[int]], members: Mapping[str, Sequence[int]]) -> None:
        lengths, links, own, lines = sums
        features = {
            "linked": ratios(links, lengths),
            "prose": shares_of(prose, own),
            "line length": counts(map(floordiv, lengths, lines)),
            "lines": counts(lines),
        }
        for place, indexes in members.items():
            for name, column in features.items():
                columns[f"{place} {name}"] = spread(column, indexes)

    by_region = [layout.region_sums(each) for each in (layout.links, layout.prose)]
    spanned = [end - start for start, end in layout.spans]
    describe([layout.region_lengths, *by_region, spanned], layout.rings)
    for group, members in layout.groups.items():
        by_group = [layout.group_sums(group, each) for each in (layout.links, layout.prose)]
        describe([layout.group_lengths[group], *by_group, sizes[group]], {group: members})
    # Lines of one kind that each follow a long link are teasers, and after a date they are posts.
    is_title = [
        20 < length < 2 * link for length, link in zip(layout.lengths, layout.links, strict=True)
    ]
    for name, marks in (("led", is_title), ("stamped", layout.stamps), ("priced", layout.prices)):
        if not any(marks):
            columns[f"kind {name}"] = bytes(len(marks))
            continue
        above = list(map(or_, [False, *marks[:-1]], [False, False, *marks]))
        marked = zip(layout.group_sums("kind", above), sizes["kind"], strict=True)
        columns[f"kind {name}"] = spread(
            shares([count / (size + 1) for count, size in marked]), layout.groups["kind"]
        )
    return columns


def _position(page: OutlinedPage, layout: Layout) -> dict[str, bytes]:
    count = len(layout.lengths)
    before = list(accumulate(layout.prose, initial=0))
    total = before[-1] + 1
    headline = page.headline or 0
    sums = layout.region_sums(layout.prose)
    direct = [0.0] * len(layout.spans)
    for region, prose in zip(layout.rings["near"], layout.prose, strict=True):
        if prose:
            direct[region] += prose
            direct[layout.outer[region]] += prose / 2
    distance = counts(range(count + 1))
    titled = bytearray(count)
    if page.headline is not None:
        titled[headline] = 1
    return {
        "is headline": bytes(titled),
        "position": shares_of(count, range(count)),
        "prose before": shares_of(total, before[:-1]),
        "before headline": distance[headline:0:-1].ljust(count, b"\0"),
        "after headline": bytes(headline) + distance[: count - headline],
        "has headline": bytes([page.headline is not None]) * count,
        "densest side": layout.sides(direct.index(max(direct))),
        "prose side": layout.sides(layout.holder(sums, 0.6)),
        "page prose": counts([total // 20]) * count,
        "page lines": counts([count]) * count,
    }

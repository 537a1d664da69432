"""First-pass features: what a line is, what it is inside, and where it stands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import or_

from crawlpolicy.extraction.content.learned.layout import (
    Layout,
    counts,
    scores,
    shares,
    shifted,
    spread,
)
from crawlpolicy.extraction.content.learned.lexicon import Lexicon
from crawlpolicy.extraction.page.class_names import LEARNED_ROLES
from crawlpolicy.extraction.page.outline import Outline, Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage

_TAGS = (
    "div",
    "p",
    "pre",
    "blockquote",
    "tr",
    "td",
    "dd",
    "li",
    "h6",
    "h5",
    "h4",
    "h3",
    "h2",
    "h1",
)
_TAG_CODES = {tag: code for code, tag in enumerate(_TAGS, 2)} | {"figcaption": 0}
_HEADING = _TAG_CODES["h6"]
_ENDINGS = dict.fromkeys(".。।", 5) | dict.fromkeys("!?？！", 4) | dict.fromkeys('"”’)»“」』）', 3)
_ENDINGS |= {":": 2, "：": 2, "…": 0}
_BITS = [bytes(value >> bit & 1 for value in range(256)) for bit in range(8)]


def line_columns(page: OutlinedPage, layout: Layout) -> dict[str, bytes]:
    """The features that need no lexicon."""
    columns = _own(page, layout) | _zones(page.outline) | _surroundings(layout)
    columns |= _position(page, layout)
    roles = spread(bytes([each & 255 for each in page.roles]), layout.boxes)
    for name, bit in zip(LEARNED_ROLES, _BITS, strict=True):
        columns[f"role {name}"] = roles.translate(bit)
    declared = [name for thing in page.schema.subjects for name in thing.types]
    is_news = any(name.endswith("newsarticle") for name in declared)
    columns["is news"] = bytes([is_news + bool(page.meta("news_keywords"))]) * len(roles)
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
    for box_index, value in zip(layout.boxes, words, strict=True):
        if _TAG_CODES.get(outline.boxes[box_index].tag, 1) >= _HEADING:
            heading = value
        under.append(heading)
    columns["heading's words"] = bytes(under)
    return columns


def _name_columns(outline: Outline, lexicon: Lexicon) -> dict[str, bytes]:
    rows = [(0.0, 0.0, 0.0, 0.0)]
    for box in outline.boxes[1:]:
        total, worst, latest, _ = rows[box.parent]
        above, own = lexicon.names(box.names)
        rows.append((total + above, above if above < worst else worst, latest * 0.5 + above, own))
    # The lines of a list or of a story share a row, which is then encoded once.
    by_line = [rows[line.box] for line in outline.lines]
    encoded = {row: scores(row) for row in set(by_line)}
    table = b"".join(map(encoded.__getitem__, by_line))
    names = ("all", "worst", "latest", "own")
    columns = {f"{name} names": table[start::4] for start, name in enumerate(names)}
    inline = [line.names for line in outline.lines]
    codes = {each: scores(lexicon.names(each)[1:]) for each in set(inline)}
    return columns | {"inline names": b"".join(map(codes.__getitem__, inline))}


def _own(page: OutlinedPage, layout: Layout) -> dict[str, bytes]:
    boxes = page.outline.boxes
    texts = [line.text for line in page.outline.lines]
    repeats = Counter(texts)
    first = {text: index for index, text in reversed(list(enumerate(texts)))}
    description = (page.meta("description", "og:description") or "\0")[:50]
    depths = [0]
    for box in boxes[1:]:
        depths.append(depths[box.parent] + 1)
    # A heading that is a link leads to another page, and what stands under it is a teaser.
    under_link, is_teaser = bytearray(), False
    for line in page.outline.lines:
        if _TAG_CODES.get(boxes[line.box].tag, 1) >= _HEADING:
            is_teaser = line.link_length * 2 > len(line.text)
        under_link.append(is_teaser)
    return {
        "under a link": bytes(under_link),
        "length": counts(layout.lengths),
        "linked": shares([a / b for a, b in zip(layout.links, layout.lengths, strict=True)]),
        "pieces": counts([len(line.nodes) for line in page.outline.lines]),
        "tag": spread(bytes([_TAG_CODES.get(box.tag, 1) for box in boxes]), layout.boxes),
        "depth": spread(counts(depths), layout.boxes),
        "box lines": spread(counts([box.end - box.start for box in boxes]), layout.boxes),
        "named": spread(counts([len(box.names) for box in boxes]), layout.boxes),
        "ending": bytes([0 if t.endswith("...") else _ENDINGS.get(t[-1], 1) for t in texts]),
        "images": counts([line.images for line in page.outline.lines]),
        "commas": counts([text.count(", ") or text.count("，") for text in texts]),
        "stamp": bytes(layout.stamps),
        "repeats": counts([repeats[text] for text in texts]),
        "is repeat": bytes([first[text] < index for index, text in enumerate(texts)]),
        "describes": bytes([description in text for text in texts]),
    }


def _zones(outline: Outline) -> dict[str, bytes]:
    packed = b"".join([line.zones.to_bytes(3, "little") for line in outline.lines])
    columns = {}
    for bit, zone in enumerate(Zone):
        columns[f"in {zone.name.lower()}"] = packed[bit // 8 :: 3].translate(_BITS[bit % 8])
    for name in ("main", "article"):
        columns[f"page has {name}"] = bytes([1 in columns[f"in {name}"]]) * len(outline.lines)
    return columns


def _surroundings(layout: Layout) -> dict[str, bytes]:
    measures = layout.lengths, layout.links, layout.prose, [1] * len(layout.lengths)
    prose = sum(layout.prose) + 1
    columns = {}

    def describe(sums: list[list[float]], members: Mapping[str, Sequence[int]]) -> None:
        rows = [
            (length or 1, link, own, size or 1)
            for length, link, own, size in zip(*sums, strict=True)
        ]
        features = {
            "linked": shares([link / length for length, link, _, _ in rows]),
            "prose": shares([own / prose for _, _, own, _ in rows]),
            "line length": counts([int(length / size) for length, _, _, size in rows]),
            "lines": counts([int(size) for _, _, _, size in rows]),
        }
        for place, indexes in members.items():
            for name, column in features.items():
                columns[f"{place} {name}"] = spread(column, indexes)

    describe([layout.region_sums(each) for each in measures], layout.rings)
    for group, members in layout.groups.items():
        describe([layout.group_sums(group, each) for each in measures], {group: members})
    # Lines of one kind that each follow a long link are teasers, and after a date they are posts.
    is_title = [
        20 < length < 2 * link for length, link in zip(layout.lengths, layout.links, strict=True)
    ]
    sizes = layout.group_sums("kind", measures[-1])
    for name, marks in (("led", is_title), ("stamped", layout.stamps)):
        above = list(map(or_, [False, *marks[:-1]], [False, False, *marks]))
        marked = zip(layout.group_sums("kind", above), sizes, strict=True)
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
        direct[region] += prose
        direct[layout.outer[region]] += prose / 2
    # How much of the page one must take in, from a region outwards, to reach the headline.
    reach: list[float] = []
    for (start, end), outer, prose_sum in zip(layout.spans, layout.outer, sums, strict=True):
        reach.append(prose_sum / total if start <= headline < end else reach[outer])
    distance = counts(range(count + 1))
    titled = bytearray(count)
    if page.headline is not None:
        titled[headline] = 1
    return {
        "is headline": bytes(titled),
        "position": shares([index / count for index in range(count)]),
        "prose before": shares([each / total for each in before[:-1]]),
        "before headline": distance[headline:0:-1].ljust(count, b"\0"),
        "after headline": bytes(headline) + distance[: count - headline],
        "has headline": bytes([page.headline is not None]) * count,
        "reach": spread(shares(reach), layout.rings["near"]),
        "densest side": layout.sides(direct.index(max(direct))),
        "prose side": layout.sides(layout.holder(sums, 0.6)),
        "page prose": counts([total // 20]) * count,
        "page lines": counts([count]) * count,
    }

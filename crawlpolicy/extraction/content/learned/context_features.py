"""Second-pass features: what the first pass thought of a line's neighbours and of the page."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import mul

from crawlpolicy.extraction.content.learned.layout import (
    Layout,
    counts,
    ratios,
    shares,
    shares_of,
    shifted,
    spread,
)


def context_columns(
    layout: Layout, chances: Sequence[float], types: Mapping[str, float], headline: int
) -> dict[str, bytes]:
    count = len(chances)
    mass = list(map(mul, chances, layout.lengths))
    before = list(accumulate(mass, initial=0.0))
    total = before[-1] + 1
    own = shares(chances)
    columns = {"chance": own} | {f"chance {by:+}": shifted(own, by) for by in (-2, -1, 1, 2)}

    region_mass = layout.region_sums(mass)
    mean = _ratios(region_mass, layout.region_lengths)
    share = shares_of(total, region_mass)
    for ring, regions in layout.rings.items():
        columns[f"{ring} chance"] = spread(mean, regions)
        columns[f"{ring} mass"] = spread(share, regions)
    for group, members in layout.groups.items():
        held = layout.group_sums(group, mass)
        columns[f"{group} chance"] = spread(_ratios(held, layout.group_lengths[group]), members)
        columns[f"{group} mass"] = spread(shares_of(total, held), members)
    for least in (0.55, 0.9):
        columns[f"side of {least}"] = layout.sides(layout.holder(region_mass, least))

    # What came first on the page is seldom its comments, however well those read.
    early = [value * (1 - done / total) ** 2 for value, done in zip(mass, before, strict=False)]
    columns["side of the start"] = layout.sides(layout.holder(layout.region_sums(early), 0.55))
    columns["mass before"] = shares_of(total, before[:-1])
    columns["recent chance"] = _fading_means(chances, layout.lengths)
    columns["coming chance"] = _fading_means(chances[::-1], layout.lengths[::-1])[::-1]
    columns["page mass"] = counts([int(total) // 20]) * count
    columns["page chance"] = shares([total / (sum(layout.lengths) + 1)]) * count
    columns["best chance"] = bytes([max(own)]) * count
    for name, chance in types.items():
        columns[f"type {name}"] = shares([chance]) * count
    return columns | _opening_columns(layout, chances, headline)


def _opening_columns(layout: Layout, chances: Sequence[float], headline: int) -> dict[str, bytes]:
    """How each line stands to the first paragraph. Teasers, comments and the next story read as
    well as the page's own text does, but lie in another box, or beyond links and headings."""
    count = len(chances)
    following = range(headline + 1, count)
    opening = next((i for i in following if chances[i] > 0.6 and layout.prose[i] > 40), headline)
    near = shared = layout.rings["near"][opening]
    while layout.spans[shared][0] > headline:
        shared = layout.outer[shared]
    rest = zip(layout.links[opening:], layout.lengths[opening:], strict=True)
    is_link = [link * 2 > length for link, length in rest]
    paths = layout.groups["path"]
    return {
        "side of the opening": layout.sides(near),
        "side of the headline": layout.sides(shared),
        "opening's path": bytes(map(paths[opening].__eq__, paths)),
        "links since the opening": bytes(opening) + counts(accumulate(is_link)),
        "doubt since the opening": bytes(opening)
        + counts(accumulate([chance < 0.3 for chance in chances[opening:]])),
    }


def _ratios(parts: Sequence[float], wholes: Sequence[float]) -> bytes:
    return ratios(parts, [whole + 1 for whole in wholes])


def _fading_means(chances: Sequence[float], lengths: Sequence[int]) -> bytes:
    """For each line, a mean of the chances before it, in which the nearest count the most."""
    means, mean = [], 0.0
    for chance, length in zip(chances, lengths, strict=True):
        means.append(mean)
        mean += (chance - mean) * length / (length + 150)
    return shares(means)

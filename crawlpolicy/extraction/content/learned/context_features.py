"""Second-pass features: what the first pass thought of a line's neighbours and of the page."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from crawlpolicy.extraction.content.learned.layout import Layout, counts, shares, shifted, spread


def context_columns(
    layout: Layout, chances: Sequence[float], types: Mapping[str, float], headline: int
) -> dict[str, bytes]:
    count = len(chances)
    mass = [chance * length for chance, length in zip(chances, layout.lengths, strict=True)]
    before = list(accumulate(mass, initial=0.0))
    total = before[-1] + 1
    own = shares(chances)
    columns = {"chance": own} | {f"chance {by:+}": shifted(own, by) for by in (-2, -1, 1, 2)}

    region_mass = layout.region_sums(mass)
    mean = _ratios(region_mass, layout.region_sums(layout.lengths))
    share = shares([value / total for value in region_mass])
    for ring, regions in layout.rings.items():
        columns[f"{ring} chance"] = spread(mean, regions)
        columns[f"{ring} mass"] = spread(share, regions)
    for group, members in layout.groups.items():
        mean = _ratios(layout.group_sums(group, mass), layout.group_sums(group, layout.lengths))
        columns[f"{group} chance"] = spread(mean, members)
    for least in (0.55, 0.8, 0.95):
        columns[f"side of {least}"] = layout.sides(layout.holder(region_mass, least))

    # What came first on the page is seldom its comments, however well those read.
    early = [value * (1 - done / total) ** 2 for value, done in zip(mass, before, strict=False)]
    columns["side of the start"] = layout.sides(layout.holder(layout.region_sums(early), 0.55))
    for group, members in layout.groups.items():
        held = shares([value / total for value in layout.group_sums(group, mass)])
        columns[f"{group} mass"] = spread(held, members)
    columns["mass before"] = shares([value / total for value in before[:-1]])
    columns["mass after"] = counts([int(total - value) // 8 for value in before[1:]])
    columns["recent chance"], columns["lines since"] = _trail(chances, layout.lengths)
    ahead, distance = _trail(chances[::-1], layout.lengths[::-1])
    columns["coming chance"], columns["lines until"] = ahead[::-1], distance[::-1]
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
    is_link = [link * 2 > length for link, length in zip(layout.links, layout.lengths, strict=True)]
    paths = layout.groups["path"]
    return {
        "side of the opening": layout.sides(near),
        "side of the headline": layout.sides(shared),
        "opening's path": bytes([path == paths[opening] for path in paths]),
        "links since the opening": bytes(opening) + counts(accumulate(is_link[opening:])),
        "doubt since the opening": bytes(opening)
        + counts(accumulate([chance < 0.3 for chance in chances[opening:]])),
    }


def _ratios(parts: Sequence[float], wholes: Sequence[float]) -> bytes:
    return shares([part / (whole + 1) for part, whole in zip(parts, wholes, strict=True)])


def _trail(chances: Sequence[float], lengths: Sequence[int]) -> tuple[bytes, bytes]:
    """For each line, a fading mean of the chances before it, and the distance to sure content."""
    means, distances = [], []
    mean, distance = 0.0, 1000
    for chance, length in zip(chances, lengths, strict=True):
        means.append(mean)
        distances.append(distance)
        mean += (chance - mean) * length / (length + 150)
        distance = 0 if chance > 0.7 and length > 60 else distance + 1
    return shares(means), counts(distances)

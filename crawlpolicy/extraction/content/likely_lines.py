"""From each line's chance of being content to the lines that likely are."""

from collections.abc import Sequence
from operator import itemgetter, mul

from turbohtml import Element

from crawlpolicy.extraction.content.boilerplate import BoxPredicates
from crawlpolicy.extraction.page.class_names import BYLINE, COMMENTS, NEVER_CONTENT
from crawlpolicy.extraction.page.outline import Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage

_CONTENT = Zone.MAIN | Zone.ARTICLE
_FRAME = Zone.ASIDE | Zone.FOOTER | Zone.HIDDEN | Zone.NOSCRIPT | Zone.CONTROL
_NEGLIGIBLE = 0.1
# What a missed character costs, against one too many.
_RECALL_WEIGHTS = {"article": 0.85, "list": 1.7, "page": 1.3}
_DOUBTFUL = NEVER_CONTENT | COMMENTS | BYLINE


def is_all_content(page: OutlinedPage) -> bool:
    """Whether a plain page's own tags leave no line in doubt, so that no model need be asked."""
    roles = page.roles
    return page.is_plain and all(
        line.zones & _CONTENT and not (line.zones & _FRAME or roles[line.box] & _DOUBTFUL)
        for line in page.outline.lines
    )


def likely_lines(
    page: OutlinedPage, predicates: BoxPredicates, chances: Sequence[float], kind: str
) -> list[int]:
    is_article = kind == "article"
    if is_article:
        chances = _without_extras(page, predicates, chances)
    if page.is_plain:
        plain = _plain_lines(page, chances, is_article)
        if plain:
            return plain
    lengths = [line.size for line in page.outline.lines]
    least = _best_threshold(chances, lengths, _RECALL_WEIGHTS.get(kind, 1.0))
    return [index for index, chance in enumerate(chances) if chance >= least]


def content_root(page: OutlinedPage, kept: Sequence[int]) -> Element:
    """The innermost element around the kept lines and the headline, with what illustrates them."""
    boxes = page.outline.boxes
    indexes = [*kept[:1], *kept[-1:], *([] if page.headline is None else [page.headline])]
    if not indexes:
        return boxes[0].element
    box = boxes[page.outline.lines[min(indexes)].box]
    while box.end <= max(indexes):
        box = boxes[box.parent]
    # A picture often stands beside the box of the text, in a wrapper that adds no line.
    while box is not boxes[0] and box.tag not in ("main", "article"):
        parent = boxes[box.parent]
        if parent.end - parent.start > box.end - box.start + 2 and box.end - box.start > 1:
            break
        box = parent
    return box.element


def _without_extras(
    page: OutlinedPage, predicates: BoxPredicates, chances: Sequence[float]
) -> list[float]:
    """Captions, comments and links to other stories stand amid an article but are not its text."""
    boxes = page.outline.boxes
    roles = page.roles
    lowered = list(chances)
    for index, line in enumerate(page.outline.lines):
        if chances[index] < _NEGLIGIBLE:
            continue
        if predicates.is_caption(line) or roles[line.box] & COMMENTS:
            lowered[index] *= 0.3
        elif (
            line.link_length > len(line.text) * 0.85
            and boxes[line.box].tag[0] != "h"
            and "http" not in line.text
        ):
            lowered[index] *= 0.5
    return lowered


def _best_threshold(
    chances: Sequence[float], lengths: Sequence[int], recall_weight: float
) -> float:
    """The least chance to keep for the best expected F score.

    No fixed threshold would do: on a page where every line is doubtful, the likeliest must stay.
    """
    expected = recall_weight * sum(map(mul, chances, lengths))
    hits = size = best = least = 0.0
    for chance, length in sorted(
        zip(chances, lengths, strict=True), key=itemgetter(0), reverse=True
    ):
        hits += chance * length
        size += length
        if hits / (size + expected) >= best:
            best, least = hits / (size + expected), chance
    return least


def _plain_lines(page: OutlinedPage, chances: Sequence[float], is_article: bool) -> list[int]:
    lines = page.outline.lines
    roles = page.roles
    has_content_tag = any(line.zones & _CONTENT for line in lines)
    doubtful = _DOUBTFUL if is_article else NEVER_CONTENT
    kept = []
    for index, (line, chance) in enumerate(zip(lines, chances, strict=True)):
        if line.zones & _FRAME or roles[line.box] & doubtful:
            is_content = chance > (0.9 if roles[line.box] & BYLINE else 0.8)
        elif has_content_tag:
            is_content = bool(line.zones & _CONTENT) or chance > 0.8
        else:
            is_menu = line.zones & Zone.HEADER or line.link_length > len(line.text) * 0.7
            is_content = not is_menu or chance > 0.6
        if is_content:
            kept.append(index)
    return kept

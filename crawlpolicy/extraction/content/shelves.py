"""Shelves: the other products that a product's page shows beside its own."""

import re
from collections import defaultdict
from functools import cache

from crawlpolicy.extraction.content.boilerplate import HEADINGS, Totals
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.class_names import RELATED
from crawlpolicy.extraction.page.outline import Box
from crawlpolicy.extraction.page.outlined import OutlinedPage
from crawlpolicy.extraction.values.prices import has_price

_LINKS = 'a[href]:not([href^="#"], [href^="javascript"], [href^="tel:"], [href^="mailto:"])'
_FILE = re.compile(r"\.(?:avif|gif|jpe?g|mp4|pdf|png|webp)(?:$|\?)", re.IGNORECASE)
_LONGEST_CARD = 15
_LONGEST_LABEL = 60


def shelf_lines(page: OutlinedPage) -> set[int]:
    """The lines of the cards, and of the heading above each shelf."""
    lines, boxes = page.outline.lines, page.outline.boxes
    found = {index for box in _cards(page) for index in range(box.start, box.end)}
    for index in sorted(found):
        above = index - 1
        if above < 0 or above in found or above == page.headline:
            continue
        if boxes[lines[above].box].tag in HEADINGS and len(lines[above].text) <= _LONGEST_LABEL:
            found.add(above)
    return found


def _cards(page: OutlinedPage) -> list[Box]:
    lines = page.outline.lines
    length = Totals([len(line.text) for line in lines])
    linked = Totals([line.link_length for line in lines])
    shows_price = cache(lambda index: len(lines[index].text) < 150 and has_price(lines[index].text))

    def is_priced(box: Box) -> bool:
        return any(map(shows_price, range(box.start, box.end)))

    def is_card(box: Box) -> bool:
        return is_priced(box) and not _holds_headline(page, box) and _leads_to_its_page(page, box)

    def is_shelf(box: Box) -> bool:
        # "Read more" also names the folded end of the product's own description.
        is_prose = length[box] - linked[box] > 200 and not is_priced(box)
        return not (is_prose or _holds_headline(page, box))

    cards = [box for box in page.outline.boxes if box.roles & RELATED and is_shelf(box)]
    small = (box for box in page.outline.boxes[1:] if box.end - box.start <= _LONGEST_CARD)
    possible = [box for box in small if linked[box] >= 3]
    siblings: dict[tuple[int, str], list[Box]] = defaultdict(list)
    for box in possible:
        siblings[box.parent, box.tag].append(box)
    for group in siblings.values():
        # Most groups are paragraphs or menus, which their first boxes show at once.
        if group[1:] and any(map(is_card, group[:3])):
            found = list(filter(is_card, group))
            cards += found if found[1:] else ()
    # A lone card is known by its linked heading, or by being declared as a product.
    declared = {each.element for each in page.schema.all(vocabulary.PRODUCT)} - {None}
    for box in possible:
        first = lines[box.start]
        is_titled = first.link_length > 0 and page.outline.boxes[first.box].tag in HEADINGS
        if box.start > (page.headline or 0) and (is_titled or box.element in declared):
            cards += filter(is_card, [box])
    return cards


def _holds_headline(page: OutlinedPage, box: Box) -> bool:
    return page.headline is not None and box.start <= page.headline < box.end


def _leads_to_its_page(page: OutlinedPage, box: Box) -> bool:
    """Whether a link to another page is its heading, holds its picture or opens it."""
    links = box.element.select(_LINKS) or filter(None, [box.element.closest(_LINKS)])
    own = {page.url, page.address.geturl()}
    for link in links:
        target = (page.absolute(link.attr("href")) or page.url).partition("#")[0]
        if target in own or _FILE.search(target):
            continue
        text = " ".join(link.text.split())
        opens_it = len(text) > 2 and page.outline.lines[box.start].text.startswith(text)
        if opens_it or link.select_one("img, h2, h3, h4, h5") or link.closest("h2, h3, h4, h5"):
            return True
    return False

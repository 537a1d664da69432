"""The fields of a listing's cards."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from turbohtml import Element

from crawlpolicy.document.text import size_of, squeeze
from crawlpolicy.extraction.content.pictures import image_url, pictures_in
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.byline import spaced
from crawlpolicy.extraction.fields.offers import stock_state
from crawlpolicy.extraction.fields.price_tags import tags_in
from crawlpolicy.extraction.page.outline import Box, Line, Outline, Zone
from crawlpolicy.extraction.page.repeats import first_name
from crawlpolicy.extraction.records.card_titles import Card, Titles
from crawlpolicy.extraction.records.draft import Draft
from crawlpolicy.extraction.records.keys import ids_of
from crawlpolicy.extraction.records.links import is_grouping, links_in
from crawlpolicy.extraction.values.prices import MONEY, currency_code, plain_digits
from crawlpolicy.extraction.values.stock import BUY, IN_STOCK, SOLD_OUT

_DIGIT = re.compile(r"\d")
_RANK = re.compile(r"^(?:#\d{1,4}|\d{1,4}[.)])(?:\s|$)|^\d{1,4}\n")
_STOCK_NAME = re.compile(r"(?<!\S)(?:in-?stock|out-?of-?stock|sold-?out)(?!\S)")
_BACKGROUND = re.compile(r"""background[\w-]*\s*:[^;]*?url\(\s*['"]?([^'")]+)""")
# Not the attribute `disabled`, which some shops give every button until their scripts have run.
_DISABLED = "[aria-disabled=true], .btn.disabled, .button.disabled"
_ELLIPSIS = ("…", "...")
_LONGEST_STAMP = 120

#: Where a line stands in its card: its tag, its name, and its number among those.
Slot = tuple[str, str, int]


def read_cards(page: ScoredPage, elements: Sequence[Element]) -> list[Draft]:
    if not elements:
        return []
    cards = [_card_of(page, element) for element in elements]
    titles = Titles(cards, page.dates)
    slotted = list(map(_lines_by_slot, cards))
    fixed = _fixed_slots(slotted)
    drafts = []
    for card, lines, chosen, id in zip(
        cards, slotted, titles.read(), ids_of(elements), strict=True
    ):
        title = _unshortened(chosen.text, card) if chosen else ""
        prices = _prices(page, card)
        fields = {
            "title": title or None,
            "summary": _summary(lines, title, fixed, titles.says_something),
            "image": _image(page, card.element),
            "date": _date(page, card, title),
            **prices,
            "availability": _availability(card, title, is_priced=bool(prices["price"])),
        }
        link = _own_link(page, card, chosen.element if chosen else None, titles.urls)
        text = _RANK.sub("", "\n".join([line.text for line in card.lines]))
        values = (text,) if text else None
        drafts.append(Draft(fields=fields, link=link, id=id, values=values, source=card.element))
    return drafts


def boxes_by_element(page: ScoredPage) -> dict[Element, Box]:
    return {box.element: box for box in page.outline.boxes}


def _card_of(page: ScoredPage, element: Element) -> Card:
    box = page.view(boxes_by_element).get(element)
    links = links_in(page, element)
    # In a slide that is out of sight, what the card itself hides would not show.
    if box is None or box.zones & Zone.HIDDEN:
        outline = Outline(page.tree, [element])
        return Card(element, outline, outline.lines, 0, links)
    return Card(element, page.outline, page.outline.lines[box.start : box.end], box.start, links)


def _unshortened(title: str, card: Card) -> str:
    """A theme that cuts long titles short often has them whole in a tooltip or an `alt`."""
    if not title.endswith(_ELLIPSIS) or not (start := title.rstrip("…. ")):
        return title
    holders = card.element.select("[title], [alt]")
    texts = (squeeze(each.attr("title") or each.attr("alt")) for each in holders)
    return next((text for text in texts if text.startswith(start)), title)


def _own_link(
    page: ScoredPage, card: Card, title: Element | None, urls: Counter[str]
) -> str | None:
    """*urls* counts the cards that have each link."""
    titled = title and (title.closest("a[href]") or title.select_one("a[href]"))

    def fit(url: str) -> float:
        links = card.links[url]
        score = 4.0 * (titled in links) + 3 * (urls[url] == 1) - 2 * is_grouping(url) - ("#" in url)
        score += any(link.select_one("img") for link in links) + 0.5 * (len(links) > 1)
        return score + min(max(len(link.text.strip()) for link in links), 40) / 40

    url = max(card.links, key=fit) if len(card.links) > 1 else next(iter(card.links), None)
    if url is None or titled in card.links[url]:
        return url
    href = (titled and titled.attr("href")) or ""
    if href[:1] == "#" and href[1:] in (each.attr("id") for each in card.element.select("[id]")):
        return page.url.partition("#")[0] + href
    # A link in passing, as to a quotation's author, may be that of a record on another page.
    return url if urls[url] <= 2 and not is_grouping(url) else None


def _lines_by_slot(card: Card) -> dict[Slot, Line]:
    lines: dict[Slot, Line] = {}
    seen = Counter[tuple[str, str]]()
    for line in card.lines:
        box = card.outline.boxes[line.box]
        kind = box.tag, first_name(box.names)
        seen[kind] += 1
        lines[*kind, seen[kind]] = line
    return lines


def _fixed_slots(cards: Sequence[dict[Slot, Line]]) -> set[Slot]:
    """Where several cards all say the same. What only most of them say depends on the page."""
    texts: dict[Slot, list[str]] = defaultdict(list)
    for lines in cards:
        for slot, line in lines.items():
            texts[slot].append(line.text)
    return {slot for slot, said in texts.items() if len(said) > 1 == len(set(said))}


def _summary(
    lines: dict[Slot, Line], title: str, fixed: set[Slot], says_something: Callable[[str], bool]
) -> str | None:
    texts = [
        _without(title, line.text)
        for slot, line in lines.items()
        if not (line.zones & Zone.CONTROL or line.text.rstrip("…. ") in title)
        and (len(line.text) > 60 or slot not in fixed)
    ]
    for text in sorted(texts, key=len, reverse=True):
        if text.count(" ") < 2 and size_of(text) < 20:
            break
        if len(text) > 60 or (says_something(text) and not _stock_in(text, False)):
            return text
    return None


def _without(title: str, text: str) -> str:
    """Less the title, unless that is part of a sentence."""
    before, found, after = text.partition(title or "\0")
    if not found or after.lstrip()[:1].islower() or any(map(str.isalpha, before)):
        return text
    return after.lstrip(" -–—:")


def _image(page: ScoredPage, card: Element) -> str | None:
    images = card.select("img")[:6]
    for image in images:
        if pictures := pictures_in(page, [image]):
            return pictures[0].url
    for each in (card, *card.select('[style*="url("]')[:3]):
        if background := _BACKGROUND.search(each.attr("style") or ""):
            return page.absolute(background[1])
    return next((image_url(page, each) for each in images if each.closest("a[href]")), None)


def _date(page: ScoredPage, card: Card, title: str) -> str | None:
    for stamp in card.element.select("time[datetime], relative-time[datetime]")[:2]:
        if value := page.date(stamp.attr("datetime")):
            return value
    for text in sorted(map(spaced, card.lines[:20]), key=len):
        text = text.replace(title or "\0", "")
        # "Today" in a sentence dates nothing.
        if len(text) < 25 or (len(text) <= _LONGEST_STAMP and _DIGIT.search(text)):
            for match in page.dates.find(text):
                if match.value and (len(text) < 25 or _DIGIT.search(text, match.start, match.end)):
                    return match.value
    return None


def _prices(page: ScoredPage, card: Card) -> dict[str, str | None]:
    tags = [
        tag
        for index, line in enumerate(card.lines, card.start)
        if len(line.text) < 300 and _DIGIT.search(line.text)
        # A price in a link is another product's on a product's page, but not here.
        for tag in tags_in(page, card.outline, index, 1.5 * bool(line.zones & Zone.LINK))
        if tag.sign or tag.score > 0
    ]
    tags = [tag for tag in tags if tag.sign] or tags
    current = [t for t in tags if not t.is_former and not _is_prose(card.outline.lines[t.line])]
    # A theme may call its only price the original one.
    current = current or [tag for tag in tags if tag.is_former][:1]
    if not current:
        return dict.fromkeys(("price", "regular_price", "currency"))
    best = max(current, key=lambda tag: tag.score - 0.1 * tag.line)
    lower = [tag for tag in current if tag.value < best.value and tag.score > best.score - 1.5]
    if best.is_regular and lower:
        best = lower[0]
    former = (tag for tag in tags if (tag.is_former or tag.is_regular) and tag.value > best.value)
    return {
        "price": best.amount,
        "regular_price": next((tag.amount for tag in former), None),
        "currency": currency_code(best.sign, page.places),
    }


def _is_prose(line: Line) -> bool:
    """Whether the line's amount is one that a headline or a summary speaks of."""
    if line.text.count(" ") < 5 or "pric" in line.names:
        return False
    priced = (node.data for node in line.nodes if MONEY.search(plain_digits(node.data)))
    return len(MONEY.sub("", next(priced, "")).split()) > 4


def _availability(card: Card, title: str, *, is_priced: bool) -> str | None:
    if named := _STOCK_NAME.search(card.element.attr("class") or ""):
        return stock_state(named[0])
    states = set()
    for line in card.lines:
        if len(line.text) < 100 and not line.zones & Zone.HIDDEN:
            named = _STOCK_NAME.search(card.outline.boxes[line.box].names)
            state = _stock_in(line.text.replace(title or "\0", ""), is_priced)
            if state == "InStock" and _is_disabled(line):
                continue
            states.add(state or (named and stock_state(named[0])))
    return next((state for state in ("OutOfStock", "InStock") if state in states), None)


def _is_disabled(line: Line) -> bool:
    holder = line.nodes[0].parent
    return isinstance(holder, Element) and holder.closest(_DISABLED) is not None


@lru_cache(maxsize=4096)
def _stock_in(text: str, is_priced: bool) -> str | None:
    if SOLD_OUT.search(text):
        return "OutOfStock"
    return "InStock" if IN_STOCK.search(text) or (is_priced and BUY.search(text)) else None

"""The title of each card. What most of a listing's cards say is a label, and no card's title."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote

from turbohtml import Element

from crawlpolicy.document.text import line_of, size_of, squeeze, tokens_of
from crawlpolicy.extraction.content.boilerplate import HEADINGS
from crawlpolicy.extraction.page.outline import Line, Outline, Zone
from crawlpolicy.extraction.page.repeats import first_name
from crawlpolicy.extraction.records.links import is_grouping
from crawlpolicy.extraction.values.dates import DateParser
from crawlpolicy.extraction.values.prices import MONEY, has_price
from crawlpolicy.extraction.values.stock import BUY

_NAMED = (
    '[itemprop~="name"], [itemprop~="headline"], [class*="title" i], [class*="name" i], '
    '[class*="titel" i], [class*="headline" i], [class*="heading" i], [data-testid*="title" i]'
)
_MARKED = f"h1, h2, h3, h4, h5, h6, {_NAMED}, a, b, strong, a > span"
_OTHER_NAME = re.compile(r"sub-?(?:title|head)|brand|vendor|author|user|categor|badge|price|colo")
_CALL_TO_ACTION = re.compile(
    r"(?:read|learn|see|view|shop|more|quick|select|choose|download|continue)\b.{0,10}|details|pdf",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_UNSEEN = Zone.HIDDEN | Zone.CONTROL
_MOST_TITLES = 5
_SAMPLE = 6


class Card(NamedTuple):
    """One entry of a listing."""

    element: Element
    outline: Outline
    #: Its lines, and the index of the first in the outline.
    lines: list[Line]
    start: int
    links: dict[str, list[Element]]


class Title(NamedTuple):
    """A text that may be a card's title."""

    score: float
    text: str
    element: Element


#: Where a text stands in its card. The same for its counterparts in the others.
Place = tuple[str, ...]


class Titles:
    """Weighs the texts of a few cards, and reads the others at the place that those agree on."""

    def __init__(self, cards: Sequence[Card], dates: DateParser) -> None:
        self._cards, self._dates = cards, dates
        #: How many of the cards have each link.
        self.urls = Counter(url for card in cards for url in card.links)
        self._sample = cards[:: len(cards) // _SAMPLE + 1]
        self._labels = _common([{line.text for line in card.lines} for card in cards])
        self._labels |= _common(
            [set(map(line_of, card.element.select(_MARKED)[:25])) for card in self._sample]
        )

    def read(self) -> list[Title | None]:
        weighed = {card.element: self._candidates(card) for card in self._sample}
        variety = _variety(list(weighed.values()))

        def best(card: Card) -> Title | None:
            titles = weighed.get(card.element) or self._candidates(card)
            return max(titles, key=lambda t: t.score + variety[_place(t.element)], default=None)

        first = best(self._cards[0])
        place = _place(first.element) if first else ("html",)
        pairs = ((best(card), self._at(place, card)) for card in self._sample)
        if all(one and other and one.text == other.text for one, other in pairs):
            return [self._at(place, card) or best(card) for card in self._cards]
        return list(map(best, self._cards))

    def _is_own_text(self, text: str) -> bool:
        return text not in self._labels and self.says_something(text)

    def says_something(self, text: str) -> bool:
        """Whether it is more than a button, a price or a date."""
        if not any(map(str.isalpha, text)):
            return False
        if len(text) > 45:
            return True
        rest = MONEY.sub("", text) if _DIGIT.search(text) else text
        for match in reversed(self._dates.find(rest)):
            rest = rest[: match.start] + rest[match.end :]
        if _CALL_TO_ACTION.fullmatch(rest.strip()) or BUY.fullmatch(rest.strip()):
            return False
        return rest == text or sum(map(str.isalpha, rest)) >= 8

    def _at(self, place: Place, card: Card) -> Title | None:
        for element in card.element.iter_elements(place[0]):
            if _place(element) == place and (text := line_of(element)):
                return Title(0, text, element)
        return None

    def _candidates(self, card: Card) -> list[Title]:
        """The few texts that the markup speaks for, scored by their words too."""
        alts = {squeeze(each.attr("alt")): each for each in card.element.select("img[alt]")[:2]}
        names = (unquote(url).rstrip("/").rpartition("/")[2] for url in islice(card.links, 4))
        echoes = [tokens_of(each.replace("_", " ")) for each in (*alts, *names)]
        marked = sorted(self._marked(card), key=attrgetter("score"), reverse=True)
        best: dict[str, Title] = {}
        for score, text, element in marked:
            is_echoed = text in self._labels and tokens_of(text) in echoes
            if text not in best and (is_echoed or self._is_own_text(text)):
                best[text] = Title(score + _text_fit(text, echoes), text, element)
                if len(best) == _MOST_TITLES:
                    break
        for alt in filter(self._is_own_text, alts):
            best.setdefault(alt, Title(_text_fit(alt, []) - 1, alt, alts[alt]))
        return list(best.values()) or marked[:1]

    def _marked(self, card: Card) -> Iterator[Title]:
        own = {
            link
            for url, links in card.links.items()
            if self.urls[url] == 1 and not is_grouping(url)
            for link in links
        }
        named = set(card.element.select(_NAMED))
        for number, element in enumerate(card.element.select(_MARKED)[:25]):
            text = line_of(element)
            link = element.closest("a") or element.select_one("a")
            score = 1.5 * (link in own) + 0.3 * (element.tag in ("b", "strong")) - 0.05 * number
            if element.tag in HEADINGS:
                score += 3.3 - 0.1 * int(element.tag[1])
            else:
                score += (2 + ("itemprop" in element.attrs)) * (element in named)
                score -= 3 * (sum([line.text in text for line in card.lines if line.text[3:]]) > 1)
            score -= 0.5 * (element in named and not named.isdisjoint(element.descendants))
            score -= 2 * bool(_OTHER_NAME.search((element.attr("class") or "").lower()))
            if text and not element.closest("button"):
                yield Title(score, text, element)
        for number, line in enumerate(card.lines[:12]):
            score = 0.3 - 0.15 * number - 2 * bool(line.zones & _UNSEEN)
            if isinstance(parent := line.nodes[0].parent, Element):
                yield Title(score + 0.8 * bool(line.zones & Zone.LINK), line.text, parent)


def _common(cards: list[set[str]]) -> set[str]:
    counts = Counter(text for texts in cards for text in texts)
    return {text for text, count in counts.items() if count > max(1, len(cards) * 0.45)}


def _place(element: Element) -> Place:
    return element.tag, first_name(element.attr("class"))


def _variety(cards: list[list[Title]]) -> dict[Place, float]:
    """The title's place is one that all cards have, and where they differ, unlike a badge's."""
    texts: dict[Place, set[str]] = defaultdict(set)
    for titles in cards:
        by_score = sorted(titles, key=attrgetter("score"))
        for place, text in {_place(each.element): each.text for each in by_score}.items():
            texts[place].add(text)
    return defaultdict(float, {place: 2 * len(each) / len(cards) for place, each in texts.items()})


def _text_fit(text: str, echoes: list[set[str]]) -> float:
    """A title is of middling length, and comes again in the card's URL or its picture's `alt`."""
    size, tokens = size_of(text), tokens_of(text)
    echo = max([len(tokens & each) / (len(tokens | each) or 1) for each in echoes], default=0)
    return 2 * echo + min(size, 25) / 25 - min(max(0, size - 120) / 60, 3) - 2.5 * has_price(text)

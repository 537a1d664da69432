"""The fields of cards. What all of a listing's cards say is a label, and no card's own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import islice
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote

from turbohtml import Element

from crawlpolicy.document.text import line_of, size_of, squeeze, tokens_of
from crawlpolicy.extraction.content.boilerplate import HEADINGS
from crawlpolicy.extraction.content.pictures import image_url, pictures_in
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.byline import spaced
from crawlpolicy.extraction.fields.offers import stock_state
from crawlpolicy.extraction.fields.price_tags import tags_in
from crawlpolicy.extraction.page.outline import Outline, Zone
from crawlpolicy.extraction.page.repeats import unnumbered
from crawlpolicy.extraction.records.draft import Draft
from crawlpolicy.extraction.records.keys import ids_of
from crawlpolicy.extraction.records.links import is_grouping, links_in
from crawlpolicy.extraction.values.prices import MONEY, currency_code, plain_digits
from crawlpolicy.extraction.values.stock import BUY, IN_STOCK, SOLD_OUT

_NAMED = (
    '[itemprop~="name"], [itemprop~="headline"], [class*="title" i], [class*="name" i], '
    '[class*="titel" i], [class*="headline" i], [class*="heading" i], [data-testid*="title" i]'
)
_OTHER_NAME = re.compile(
    r"sub-?(?:title|head)|brand|vendor|author|user|categor|badge|price|colou?r"
)
_CALL_TO_ACTION = re.compile(
    r"(?:read|learn|see|view|shop|more|quick|select|choose|download|continue)\b.{0,10}|details|pdf",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_RANK = re.compile(r"^#?\d{1,4}[.)]?(?: |$)")
_STOCK_NAME = re.compile(r"(?<!\S)(?:in-?stock|out-?of-?stock|sold-?out)(?!\S)")
_BACKGROUND = re.compile(r"""background[\w-]*\s*:[^;]*?url\(\s*['"]?([^'")]+)""")
_LINK, _CONTROL, _UNSEEN = int(Zone.LINK), int(Zone.CONTROL), int(Zone.HIDDEN | Zone.CONTROL)
_LONGEST_STAMP = 120
_MOST_TITLES = 5


class Title(NamedTuple):
    """A text that may be a card's title."""

    score: float
    text: str
    element: Element

    @property
    def place(self) -> tuple[str, ...]:
        """The same for its counterparts in the other cards."""
        return self.element.tag, *unnumbered(self.element.attr("class") or "")[:1]


def read_cards(page: ScoredPage, elements: Sequence[Element]) -> list[Draft]:
    cards = [Card(page, element) for element in elements]
    texts = Counter(text for card in cards for text in card.texts)
    urls = Counter(url for card in cards for url in card.links)
    labels = {text for text, count in texts.items() if count > max(1, len(cards) * 0.4)}
    titles = _choose([card.titles(labels, urls) for card in cards])
    return [
        card.draft(title, labels, urls, id)
        for card, title, id in zip(cards, titles, ids_of(elements), strict=True)
    ]


def _text_fit(text: str, echoes: list[set[str]]) -> float:
    """A title is of middling length, and comes again in the card's URL or its picture's `alt`."""
    size, tokens = size_of(text), tokens_of(text)
    echo = max([len(tokens & each) / (len(tokens | each) or 1) for each in echoes], default=0)
    is_priced = _DIGIT.search(text) and MONEY.search(text)
    return 2 * echo + min(size, 25) / 25 - min(max(0, size - 120) / 60, 3) - 2.5 * bool(is_priced)


@lru_cache(maxsize=4096)
def _names_other(classes: str) -> bool:
    return _OTHER_NAME.search(classes.lower()) is not None


def _choose(cards: list[list[Title]]) -> list[Title | None]:
    """The title's place is one that all cards have, and where they differ, unlike a badge's."""
    texts: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for titles in cards:
        for title in {each.place: each for each in sorted(titles, key=lambda t: t.score)}.values():
            texts[title.place].add(title.text)

    def score(title: Title) -> float:
        return title.score + 2 * len(texts[title.place]) / len(cards)

    return [max(titles, key=score, default=None) for titles in cards]


class Card:
    """One entry of a listing."""

    def __init__(self, page: ScoredPage, element: Element) -> None:
        self._page, self._element = page, element
        self._outline = Outline(page.tree, [element])
        self._lines = self._outline.lines
        self.links = links_in(page, element)
        self._parts = {each: line_of(each) for each in self._marked_parts()}
        self.texts = {*(line.text for line in self._lines), *self._parts.values()}

    def draft(
        self, chosen: Title | None, labels: set[str], urls: Counter[str], id: str | None
    ) -> Draft:
        """*urls* counts the cards that have each link."""
        title, holder = (chosen.text, chosen.element) if chosen else (None, None)
        prices = self._prices()
        fields = {
            "title": title,
            "summary": self._summary(title or "", labels),
            "image": self._image(),
            "date": self._date(title or ""),
            **prices,
            "availability": self._availability(title, is_priced=bool(prices["price"])),
        }
        link = next(iter(self.links), None)
        if len(self.links) > 1:
            link = max(self.links, key=lambda url: self._link_fit(url, holder, urls))
        if link and not self._is_own(link, holder, urls):
            link = None
        values = tuple(filter(None, (_RANK.sub("", line.text) for line in self._lines)))
        return Draft(fields=fields, link=link, id=id, values=values or None, source=self._element)

    def _marked_parts(self) -> list[Element]:
        return self._element.select(f"h1, h2, h3, h4, h5, h6, {_NAMED}, a, b, strong, a > span")[
            :25
        ]

    def titles(self, labels: set[str], urls: Counter[str]) -> list[Title]:
        """The few texts that the markup speaks for, scored by their words too."""
        images = self._element.select("img[alt]")[:2]
        alts = [Title(-1, squeeze(each.attr("alt")), each) for each in images]
        names = (unquote(url).rstrip("/").rpartition("/")[2] for url in islice(self.links, 4))
        echoes = [tokens_of(each.replace("_", " ")) for each in (*(a.text for a in alts), *names)]
        best: dict[str, Title] = {}
        for title in sorted(self._marked_titles(urls), key=attrgetter("score"), reverse=True):
            is_echoed = title.text in labels and tokens_of(title.text) in echoes
            if title.text not in best and (is_echoed or self._is_own_text(title.text, labels)):
                best[title.text] = title._replace(score=title.score + _text_fit(title.text, echoes))
                if len(best) == _MOST_TITLES:
                    break
        others = [each for each in alts if self._is_own_text(each.text, labels)]
        titles = [*best.values(), *(e._replace(score=_text_fit(e.text, []) - 1) for e in others)]
        return titles or nlargest(1, self._marked_titles(urls), key=attrgetter("score"))

    def _marked_titles(self, urls: Counter[str]) -> Iterator[Title]:
        own = {
            link
            for url, links in self.links.items()
            if urls[url] == 1 and not is_grouping(url)
            for link in links
        }
        named = set(self._element.select(_NAMED))
        lines = [line.text for line in self._lines]
        for number, (element, text) in enumerate(self._parts.items()):
            link = element.closest("a") or element.select_one("a")
            score = 1.5 * (link in own) + 0.3 * (element.tag in ("b", "strong")) - 0.05 * number
            if element.tag in HEADINGS:
                score += 3.3 - 0.1 * int(element.tag[1])
            else:
                score += (2 + ("itemprop" in element.attrs)) * (element in named)
                score -= 3 * (sum([each in text for each in lines if each != text]) > 1)
            score -= 0.5 * (element in named and not named.isdisjoint(element.descendants))
            score -= 2 * _names_other(element.attr("class") or "")
            if text and not element.closest("button"):
                yield Title(score, text, element)
        for number, line in enumerate(self._lines[:12]):
            score = 0.3 - 0.15 * number - 2 * bool(line.zones & _UNSEEN)
            if isinstance(parent := line.nodes[0].parent, Element):
                yield Title(score + 0.8 * bool(line.zones & _LINK), line.text, parent)

    def _is_own_text(self, text: str, labels: set[str]) -> bool:
        """Whether it is more than a label, a button, a price or a date."""
        if text in labels or not any(map(str.isalpha, text)):
            return False
        if len(text) > 45:
            return True
        rest = text
        if _DIGIT.search(text):
            rest = MONEY.sub("", text)
            for match in reversed(self._page.dates.find(rest)):
                rest = rest[: match.start] + rest[match.end :]
        if _CALL_TO_ACTION.fullmatch(rest.strip()) or BUY.fullmatch(rest.strip()):
            return False
        return rest == text or sum(map(str.isalpha, rest)) >= 8

    def _link_fit(self, url: str, title: Element | None, urls: Counter[str]) -> float:
        links = self.links[url]
        score = 4.0 * self._is_title_link(url, title) + 3 * (urls[url] == 1) - 2 * is_grouping(url)
        score += any(link.select_one("img") for link in links) + 0.5 * (len(links) > 1)
        return score + min(max(len(link.text.strip()) for link in links), 40) / 40 - ("#" in url)

    def _is_title_link(self, url: str, title: Element | None) -> bool:
        link = title and (title.closest("a[href]") or title.select_one("a[href]"))
        return link in self.links[url]

    def _is_own(self, url: str, title: Element | None, urls: Counter[str]) -> bool:
        if self._is_title_link(url, title):
            return True
        # A link in passing, as to a quotation's author, may be that of a record on another page.
        return urls[url] <= 2 and not is_grouping(url)

    def _summary(self, title: str, labels: set[str]) -> str | None:
        lines = (line.text for line in self._lines if not line.zones & _CONTROL)
        texts = (text.removeprefix(title).lstrip(" -–—:") for text in lines if text not in title)
        for text in sorted(texts, key=len, reverse=True):
            if text.count(" ") < 2 and size_of(text) < 20:
                break
            if len(text) > 60 or self._is_own_text(text, labels):
                return text
        return None

    def _image(self) -> str | None:
        images = self._element.select("img")[:6]
        if pictures := pictures_in(self._page, images):
            return pictures[0].url
        for each in (self._element, *self._element.select('[style*="url("]')[:3]):
            if background := _BACKGROUND.search(each.attr("style") or ""):
                return self._page.absolute(background[1])
        linked = (each for each in images if each.closest("a[href]"))
        return next((image_url(self._page, each) for each in linked), None)

    def _date(self, title: str) -> str | None:
        for stamp in self._element.select("time[datetime], relative-time[datetime]")[:2]:
            if value := self._page.date(stamp.attr("datetime")):
                return value
        for line in sorted(self._lines[:20], key=lambda line: len(line.text)):
            text = spaced(line).replace(title, "") if title else spaced(line)
            for match in self._page.dates.find(text) if len(text) <= _LONGEST_STAMP else ():
                # "Today" in a sentence dates nothing.
                is_stamp = _DIGIT.search(text, match.start, match.end) or len(text) < 25
                if match.value and is_stamp:
                    return match.value
        return None

    def _prices(self) -> dict[str, str | None]:
        tags = [
            tag
            for index, line in enumerate(self._lines)
            if len(line.text) < 300 and _DIGIT.search(line.text)
            for tag in tags_in(self._page, self._outline, index, 1.5 * bool(line.zones & Zone.LINK))
            if tag.sign or tag.score > 0
        ]
        tags = [tag for tag in tags if tag.sign] or tags
        current = [tag for tag in tags if not tag.is_former and not self._is_in_prose(tag.line)]
        if not current:
            # A theme may call its only price the regular one.
            current = [tag for tag in tags if tag.is_former][:1]
        if not current:
            return dict.fromkeys(("price", "regular_price", "currency"))
        best = max(current, key=lambda tag: tag.score - 0.1 * tag.line)
        lower = [t for t in current if t.value < best.value and t.score > best.score - 1.5]
        if best.is_regular and lower:
            best = lower[0]
        former = (t for t in tags if (t.is_former or t.is_regular) and t.value > best.value)
        signs = (tag.sign for tag in (best, *tags) if tag.sign)
        return {
            "price": best.amount,
            "regular_price": next((tag.amount for tag in former), None),
            "currency": currency_code(next(signs, None), self._page.places),
        }

    def _is_in_prose(self, index: int) -> bool:
        """Whether the line's amount is one that a headline or a summary speaks of."""
        line = self._lines[index]
        for node in line.nodes:
            if MONEY.search(plain_digits(node.data)):
                return len(MONEY.sub("", node.data).split()) > 4 and "pric" not in line.names
        return False

    def _availability(self, title: str | None, *, is_priced: bool) -> str | None:
        if named := _STOCK_NAME.search(self._element.attr("class") or ""):
            return stock_state(named[0])
        shown = " | ".join(
            line.text.replace(title or "\0", "")
            for line in self._lines
            if len(line.text) < 100 and not line.zones & Zone.HIDDEN
        )
        if SOLD_OUT.search(shown):
            return "OutOfStock"
        return "InStock" if IN_STOCK.search(shown) or (is_priced and BUY.search(shown)) else None

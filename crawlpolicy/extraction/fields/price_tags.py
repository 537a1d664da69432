"""The prices that a product page shows, ranked by how likely each is the product's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from turbohtml import Element, Text

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page.class_names import OTHER_PRODUCTS
from crawlpolicy.extraction.page.outline import Line, Outline, Zone
from crawlpolicy.extraction.values.prices import (
    BARE_NUMBER,
    DELIVERY,
    MONEY,
    currency_code,
    plain_digits,
    written_amount,
)

_PRICE_NAME = re.compile(r"pric|preis|prix|prec[io]|prezz|prijs|pris|cen[ay]|fiyat|cost|amount")
_CURRENT_NAME = re.compile(r"current|final|special|sale|now|actual|our|main|new|offer|buy|promo")
_FORMER_NAME = re.compile(
    r"(?<![a-z])(?:old|was|before|rrp|msrp|mrp|uvp|prev|retail|del)(?![a-z])|strike|compare"
    r"|line-?through|cross|original|oldprice|list[-_ ]*price|price[-_]+list\b"
    r"|wasprice|previous|former|non-sale"
)
_REGULAR_NAME = re.compile(r"regular|(?:standard|normal)[-_]?price", re.IGNORECASE)
_OTHER_NAME = re.compile(
    r"ship|deliver|saving|(?<![a-z])(?:save|unit|tax|fee|per|ppu)(?![a-z])|install?ment|monthly|credit"
    r"|financ|coupon|warrant|total"
)
_FORMER_WORDS = re.compile(
    r"\b(?:was|rrp|msrp|m\.?r\.?p|uvp|statt|list price|original(?:ly| price)|before|antes|avant"
    r"|au lieu de|old price|retail(?: price)?|compare at|regular(?: price)?|reg|previously)\W*$"
    r"|(?:原[价價]|定価|정가)\D{0,4}$"
)
_OTHER_WORDS = re.compile(
    r"\b(?:sav(?:e|ings?)|shipping|delivery|postage|over|above|spend|sparen|versand\w*|livraison"
    r"|env[ií]o|frete|spedizione|доставк\w+|payments? of|econom\w+|ahorr\w+|risparmi\w*|cashback"
    r"|\d+ ?x(?: de)?|cuotas(?: \w+){0,3})\b\D{0,12}$|[-−+] ?$"
)
_CHARGE_BEFORE = re.compile(rf"(?:{DELIVERY})[^\d.!|]{{0,16}}$")
_CHARGE_AFTER = re.compile(
    rf" (?!plus|zzgl|ex[ck]l|with|mit|hors|sans|más|sin )"
    rf"(?:[^\W\d]+ ){{0,2}}(?:{DELIVERY})(?: [^\W\d]+)?\W*$"
)
_INCLUDED = re.compile(
    r"in[ck]l|free|frei|gratis|grátis|gratuit|kostenlos|бесплатн|無料|込|免|무료"
)
_OTHER_ENDING = re.compile(
    r" ?(?:/ ?|per |pro |a )(?:mo|mes|mēn|мес|100|1 |kg|l\b|oz|lb|count|week)|"
    r" (?:off|shipping|delivery|postage|versand|rabatt|de desc|or more)"
)
_PRICE_WORD = re.compile(
    r"price|preis|prix|precio|preço|prezzo|prijs|pris|cena|цена|fiyat|now|価格|价|價|판매가"
)
_DIGIT = re.compile(r"\d")
_CENTS = re.compile(r"\d\d(?: ?\D{1,4})?")
_EUROS_AND_CENTS = re.compile(r"(\d)€(\d\d)(?![\d.,]| ?€)")
_CENTS_ALONE = re.compile(r"(?<=[$£])\.(?=\d\d)")
_IN_SCRIPT = re.compile(r"""rice["']?\s*[:=]\s*["']?([1-9]\d{0,8}(?:\.\d\d?)?)(?![\d,]\d)""")
_REACH = 250


@dataclass(frozen=True, slots=True)
class PriceTag:
    """One amount on the page."""

    amount: str
    sign: str | None
    line: int
    score: float
    #: Struck out, or called the earlier or the list price.
    is_former: bool
    #: Named the regular price, which it is whether or not there is a lower one.
    is_regular: bool

    @property
    def value(self) -> Decimal:
        return Decimal(self.amount)


def price_tags(page: ScoredPage) -> list[PriceTag]:
    """The best first."""
    lines = page.outline.lines
    anchor = page.headline or 0
    tags: list[PriceTag] = []
    for index in range(max(0, anchor - 25), min(len(lines), anchor + _REACH)):
        line = lines[index]
        if len(line.text) < 300 and _DIGIT.search(line.text, 0, 100):
            distance = index - anchor if index >= anchor else 10 + (anchor - index) * 4
            # A product's own price comes before those of its neighbours.
            place = -((distance / 12) ** 0.5) - 0.2 * min(len(tags), 5) * (index > anchor)
            if found := list(tags_in(page, page.outline, index, place)):
                penalty = 2.5 * _is_elsewhere(page, index)
                tags += [replace(tag, score=tag.score - penalty) for tag in found]
            if len(tags) >= 30:
                break
    summary = f"{page.window_title} {page.meta('description', 'og:description') or ''}"
    echoes = {written_amount(m["after_sign"] or m["number"]) for m in MONEY.finditer(summary)}
    echoed = {Decimal(amount) for amount in echoes | _scripted(page) if amount} if tags else set()
    return sorted((_among(tag, tags, echoed) for tag in tags), key=lambda tag: -tag.score)


def _scripted(page: ScoredPage) -> set[str]:
    """The first prices that the page hands to its scripts, such as those for analytics."""
    scripts = (
        each for each in page.elements("script") if "ld+json" not in (each.attr("type") or "")
    )
    found = (match[1] for each in scripts for match in _IN_SCRIPT.finditer(each.text, 0, 20_000))
    return set(islice(found, 2))


def _among(tag: PriceTag, tags: list[PriceTag], echoed: set[Decimal]) -> PriceTag:
    """Judge a tag again, by the others."""
    beside = (each for each in tags if abs(each.line - tag.line) <= 2 and not each.is_former)
    is_undercut = any(each.value < tag.value and each.score > tag.score - 1.5 for each in beside)
    if tag.is_regular and is_undercut and not tag.is_former:
        return replace(tag, score=tag.score - 2, is_former=True)
    return replace(tag, score=tag.score + 1) if tag.value in echoed and not tag.is_former else tag


def tags_in(page: ScoredPage, outline: Outline, index: int, place: float) -> Iterator[PriceTag]:
    """Those of one line, in the outline of the page or of a card. Scores start from *place*."""
    line = outline.lines[index]
    box = outline.boxes[line.box]
    is_named = _PRICE_NAME.search(
        f"{line.names} {box.names} {outline.boxes[box.parent].names}".lower()
    )
    if not is_named and not MONEY.search(plain_digits(line.text)):
        return
    text, starts = _spaced(line)
    found = [
        (m, m["after_sign"] or m["number"], m["before"] or m["after"]) for m in MONEY.finditer(text)
    ]
    if not found and len(text) < 25:
        found = [(match, match[0], None) for match in BARE_NUMBER.finditer(text)]
    place -= 1.5 * bool(line.zones & Zone.LINK) + 1.5 * bool(line.zones & Zone.HIDDEN)
    place -= min(len(text), 60) / 100 + 1.0 * bool(line.zones & (Zone.ASIDE | Zone.CONTROL))
    language = next(iter(page.dates.languages), None)
    label = _label_above(outline, index, page.headline if outline is page.outline else None)
    for match, number, sign in found:
        amount = written_amount(number, currency_code(sign, page.places), language)
        if amount is None or not Decimal(amount):
            continue
        digit = text.index(number, match.start())
        node = next(node for start, node in reversed(starts) if start <= digit)
        named, struck, is_regular = _markup(node)
        before, after = (text[: match.start()] or label).lower()[-40:], text[match.end() :].lower()
        score = place + named + (1.0 if sign else -1.0) + 0.7 * bool(_PRICE_WORD.search(before))
        score -= match.start() / 50 + 3.0 * bool(_OTHER_WORDS.search(before))
        score -= 3.0 * bool(_OTHER_ENDING.match(after))
        if _is_charge(before, after):
            continue
        is_former = struck or bool(_FORMER_WORDS.search(before))
        yield PriceTag(amount, sign, index, score - 2.0 * is_former, is_former, is_regular)


def _label_above(outline: Outline, index: int, headline: int | None) -> str:
    """The words that a line shares a box with, as a value does with its label."""
    lines, boxes = outline.lines, outline.boxes
    if not index or len(lines[index - 1].text) > 30 or _DIGIT.search(lines[index - 1].text):
        return ""
    above = boxes[lines[index - 1].box]
    parent = boxes[above.parent]
    is_pair = (parent.start, parent.end) == (index - 1, index + 1)
    if index - 1 != headline and (above.tag == "dt" or is_pair):
        return lines[index - 1].text
    return ""


def _is_charge(before: str, after: str) -> bool:
    """Whether the words around an amount call it the cost of delivery."""
    if _INCLUDED.search(before[-30:]) or _PRICE_WORD.match(before):
        return False
    return bool(
        _CHARGE_BEFORE.search(before)
        or (_CHARGE_AFTER.match(after) and not _INCLUDED.search(after[:30]))
    )


def _spaced(line: Line) -> tuple[str, list[tuple[int, Text]]]:
    """The line with its pieces kept apart, `19<sup>99</sup>` read as 19.99, and their offsets."""
    text = ""
    starts = []
    for node in line.nodes:
        piece = _EUROS_AND_CENTS.sub(r"\1,\2€", squeeze(plain_digits(node.data)))
        if not piece:
            continue
        piece = _CENTS_ALONE.sub("0.", piece)
        if text[-1:].isdigit() and re.fullmatch(r"€ ?\d\d", piece):
            piece = f",{piece[-2:]}€"
        if text[-1:].isdigit() and _CENTS.fullmatch(piece) and not re.search(r"[.,]\d\d$", text):
            text += "," if re.search(r"\.\d{3}$", text) else "."
        elif text and not (piece[0] in ".,٫" or (text[-1] in ".,٫" and text[-2:-1].isdigit())):
            text += " "
        starts.append((len(text), node))
        text += piece
    return text, starts


def _markup(node: Text) -> tuple[float, bool, bool]:
    """What the nearest elements add to the score; whether they make it former, or regular."""
    best = worst = 0.0
    struck = is_regular = False
    for depth, element in zip(range(4), node.ancestors, strict=False):
        if isinstance(element, Element):
            attr = element.attr
            names = f"{attr('class') or ''} {attr('id') or ''} {attr('itemprop') or ''}"
            score, former = _judge_names(names)
            is_regular |= depth < 2 and bool(_REGULAR_NAME.search(names))
            best, worst = max(best, score - 0.3 * depth), min(worst, score + 0.5 * depth)
            struck |= element.tag in ("del", "s", "strike") or "line-through" in (
                attr("style") or ""
            )
            # A wrapper such as `price--compare` may hold the current price as well.
            struck |= former and len(MONEY.findall(element.text[:300])) < 2
    return best + worst, struck, is_regular


@lru_cache(maxsize=4096)
def _judge_names(names: str) -> tuple[float, bool]:
    names = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower()
    former = bool(_FORMER_NAME.search(names))
    if _OTHER_NAME.search(names) and not re.search(r"incl|with-?tax", names):
        return -1.5, former
    if _PRICE_NAME.search(names):
        return 2.0 + 0.8 * bool(_CURRENT_NAME.search(names)), former
    return 0.0, former


def _is_elsewhere(page: ScoredPage, index: int) -> bool:
    """Whether the line is in a part about other products, which would not hold the headline."""
    lines = page.outline.lines
    roles = page.roles[lines[index].box] & ~page.roles[lines[page.headline or 0].box]
    return bool(roles & OTHER_PRODUCTS) or index in page.shelved

"""A product's page: its structured data, checked against and filled from what it shows."""

import re
from decimal import Decimal
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from crawlpolicy.document.text import line_of
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields import offers
from crawlpolicy.extraction.fields.breadcrumbs import breadcrumbs
from crawlpolicy.extraction.fields.identifiers import identifiers
from crawlpolicy.extraction.fields.labels import Labels, named_text
from crawlpolicy.extraction.fields.price_tags import PriceTag, price_tags
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.outline import Zone
from crawlpolicy.extraction.page.schema import NOTHING, Thing
from crawlpolicy.extraction.records.variants import Variant, variants_of
from crawlpolicy.extraction.values.prices import MONEY, currency_code, declared_amount
from crawlpolicy.extraction.values.stock import BUY, IN_STOCK, SOLD_OUT

_FREE = re.compile(
    r"(?:price:? )?(?:free(?: to \w+| download)?|gr[aá]tis|gratuit[eo]?|kostenlos|бесплатно"
    r"|無料|免费|\D{0,4}0[.,]00\D{0,4}|[$€£]0|0 ?€)$",
    re.IGNORECASE,
)
_BRAND = re.compile(
    r"brand(?: name)?|manufacturer|make|marke|hersteller|marque|marca|merk|marka|producent|značka"
    r"|výrobce|бренд|производитель|ブランド|品牌|브랜드"
)
_BRAND_ELEMENTS = (
    "[itemprop=brand], [class*=product]:is([class*=brand], [class*=vendor]), "
    ":is(main, [class*=product]) .brand"
)
_NAME_HEADINGS = ":is(h1, h2, h3)[class*=prod i]:is([class*=title i], [class*=name i])"
_DISABLED = ":is([disabled], [aria-disabled=true], .disabled)"
_ENABLED = f":not({_DISABLED})"
_PLAUSIBLE = -2.5


def read(page: ScoredPage) -> dict[str, Any]:
    fields, variants = read_with_variants(page)
    fields["variants"] = [
        {"sku": each.sku, "price": each.price, "availability": each.availability}
        | ({"options": each.options} if each.options else {})
        for each in variants
    ]
    return fields


def read_with_variants(page: ScoredPage) -> tuple[dict[str, Any], list[Variant]]:
    product = page.view(main_product)
    members = product.things("hasVariant")
    selected = _selected(page, members)
    pairs = [
        (each, offer)
        for each in ([selected] if selected else [*members, product])
        for offer in offers.offers_of(each)
    ]
    if not product and len(loose := page.schema.all(frozenset({"offer"}))) == 1:
        pairs = [(product, loose[0])]
    candidates = [offer for _, offer in pairs] or offers.offers_of(product)
    offer = _selected(page, candidates) or _best_offer(page, candidates)
    variant = selected or next((each for each, its in pairs if its is offer), NOTHING)
    labels = page.view(Labels)
    fields: dict[str, Any] = {
        "name": selected.text("name") or product.text("name") or _shown_name(page),
        **_prices(page, offer or product, candidates),
        "availability": _availability(page, offer, candidates),
        **identifiers(page, [selected, product, variant, offer]),
        "brand": _brand(page, product, variant, labels),
        "specs": _specs(product, labels),
        "rating": _rating(product),
        "breadcrumbs": breadcrumbs(page),
    }
    return fields, variants_of(page, product, fields["price"], fields["availability"])


def main_product(page: ScoredPage) -> Thing:
    """Of the products in the structured data, the one that the page is named after."""
    title = set(re.findall(r"\w+", f"{page.title} {page.window_title}".lower()))

    def fit(product: Thing) -> float:
        name = set(re.findall(r"\w+", (product.text("name") or "").lower()))
        likeness = len(name & title) / len(name) if name else 0.4
        has_price = any(map(offers.price_of, offers.offers_of(product)[:3]))
        return round(likeness, 1) + 0.3 * has_price + 0.6 * product.has("hasVariant")

    products = page.schema.all(vocabulary.PRODUCT)[:50]
    if len(products) < 2:
        return products[0] if products else NOTHING
    best = max(products, key=fit)
    # Several products, none named like the page, are recommendations.
    return best if fit(best) > 0.55 else NOTHING


def _shown_name(page: ScoredPage) -> str | None:
    """The page's title, unless only the window has that, and one heading is called the name."""
    if page.title and any(line.text == page.title for line in page.around_headline(0, 1)):
        return page.title
    named = page.tree.select(_NAME_HEADINGS)
    return line_of(named[0]) if len(named) == 1 and not named[0].select_one("a") else page.title


def _brand(page: ScoredPage, product: Thing, variant: Thing, labels: Labels) -> str | None:
    brand = (
        product.text("brand", "manufacturer")
        or variant.text("brand")
        or page.meta("product:brand", "og:brand")
        or labels.get(_BRAND)
        or named_text(page, _BRAND_ELEMENTS, 40)
    )
    label, _, name = (brand or "").rpartition(": ")
    if _BRAND.search(label.lower()):
        return name
    return brand


def _selected(page: ScoredPage, things: list[Thing]) -> Thing:
    """The one variant or offer, of several, that the page's URL is the address of."""
    own = urlsplit(page.url)
    parameters = set(parse_qsl(own.query))
    fits: dict[int, list[Thing]] = {}
    for thing in things:
        url = urlsplit(page.absolute(thing.text("url") or thing.thing("offers").text("url")) or "")
        asked = set(parse_qsl(url.query))
        if url.path and url.path.rstrip("/") == own.path.rstrip("/") and asked <= parameters:
            fits.setdefault(len(asked), []).append(thing)
    closest = fits[max(fits)] if fits else []
    return closest[0] if len(closest) == 1 < len(things) else NOTHING


def _best_offer(page: ScoredPage, candidates: list[Thing]) -> Thing:
    """The offer that the page shows, and that a customer could take today."""
    if len(candidates) < 2:
        return candidates[0] if candidates else NOTHING
    tags = [tag for tag in page.view(price_tags) if not tag.is_former and tag.score > _PLAUSIBLE]
    shown = [tag.value for tag in tags]

    def merit(offer: Thing) -> tuple[bool, ...]:
        price = offers.price_of(offer)
        value = Decimal(price or 0)
        is_sold_out = offers.availability_of(offer) == "OutOfStock"
        is_single = "aggregateoffer" not in offer.types
        terms = offer.is_current, not is_sold_out, offers.is_new(offer)
        return bool(price), is_single, value in shown, *terms, value in shown[:1]

    return max(candidates, key=merit)


def _prices(page: ScoredPage, offer: Thing, others: list[Thing]) -> dict[str, str | None]:
    tags = page.view(price_tags)
    metas = ("product:sale_price:amount", "product:price:amount", "og:price:amount")
    marked = [
        each for each in page.elements("itemprop") if each.matches("[itemprop=price][content]")
    ]
    stated = (
        offers.price_of(offer),
        declared_amount(page.meta(*metas)),
        declared_amount(marked[0].attr("content")) if len(marked) == 1 else None,
    )
    declared = [amount for amount in stated if amount and Decimal(amount)]
    price = _settle(declared, tags)
    # Shops also declare a price of zero where a script fills in the real one.
    if price is None and any(_FREE.match(line.text) for line in page.around_headline(2, 60)):
        price = stated[0]
    tag = next((tag for tag in tags if price and tag.value == Decimal(price)), None)
    former = offers.former_price_of(offer) or declared_amount(
        page.meta("product:original_price:amount", "og:price:standard_amount")
    )
    if tag and not former:
        near = set(range(tag.line - 3, tag.line + 4)) - page.shelved
        beside = (each for each in tags if each.is_former and each.line in near)
        former = next((each.amount for each in beside if each.value > tag.value), None)
    in_offer = MONEY.search(offer.text("price") or "")
    signs = (
        next(filter(None, map(offers.currency_of, [offer, *others[-1:]])), None),
        page.meta("product:price:currency", "og:price:currency"),
        tag.sign if tag else None,
        (in_offer["before"] or in_offer["after"]) if in_offer else None,
    )
    codes = (currency_code(sign, page.places) for sign in signs)
    return {
        "price": price,
        "regular_price": former if former and price and Decimal(former) > Decimal(price) else None,
        "currency": next(filter(None, codes), None) if price else None,
    }


def _settle(declared: list[str], tags: list[PriceTag]) -> str | None:
    """Declared prices win, unless the page shows that it charges another."""
    best = tags[0] if tags else None
    if not declared:
        return best.amount if best and best.score > _PLAUSIBLE else None
    value = Decimal(declared[0])
    shown = [tag for tag in tags if tag.value == value]
    if best is None or best.value == value or best.is_former:
        return declared[0]
    if shown:
        is_struck = all(tag.is_former and abs(tag.line - best.line) <= 3 for tag in shown)
        return best.amount if is_struck and best.value < value and best.score > 0 else declared[0]
    # A misplaced separator, or a price in cents, makes the declared one wrong by a power of ten.
    if best.value in (value * 1000, value / 100, value / 1000, round(value, 2)):
        return best.amount
    if value % Decimal("0.01") and any(tag.value == value * 1000 for tag in tags):
        return f"{value * 1000:.0f}"
    confirmed = {Decimal(amount) for amount in declared}
    return best.amount if best.value in confirmed and best.score > _PLAUSIBLE else declared[0]


def _availability(page: ScoredPage, offer: Thing, others: list[Thing]) -> str | None:
    declared = (
        offers.availability_of(offer)
        or min(filter(None, map(offers.availability_of, others)), default=None)
        or offers.stock_state(page.meta("product:availability", "og:availability"))
    )
    if declared == "OutOfStock":
        return declared
    notice = _notice(page, 20 if declared else 60)
    if declared and notice == "OutOfStock" and _has_button(page, _DISABLED):
        # The data is often cached for longer than the page is.
        return declared if _has_button(page, _ENABLED) else notice
    if declared or notice:
        return declared or notice
    links = (line.text for line in page.around_headline(0, 30) if line.zones & Zone.LINK)
    return "InStock" if _has_button(page, _ENABLED) or any(map(BUY.search, links)) else None


def _notice(page: ScoredPage, reach: int) -> str | None:
    """What the first notice of stock near the headline says."""
    lines = page.outline.lines
    shelved = {lines[index] for index in page.shelved}
    for line in page.around_headline(2, reach):
        # Shops keep a notice of each kind in the markup, and hide those that do not apply.
        if len(line.text) < 100 and line not in shelved and not line.zones & Zone.HIDDEN:
            if SOLD_OUT.search(line.text):
                return "OutOfStock"
            if IN_STOCK.search(line.text):
                return "InStock"
    return None


def is_for_sale(page: ScoredPage) -> bool:
    """Whether it shows a price of its own below its headline, and a button for buying."""
    if page.headline is None:
        return False
    near = set(range(page.headline, page.headline + 20)) - page.shelved
    is_priced = any(tag.line in near for tag in page.view(price_tags)[:1])
    return is_priced and _has_button(page, _ENABLED)


def _has_button(page: ScoredPage, state: str) -> bool:
    """Whether the product's own button for buying it is in that *state*."""
    lines = page.outline.lines
    shelved = {node for index in page.shelved for node in lines[index].nodes}
    for button in page.tree.select(f":is(button, input[type=submit]){state}")[:60]:
        caption = button.attr("value") or button.text[:200]
        is_for_buying = BUY.search(caption) or (state == _DISABLED and SOLD_OUT.search(caption))
        if is_for_buying and shelved.isdisjoint(button.descendants):
            return True
    return False


def _specs(product: Thing, labels: Labels) -> dict[str, str]:
    declared = (
        (each.text("name"), f"{value} {each.text('unitText') or ''}".strip())
        for each in product.things("additionalProperty")
        if (value := each.text("value"))
    )
    shown = [(name, value) for name, value, is_marked in labels.pairs if is_marked]
    specs: dict[str, str] = {}
    for name, value in (*declared, *shown):
        if name and value:
            specs.setdefault(name, value)
    return specs


def _rating(product: Thing) -> float | None:
    value = re.match(
        r"\d{1,3}(?:[.,]\d+)?", product.thing("aggregateRating").text("ratingValue") or ""
    )
    return float(value[0].replace(",", ".")) or None if value else None

"""A product's page: its structured data, checked against and filled from what it shows."""

import re
from decimal import Decimal
from itertools import chain
from typing import Any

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
_OTHER_PRODUCTS = (
    ":is(section, div, ul):is([class*=related], [class*=recommend], [class*=upsell], "
    "[class*=cross-sell]):not(:has(h1))"
)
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
    variant = _chosen(page, product.things("hasVariant"))
    variants = [variant, *product.things("hasVariant")]
    candidates = [offer for each in (*variants, product) for offer in offers.offers_of(each)]
    if not product and len(loose := page.schema.all(frozenset({"offer"}))) == 1:
        candidates = loose
    offer = _chosen(page, [each for each in candidates if offers.price_of(each)] or candidates)
    labels = page.view(Labels)
    fields: dict[str, Any] = {
        "name": product.text("name") or page.title,
        **_prices(page, offer or product, candidates),
        "availability": _availability(page, offer, candidates),
        **identifiers(page, variant, product, offer),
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


def _chosen(page: ScoredPage, things: list[Thing]) -> Thing:
    """The variant or offer that the URL selects, else the first."""
    if "?" in page.url:
        for thing in things:
            if page.absolute(thing.text("url") or thing.thing("offers").text("url")) == page.url:
                return thing
    return things[0] if things else NOTHING


def _prices(page: ScoredPage, offer: Thing, others: list[Thing]) -> dict[str, str | None]:
    tags = page.view(price_tags)
    metas = ("product:sale_price:amount", "product:price:amount", "og:price:amount")
    marked = page.tree.select("[itemprop=price][content]")
    stated = (
        offers.price_of(offer),
        declared_amount(page.meta(*metas)),
        declared_amount(marked[0].attr("content")) if len(marked) == 1 else None,
    )
    declared = [amount for amount in stated if amount and Decimal(amount)]
    price = _settle(declared, list(filter(None, map(offers.price_of, others[:100]))), tags)
    # Shops also declare a price of zero where a script fills in the real one.
    if price is None and any(_FREE.match(line.text) for line in page.around_headline(2, 60)):
        price = stated[0]
    tag = next((tag for tag in tags if price and tag.value == Decimal(price)), None)
    former = offers.former_price_of(offer) or declared_amount(
        page.meta("product:original_price:amount", "og:price:standard_amount")
    )
    if tag and not former:
        beside = (each for each in tags if each.is_former and abs(each.line - tag.line) <= 3)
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


def _settle(declared: list[str], alternatives: list[str], tags: list[PriceTag]) -> str | None:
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
    confirmed = {Decimal(amount) for amount in declared + alternatives}
    return best.amount if best.value in confirmed and best.score > _PLAUSIBLE else declared[0]


def _availability(page: ScoredPage, offer: Thing, others: list[Thing]) -> str | None:
    is_selected = "?" in page.url and page.absolute(offer.text("url")) == page.url
    if not is_selected and "InStock" in map(offers.availability_of, others):
        return "InStock"
    meta = page.meta("product:availability", "og:availability")
    if declared := offers.availability_of(offer) or offers.stock_state(meta):
        return declared
    # Shops keep a notice of each kind in the markup, and hide those that do not apply.
    shown = (line for line in page.around_headline(2, 60) if not line.zones & Zone.HIDDEN)
    for line in shown:
        text = line.text
        if len(text) >= 100 or page.outline.boxes[line.box].element.closest(_OTHER_PRODUCTS):
            continue
        if SOLD_OUT.search(text):
            return "OutOfStock"
        if IN_STOCK.search(text):
            return "InStock"
    buttons = page.tree.select("button:not([disabled]), input[type=submit]:not([disabled])")[:60]
    links = (line.text for line in page.around_headline(0, 30) if line.zones & Zone.LINK)
    captions = chain((each.attr("value") or each.text[:200] for each in buttons), links)
    return "InStock" if any(map(BUY.search, captions)) else None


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

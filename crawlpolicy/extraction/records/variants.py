"""The variants of a product, from whichever place its shop keeps them in."""

import copy
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import product as combinations
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from turbohtml import Element

from crawlpolicy.document.json_ld import entries_of, objects_of, read_json
from crawlpolicy.document.text import line_of, squeeze, tokens_of
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields import offers
from crawlpolicy.extraction.page.schema import Thing, thing_of
from crawlpolicy.extraction.records.declared import script_data
from crawlpolicy.extraction.values.prices import (
    DELIVERY,
    MONEY,
    declared_amount,
    written_amount,
)
from crawlpolicy.extraction.values.stock import SOLD_OUT

_ELSEWHERE = "aside, nav, [class*=related], [class*=upsell], [class*=recommend]"
_NO_OPTION = re.compile(rf"quantity|qty|sort|filter|currency|warranty|gift|{DELIVERY}", re.I)
_TRAITS = ("color", "size", "material", "pattern")
_SIGNED = re.compile(r"([+−]|(?<![\w ])-|(?<= )-(?! )|(?<=\()-) ?$")
_IN_SCRIPT = re.compile('"(?:variants|option1|optionPrices)"')
# A price keeps its digits.
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
_MOST_COMBINATIONS = 500


@dataclass(frozen=True, kw_only=True, slots=True)
class Variant:
    """One thing that can be bought on a product's page."""

    options: dict[str, str] = field(default_factory=dict)
    sku: str | None = None
    gtin: str | None = None
    price: str | None = None
    regular_price: str | None = None
    availability: str | None = None
    url: str | None = None


def variants_of(
    page: ScoredPage, product: Thing, price: str | None, availability: str | None
) -> list[Variant]:
    """*price* and *availability* are those that the page shows before an option is chosen."""
    return (
        _in_form(page)
        or _in_scripts(page, price)
        or _declared(page, product)
        or _priced_options(page, price, availability)
    )


def _in_form(page: ScoredPage) -> list[Variant]:
    """As WooCommerce has them."""
    forms = page.tree.select("[data-product_variations]")
    form = next((each for each in forms if not each.closest(f"{_ELSEWHERE}, li")), None)
    if form is None:
        return []
    selects = {each.attr("name"): each for each in form.select("select")}
    variants = []
    for _, entry in objects_of(read_json(form.attr("data-product_variations") or "")):
        if not isinstance(attributes := entry.get("attributes"), dict):
            continue
        chosen = {name: value for name, value in attributes.items() if _text(value)}
        options = dict(_option(page, selects.get(name), name, chosen[name]) for name in chosen)
        variants.append(
            Variant(
                options=options,
                sku=_text(entry.get("sku")),
                price=_amount(entry.get("display_price")),
                regular_price=_amount(entry.get("display_regular_price")),
                availability=_stock(entry.get("is_in_stock")),
                url=_with_query(page.url, chosen, "attribute_"),
            )
        )
    return variants


def _option(page: ScoredPage, select: Element | None, name: str, value: str) -> tuple[str, str]:
    choices = {each.attr("value"): each.text for each in select.select("option")} if select else {}
    label = select and _label_of(page, select)
    return label or re.sub("^attribute_(pa_)?", "", name), squeeze(choices.get(value) or value)


def _in_scripts(page: ScoredPage, price: str | None) -> list[Variant]:
    """As the themes of Shopify, Magento and others hand them to their scripts."""
    found: list[list[Variant]] = []
    title = tokens_of(f"{page.title} {page.address.path}")
    for data in script_data(page.tree, _IN_SCRIPT, _DECODER):
        for _, holder in objects_of({"variants": data} if isinstance(data, list) else data):
            name = tokens_of(_text(holder.get("title") or holder.get("name")) or "")
            if len(name & title) < len(name) * 0.8:
                continue  # It is a recommended product.
            found += _listed(page, holder, price), _configured(holder)
    found = [variants for variants in found if len({str(each.options) for each in variants}) > 1]
    # Data for analytics lacks the stock, and what the page declares is then the better.
    found = [each for each in found if each[0].availability or not page.schema.things]
    return max(
        found, key=lambda each: (bool(each[0].availability), *map(_is_named, each[:1])), default=[]
    )


def _is_named(variant: Variant) -> bool:
    return "Option 1" not in variant.options


def _listed(page: ScoredPage, holder: dict[str, Any], price: str | None) -> list[Variant]:
    entries = [each for each in entries_of(holder.get("variants")) if isinstance(each, dict)]
    amounts = [_text(entry.get("price")) or "" for entry in entries]
    if not any(amounts):
        return []
    is_shopify = "compare_at_price" in entries[0] or "public_title" in entries[0]
    in_cents = all(map(str.isdecimal, amounts)) and (
        Decimal(price) * 100 in map(Decimal, amounts) if price else is_shopify
    )
    declared = entries_of(holder.get("options") or [])
    names = [_text(each.get("name") if isinstance(each, dict) else each) for each in declared]
    controls = page.tree.select('[name^="options["]')
    names = names or list(dict.fromkeys((each.attr("name") or "")[8:-1] for each in controls))
    return [
        Variant(
            options=_options_of(entry, list(filter(None, names))),
            sku=_text(entry.get("sku")),
            gtin=_text(entry.get("barcode") or entry.get("gtin")),
            price=_amount(entry.get("price"), in_cents=in_cents),
            regular_price=_amount(entry.get("compare_at_price"), in_cents=in_cents),
            availability=_stock(
                *map(entry.get, ("available", "availableForSale", "in_stock", "inStock"))
            ),
            url=_with_query(page.url, {"variant": entry.get("id")}, "variant")
            if is_shopify
            else None,
        )
        for entry in entries
    ]


def _options_of(entry: dict[str, Any], names: list[str]) -> dict[str, str]:
    given = entry.get("selectedOptions") or entry.get("options") or entry.get("attributes")
    if not isinstance(given, dict):
        numbered = [entry.get(f"option{number}") for number in (1, 2, 3)]
        whole = _text(entry.get("public_title") or entry.get("title") or entry.get("name")) or ""
        values = entries_of(given or list(filter(None, numbered)) or whole.split(" / "))
        names = names + [f"Option {number + 1}" for number in range(len(names), len(values))]
        given = dict(
            (str(value.get("name")), value.get("value"))
            if isinstance(value, dict)
            else (name, value)
            for name, value in zip(names, values, strict=False)
        )
    return {name: text for name, value in given.items() if (text := _text(value))}


def _configured(holder: dict[str, Any]) -> list[Variant]:
    """Magento lists the variants that each option is found in."""
    prices, attributes = holder.get("optionPrices"), holder.get("attributes")
    if not (isinstance(prices, dict) and isinstance(attributes, dict)):
        return []
    options: dict[str, dict[str, str]] = {key: {} for key in prices}
    for attribute in (thing_of(each) for each in attributes.values() if isinstance(each, dict)):
        for choice in attribute.things("options"):
            for key in options.keys() & choice.texts("products"):
                options[key][attribute.text("label") or ""] = choice.text("label") or ""
    skus, by_key = thing_of({"sku": holder.get("sku")}).thing("sku"), thing_of(prices)
    return [
        Variant(
            options=options[key],
            sku=skus.text(key),
            price=_amount(amounts.text("finalPrice", inner="amount")),
            regular_price=_amount(amounts.text("oldPrice", inner="amount")),
            availability="InStock",
        )
        for key in prices
        if options[key] and (amounts := by_key.thing(key))
    ]


def _declared(page: ScoredPage, product: Thing) -> list[Variant]:
    pairs = [
        (each, next(iter(offers.offers_of(each)), each)) for each in product.things("hasVariant")
    ]
    if not pairs:
        single = (each for each in offers.offers_of(product) if "aggregateoffer" not in each.types)
        pairs = [(offer.thing("itemOffered"), offer) for offer in single]
        # Some only name their sellers.
        pairs = [(thing, o) for thing, o in pairs if thing or offers.price_of(o) or o.text("sku")]
        if len(pairs) < 2:
            return []
    return [
        Variant(
            options=_traits(variant),
            sku=variant.text("sku") or offer.text("sku"),
            gtin=variant.text("gtin", "gtin13", "gtin12", "gtin14", "gtin8"),
            price=offers.price_of(offer),
            regular_price=offers.former_price_of(offer),
            availability=offers.availability_of(offer),
            url=page.absolute(variant.text("url") or offer.text("url")),
        )
        for variant, offer in pairs
    ]


def _traits(variant: Thing) -> dict[str, str]:
    pairs = [(name.capitalize(), variant.text(name)) for name in _TRAITS]
    pairs += [(e.text("name") or "", e.text("value")) for e in variant.things("additionalProperty")]
    return {name: value for name, value in pairs if name and value}


def _priced_options(page: ScoredPage, price: str | None, availability: str | None) -> list[Variant]:
    """Each combination of choices such as "Large (+$2.00)"."""
    groups = list(_option_groups(page))
    if not groups or price is None:
        return []
    if any(choice.availability for group in groups for choice in group):
        availability = "InStock"  # What the page says is sold out is that choice.
    if math.prod(map(len, groups)) <= _MOST_COMBINATIONS:
        choices = list(combinations(*groups))
    else:
        choices = [(choice,) for group in groups for choice in group]
    variants = []
    for chosen in choices:
        amounts = [each.price for each in chosen if each.price]
        base = next((amount for amount in amounts if amount[0] not in "+-"), price)
        total = sum((Decimal(amount) for amount in amounts if amount[0] in "+-"), Decimal(base))
        variant = Variant(
            options={name: value for each in chosen for name, value in each.options.items()},
            price=f"{total:f}",
            availability=next(filter(None, (each.availability for each in chosen)), availability),
        )
        variants.append(replace(variant, sku=chosen[0].sku) if len(groups) == 1 else variant)
    return variants


def _option_groups(page: ScoredPage) -> Iterator[list[Variant]]:
    """The choices of each list or set of radio buttons. A signed price is a difference."""
    groups: dict[str, list[Element]] = {}
    for each in page.tree.select("select option, input[type=radio][name]"):
        control = each.closest("select") or each
        groups.setdefault(control.attr("name") or control.attr("id") or "", []).append(each)
    for name, members in groups.items():
        control = members[0].closest("select") or members[0]
        texts = {
            each: _choice_text(page, each) for each in members[:200] if each.attr("value") != ""
        }
        if not any(map(MONEY.search, texts.values())) or control.closest(_ELSEWHERE):
            continue
        label = _label_of(page, control) or name
        choices = [_choice(label, text, each) for each, text in texts.items()]
        if not _NO_OPTION.search(f"{name} {label}") and all(
            each.options[label] for each in choices
        ):
            yield choices


def _choice_text(page: ScoredPage, choice: Element) -> str:
    if choice.tag == "option":
        return squeeze(choice.text)
    label = choice.closest("label") or _label_for(page, choice) or choice.closest("tr")
    return line_of(label) if label else ""


def _choice(label: str, text: str, element: Element) -> Variant:
    is_out = SOLD_OUT.search(text) or "disabled" in element.attrs
    price = None
    if money := MONEY.search(text):
        text = text[: money.start()]
        sign = _SIGNED.search(text)
        price = written_amount(money["after_sign"] or money["number"])
        if sign and price:
            price = ("+" if sign[1] == "+" else "-") + price
    return Variant(
        options={label: SOLD_OUT.sub("", text).strip(" ()[]+-−–—:,")},
        sku=element.attr("data-sku"),
        price=price,
        availability="OutOfStock" if is_out else None,
    )


def _label_of(page: ScoredPage, control: Element) -> str | None:
    """A list's own label, or the first one near a radio button that is no button's."""
    label = None
    if control.tag == "select":
        label = control.closest("label") or _label_for(page, control)
    for around in list(control.ancestors)[:5]:
        labels = around.select("legend, label:not([for], :has(input))")
        label = label or next(iter(labels), None)
    if label is None:
        return control.attr("aria-label") or None
    return squeeze(copy.deepcopy(label).remove("select").text).strip(" *:：") or None


def _label_for(page: ScoredPage, control: Element) -> Element | None:
    id = control.attr("id")
    return page.tree.find("label", attrs={"for": id}) if id else None


def _with_query(url: str, chosen: dict[str, Any], prefix: str) -> str:
    parts = urlsplit(url)
    kept = [pair for pair in parse_qsl(parts.query) if not pair[0].startswith(prefix)]
    return parts._replace(query=urlencode([*kept, *chosen.items()]), fragment="").geturl()


def _text(value: object) -> str | None:
    if not isinstance(value, str):
        return None
    return squeeze(value.encode(errors="replace").decode()) or None


def _amount(value: object, *, in_cents: bool = False) -> str | None:
    amount = declared_amount(_text(value))
    return f"{Decimal(amount) / 100:.2f}" if amount and in_cents else amount


def _stock(*flags: object) -> str | None:
    flag = next((each for each in flags if isinstance(each, bool)), None)
    return None if flag is None else "InStock" if flag else "OutOfStock"

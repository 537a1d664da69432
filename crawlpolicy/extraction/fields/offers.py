"""What a product's structured data says about buying it."""

import re

from crawlpolicy.extraction.page.schema import Thing
from crawlpolicy.extraction.values.prices import DELIVERY, declared_amount

_IN_STOCK = re.compile(
    r"instock|limited|onlineonly|instoreonly|preorder|presale|backorder|madetoorder|^available"
)
_OUT_OF_STOCK = re.compile(r"outofstock|soldout|discontinued|unavailable|notavailable|^oos$")
_CHARGE = re.compile(rf"fee\b|installment|downpayment|{DELIVERY}", re.IGNORECASE)
_CONDITIONS = ("validForMemberTier", "referenceQuantity", "eligibleQuantity")
_NOT_NEW = re.compile(r"used|refurbished|damaged", re.IGNORECASE)
_FORMER = re.compile(r"ListPrice|Strikethrough|MSRP|SRP|Regular", re.IGNORECASE)


def offers_of(product: Thing) -> list[Thing]:
    """The single offers, then any aggregate of them."""
    offers = product.things("offers", "offer")
    return [inner for offer in offers for inner in offer.things("offers")] + offers


def is_new(offer: Thing) -> bool:
    return not _NOT_NEW.search(offer.text("itemCondition", inner="@id") or "")


def price_of(offer: Thing) -> str | None:
    texts = [offer.text("price", "lowPrice")]
    texts += [each.text("price", "minPrice") for each in _current(offer)]
    return next(filter(None, (declared_amount(text, currency_of(offer)) for text in texts)), None)


def former_price_of(offer: Thing) -> str | None:
    former = filter(_is_former, offer.things("priceSpecification"))
    return next((declared_amount(each.text("price"), currency_of(offer)) for each in former), None)


def currency_of(offer: Thing) -> str | None:
    stated = (each.text("priceCurrency") for each in (offer, *_current(offer)))
    return next(filter(None, stated), None)


def availability_of(offer: Thing) -> str | None:
    return stock_state(offer.text("availability", inner="@id"))


def stock_state(term: str | None) -> str | None:
    """Whatever can be ordered counts as in stock."""
    term = re.sub(r"[\s_-]", "", (term or "").lower())
    if _OUT_OF_STOCK.search(term):
        return "OutOfStock"
    return "InStock" if _IN_STOCK.search(term) else None


def _current(offer: Thing) -> list[Thing]:
    """The specifications of what the thing costs. Expired or conditional ones come last."""
    own = [
        each
        for each in offer.things("priceSpecification")
        if not _is_former(each) and not _is_charge(each)
    ]
    return sorted(own, key=lambda each: (not each.is_current, any(map(each.has, _CONDITIONS))))


def _is_charge(specification: Thing) -> bool:
    component = specification.text("priceComponentType", inner="@id") or ""
    is_typed = any(name.endswith("chargespecification") for name in specification.types)
    return is_typed or bool(_CHARGE.search(f"{component} {specification.text('name')}"))


def _is_former(specification: Thing) -> bool:
    return bool(_FORMER.search(specification.text("priceType", inner="@id") or ""))

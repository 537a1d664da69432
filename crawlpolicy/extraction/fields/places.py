"""Postal addresses, on one line."""

from crawlpolicy.extraction.page.schema import Thing

_PARTS = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")


def address_of(place: Thing) -> str | None:
    address = place.thing("address") or place
    parts = dict.fromkeys(filter(None, map(address.text, _PARTS)))
    return ", ".join(parts) or place.text("address")

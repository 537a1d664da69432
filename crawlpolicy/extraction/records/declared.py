"""The records that a page declares for search engines, or hands to its own scripts."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from turbohtml import Document

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields import offers
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.schema import NOTHING, Thing
from crawlpolicy.extraction.records.draft import Draft
from crawlpolicy.extraction.records.json_entries import Entry, all_arrays, read_entries
from crawlpolicy.extraction.values.prices import currency_code

_ASSIGNMENT = re.compile(
    r"""(?:window\.\w+|window\[['"]\w+['"]\]|(?:var|let|const) \w+)\s*=\s*(?=[{\[])"""
)
_NAME = re.compile(r"(?:product_?|display_?|job_?)?(?:name|title|headline)", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)


def listed_things(page: ScoredPage) -> list[Draft]:
    """The elements of the page's longest ItemList, as cards."""
    lists = [each.things("itemListElement") for each in page.schema.all(vocabulary.LIST)]
    drafts = [_card_of(page, element) for element in max(lists, key=len, default=[])]
    return [draft for draft in drafts if draft.fields["title"] or draft.link]


def embedded_entries(page: ScoredPage) -> list[Draft]:
    """The largest array of named things in the data from which a framework builds the page."""
    arrays = [
        each for data in script_data(page.tree) for each in all_arrays(data) if _are_named(each)
    ]
    best = max(arrays, key=lambda array: len(array) * min(len(array[0]), 10), default=[])
    return read_entries(best, page.url)


def script_data(
    tree: Document, mark: re.Pattern[str] | None = None, decoder: json.JSONDecoder = _DECODER
) -> Iterator[object]:
    """The JSON that each script with the *mark* holds, or assigns to a variable."""
    for script in tree.select('script:not([src], [type*="ld+json" i])'):
        text = script.text.lstrip()
        if mark and not mark.search(text):
            continue
        starts = [0]
        if not text.startswith(("{", "[")):
            starts = [match.end() for match in _ASSIGNMENT.finditer(text)][:20]
        for start in starts:
            with suppress(ValueError, RecursionError):
                yield decoder.raw_decode(text, start)[0]


def _are_named(entries: list[Entry]) -> bool:
    return bool(entries) and all(
        len(entry) > 1 and any(map(_NAME.fullmatch, entry)) for entry in entries[:3]
    )


def _card_of(page: ScoredPage, element: Thing) -> Draft:
    item = element.thing("item") or element
    offer = next(iter(offers.offers_of(item)), NOTHING)
    price = offers.price_of(offer)
    fields = {
        "title": item.text("name", "headline", "title") or element.text("name"),
        "summary": item.text("description"),
        "image": page.absolute(item.text("image", inner="url")),
        "date": page.date(item.text("datePublished", "startDate", "datePosted")),
        "price": price,
        "regular_price": offers.former_price_of(offer),
        "currency": currency_code(offers.currency_of(offer), page.places) if price else None,
        "availability": offers.availability_of(offer),
    }
    link = item.text("url") or element.text("url", "item", inner="@id") or offer.text("url")
    url = page.absolute(link)
    return Draft(fields=fields, link=url if url != page.url else None, source=item.element)

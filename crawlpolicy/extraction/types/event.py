"""Concerts, talks and other things with a time and a place."""

import re
from typing import Any

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.labels import Labels, named_text
from crawlpolicy.extraction.fields.places import address_of
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.values.spans import iso_span

START = re.compile(
    r"when|starts?|start (?:date|time)|dates?|date (?:and|&) time|wann"
    r"|datum|beginn|quand|fecha|data|дата"
)
VENUE = re.compile(
    r"venue|where|location|place|wo|ort|veranstaltungsort|lieu|où|lugar|luogo|local|место"
)
_TIME = re.compile(r"times?|hours|uhrzeit|zeit|heure|horaires?|hora(?:rio)?|время")
_END = re.compile(r"ends?|end (?:date|time)|until|ende|fin")
_ADDRESS = re.compile(r"address|adresse|dirección|indirizzo|endereço|adres|адрес")


def read(page: ScoredPage) -> dict[str, Any]:
    event = page.schema.first(vocabulary.EVENT)
    places = event.things("location")
    labels = page.view(Labels)
    start = page.date(event.text("startDate") or page.meta("event:start_time"))
    end = page.date(event.text("endDate") or page.meta("event:end_time"))
    if start is None:
        shown = _shown_times(page, labels)
        start = shown[0] if shown else None
        end = end or page.date(labels.get(_END)) or (shown[1] if shown[1:] > shown[:1] else None)
    named = next(filter(None, (place.text("name") for place in places)), None)
    venue = named or event.text("location") or labels.get(VENUE)
    address = next(filter(None, map(address_of, places)), None) or labels.get(_ADDRESS)
    return {
        "name": event.text("name") or page.title,
        "start": start,
        "end": end,
        "venue": venue or named_text(page, '[class*="venue" i], [class*="location" i]'),
        "address": address or named_text(page, 'address, [class*="address" i]'),
    }


def _shown_times(page: ScoredPage, labels: Labels) -> list[str]:
    times = [
        each for each in page.tree.select("time[datetime]") if not each.closest("aside, footer")
    ]
    marked = [
        found
        for each in times[:2]
        if each.parent == times[0].parent and (found := page.date(each.attr("datetime")))
    ]
    labelled = f"{labels.get(START) or ''} {labels.get(_TIME) or ''}"
    texts = [labelled, *(line.text[:300] for line in page.around_headline(3, 12))]
    written = (iso_span(text, page.dates) for text in texts)
    return marked or next(filter(None, written), [])

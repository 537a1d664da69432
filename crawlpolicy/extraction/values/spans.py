"""Stretches of time as events write them: `12-14 May 2025`, `14 May 2025, 7-9 pm`."""

import re

from crawlpolicy.extraction.values.dates import DateParser

_TO = r" ?(?:[-–—]|to|bis|au|al?|until) ?"
_DAY = r"(?<![\d:./-])(\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = r"([^\W\d]{3,})\.?"
# Each is rewritten as two whole dates.
_SHORT_FORMS = [
    (re.compile(form, re.IGNORECASE), whole)
    for form, whole in (
        (rf"{_DAY}{_TO}(\d\d?)(?:st|nd|rd|th|\.)? (?:de )?{_MONTH},? (?:de )?(\d{{4}})",
         r"\1 \3 \4; \2 \3 \4"),
        (rf"{_DAY} {_MONTH}{_TO}(\d\d?)\.? {_MONTH},? (\d{{4}})", r"\1 \2 \5; \3 \4 \5"),
        (rf"\b{_MONTH} (\d\d?){_TO}(\d\d?), ?(\d{{4}})", r"\2 \1 \4; \3 \1 \4"),
        (rf"\b{_MONTH} (\d\d?){_TO}{_MONTH} (\d\d?), ?(\d{{4}})", r"\2 \1 \5; \4 \3 \5"),
    )
]  # fmt: skip
_CLOCK = r"(\d\d?)(?:[:h](\d\d))? ?(?:([ap])\.?m\b\.?)?"
_HOURS = re.compile(rf"(?<![\d:./-]){_CLOCK}{_TO}{_CLOCK}(?![\d/-])", re.IGNORECASE)


def iso_span(text: str, parser: DateParser | None = None) -> list[str]:
    """The start and, if *text* gives one, the end."""
    parser = parser or DateParser()
    for form, whole in _SHORT_FORMS:
        text = form.sub(whole, text)
    moments = _dates(text, parser)
    hours = next((each for each in _HOURS.finditer(text) if each[5] or each[6]), None)
    if hours is None or len(moments) != 1:
        return moments[:2]
    first, last = int(hours[1]), int(hours[4])
    # In `7-9 pm` both hours are in the evening, but not in `11-2 pm`.
    half = hours[3] or (hours[6] if first % 12 <= last % 12 else None)
    clocks = (first, hours[2], half), (last, hours[5], hours[6])
    written = (f"{moments[0][:10]} {h}:{m or '00'}{f'{x}m' if x else ''}" for h, m, x in clocks)
    return _dates("; ".join(written), parser)


def _dates(text: str, parser: DateParser) -> list[str]:
    return [match.value for match in parser.find(text) if match.value and not match.is_relative]

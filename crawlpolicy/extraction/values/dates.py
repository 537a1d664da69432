"""Dates as sites write them, in ISO 8601. A date with no year is not read."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cached_property
from itertools import product

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.values import calendars
from crawlpolicy.extraction.values.date_words import DateWords, date_words, folded, numbered
from crawlpolicy.extraction.values.language import language_of
from crawlpolicy.extraction.values.relative_dates import RelativeDate

_PERSIAN_MONTHS = numbered(calendars.PERSIAN_MONTHS)
_ISLAMIC_MONTHS = numbered(calendars.ISLAMIC_MONTHS)
_LEVANTINE_MONTHS = numbered(calendars.LEVANTINE_MONTHS)
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_SHORT_YEAR = r"(?P<year>\d\d)(?![\w%]|[-/.:,]\d)"
_MONTH = r"(?P<month>[^\s\d.,:;/|()-]{2,13}|[ก-๛]{1,3}\.[ก-๛])\.?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|o|\.)?"
_DAY_AND_MONTH = r"(?P<day>[0-3]?\d)(?P<mark>[-/.]| \| ) ?(?P<month>[0-3]?\d)(?P=mark) ?"
_MONTH_AND_DAY = r"(?P<month>[01]?\d) ?[-/.月월] ?(?P<day>[0-3]?\d)(?!\d) ?[日일]?"
_TWO_WORD_MONTH = "|".join(name for name in _ISLAMIC_MONTHS | _LEVANTINE_MONTHS if " " in name)
# The surest first: of two that overlap, the earlier counts.
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?<!\d){_YEAR} ?[-/.年년] ?{_MONTH_AND_DAY}",
        rf"(?<![\d:]){_DAY}[ /-]?(?:de |of |d')?{_MONTH},?[ /-]?(?:del? |พ\.ศ\. ?|ماه )?{_YEAR}",
        rf"(?<![^\s\d.,:;/|(\[-]){_MONTH} {_DAY}(?: ?, ?| ){_YEAR}",
        rf"\b{_MONTH} {_DAY} \d\d:\d\d:\d\d (?:[a-z]{{3,4}} )?{_YEAR}",
        rf"(?<!\d)(?<!\d\.){_DAY_AND_MONTH}{_YEAR}",
        rf"(?<!\d){_YEAR}(?:\.| m\.|\. gada)?[ -]{_MONTH}[ -]{_DAY}(?![\d:])",
        rf"(?P<day>[0-3]?\d) thang (?P<month>[01]?\d),? (?:nam )?{_YEAR}",
        rf"(?P<day>[0-3]?\d) (?P<month>{_TWO_WORD_MONTH}),? {_YEAR}",
        rf"(?P<era>{'|'.join(calendars.ERAS)}) ?(?P<year>\d{{1,3}}|元) ?年 ?{_MONTH_AND_DAY}",
        rf"(?<![\w./-]){_DAY_AND_MONTH}{_SHORT_YEAR}",
        rf"(?<![\w:.]){_DAY}(?P<gap>[ -]){_MONTH}(?P=gap)'?{_SHORT_YEAR}(?! [^\W\d]{{4}})",
        rf"\b{_MONTH} {_DAY}(?:,? '|, ){_SHORT_YEAR}(?! [^\W\d]{{4}})",
    )
]
#: The forms that a text may have, by whether it has a whole year and whether it is ASCII.
_FORMS_OF = {
    (has_year, is_ascii): [
        form
        for form in _FORMS
        if has_year or _YEAR not in form.pattern
        if not (is_ascii and (_TWO_WORD_MONTH in form.pattern or "era" in form.groupindex))
    ]
    for has_year, is_ascii in product((False, True), repeat=2)
}
_TIME = re.compile(
    r"(?: ?г\.| ?r\.)?[\s,t|·•@–-]{0,4}(?:(?:at|um|a las|a|alle|as|om|o|в|kl\.?) )?(?<!\d)"
    r"([0-2]?\d)(?:[:h]([0-5]\d)(?::([0-5]\d))?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b)?"
    r"( ?\+[01]\d:[03]0\b)?"
)
# Words that belong to the date before them, and would otherwise pass for an author's name.
_TRAILER = re.compile(
    r"(?:\.? ?(?:gmt|utc|[ecmp][sd]?t|ces?t|ee?st|eet|[bijk]st|aes?t|mes?z|msk|wib"
    r"|uhr|года?|[гrр]\.|น\.)(?![^\W\d]| [^\W\d]+ [^\W\d]))*"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?")
_RFC_822 = re.compile(r"(?:\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d(?::\d\d)? (?:[A-Z]{3}|[+-]\d{4})")
_UNIX_DATE = re.compile(r"\w{3} (\w{3} \d\d?) (\d\d:\d\d:\d\d) (?:\w{3,4} )?(\d{4})")
_TWO_NUMBERS = re.compile(r"\d(?:\D{1,25}+\d|\d\D{1,25}+)\d|年 ?\d")
_WHOLE_YEAR = re.compile(_YEAR)
_CLOCK_UNITS = ("second", "minute", "hour")
_GREGORIAN_YEARS = range(1800, 2200)
_YEAR_FIRST = frozenset({"zh", "ja", "ko", "hu"})
# As in POSIX: 68 is 2068, and 69 is 1969.
_LAST_SHORT_YEAR = 68
_PERIOD = re.compile(r"P(?:0+Y)?(?:0+M)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:\.\d+)?S)?")
_CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+)(?:\.\d+)?")


@dataclass(frozen=True, slots=True)
class DateMatch:
    """A date, and where it stands in a text."""

    start: int
    end: int
    #: None for a relative date when the time of the fetch is not known.
    value: str | None
    is_relative: bool = False


@dataclass(frozen=True, kw_only=True)
class DateParser:
    """Reads dates by the conventions of one page."""

    #: Language codes without a region, the likeliest first. English is always understood.
    languages: tuple[str, ...] = ()
    #: Settles 03/04/2024, as in the United States.
    month_first: bool = False
    #: What "3 days ago" is counted from.
    now: datetime | None = None
    #: Several fields look for dates in the same lines.
    _found: dict[str, list[DateMatch]] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def words(self) -> DateWords:
        return date_words(tuple(dict.fromkeys((*self.languages, "en"))))

    def parse(self, text: str | None) -> str | None:
        """The first date in *text*, which may also be in a format meant for machines."""
        text = squeeze(text)[:200]
        with suppress(ValueError, OverflowError):
            if text[:2] in ("19", "20") and not text.isdecimal():
                moment = datetime.fromisoformat(text.replace(" UTC", "Z"))
                if _ISO.fullmatch(text):
                    return text
                return moment.isoformat()
            if _RFC_822.fullmatch(text):
                return parsedate_to_datetime(text).isoformat()
            if text.isdecimal() and len(text) in (10, 13) and text[0] == "1":
                return datetime.fromtimestamp(int(text[:10]), UTC).isoformat()
            if text.isdecimal() and len(text) == 8 and text[:2] in ("19", "20"):
                return date.fromisoformat(text).isoformat()
        matches = self.find(_UNIX_DATE.sub(r"\1 \3 \2", text))
        return next((match.value for match in matches if match.value), None)

    def find(self, text: str) -> list[DateMatch]:
        """Every date that *text* writes for people, in order."""
        if text not in self._found:
            plain = folded(text)
            found: list[DateMatch] = []
            for match in (*self._absolute(plain), *self._relative(plain)):
                if all(match.end <= each.start or each.end <= match.start for each in found):
                    found.append(match)
            self._found[text] = found and sorted(found, key=lambda match: match.start)
        return self._found[text]

    def relative_phrases(self, text: str) -> list[str]:
        """The words of each relative date in *text*."""
        return [text[match.start : match.end] for match in self._relative(folded(text))]

    def _absolute(self, text: str) -> Iterator[DateMatch]:
        if not _TWO_NUMBERS.search(text):
            return
        for form in _FORMS_OF[bool(_WHOLE_YEAR.search(text)), text.isascii()]:
            for match in form.finditer(text):
                with suppress(ValueError):
                    value, end = _with_time(self._day(match), text, match.end())
                    trailer = _TRAILER.match(text, end)
                    yield DateMatch(match.start(), trailer.end() if trailer else end, value)

    def _day(self, match: re.Match[str]) -> date:
        parts = match.groupdict()
        day, name = int(parts["day"]), parts["month"]
        year = int(parts["year"].replace("元", "1"))
        if name in _PERSIAN_MONTHS and year in calendars.HIJRI_YEARS:
            return calendars.from_persian(year, _PERSIAN_MONTHS[name], day)
        if name in _ISLAMIC_MONTHS:
            return calendars.from_islamic(year, _ISLAMIC_MONTHS[name], day)
        month = self._month(name)
        mark = parts.get("mark")
        if era := parts.get("era"):
            year += calendars.ERAS[era]
        elif year < 100:
            if mark == "." and len(match[0]) < 8 and not _stands_alone(match):
                raise ValueError("a version or a section number")
            if mark and len(parts["day"]) == 2 and _YEAR_FIRST.intersection(self.languages[:1]):
                year, day, mark = day, year, None
            year = self._whole_year(year)
        if mark and (month > 12 or (self.month_first and mark in "/-" and day <= 12)):
            day, month = month, day
        return self._gregorian(year, month, day, is_named=not name.isdecimal())

    def _month(self, name: str) -> int:
        if name.isdecimal():
            return int(name)
        if name in _LEVANTINE_MONTHS:
            return _LEVANTINE_MONTHS[name]
        name = name.replace(".", "")
        if name in self.words.months or name.isascii():
            return self.words.months.get(name, 0)
        # Many a script has only one language, so that a single word tells which.
        return date_words((language_of(name) or "en",)).months.get(name, 0)

    def _whole_year(self, year: int) -> int:
        if "th" in self.languages and year > 40:
            return 2500 + year
        if year > _LAST_SHORT_YEAR:
            return 1900 + year
        return 2000 + year

    def _gregorian(self, year: int, month: int, day: int, *, is_named: bool) -> date:
        if year in _GREGORIAN_YEARS:
            return date(year, month, day)
        if year in calendars.BUDDHIST_YEARS and (is_named or "th" in self.languages):
            return date(year - calendars.BUDDHIST_OFFSET, month, day)
        if year in calendars.HIJRI_YEARS and not is_named:
            if "fa" in self.languages:
                return calendars.from_persian(year, month, day)
            if "ar" in self.languages:
                return calendars.from_islamic(year, month, day)
        raise ValueError("no year of a known calendar")

    def _relative(self, text: str) -> Iterator[DateMatch]:
        # The longest first, so that "the day before yesterday" is not yesterday.
        ages = self.words.ages(text)
        for match, count, unit in ages and sorted(ages, key=lambda age: -len(age[0][0])):
            start, end = match.span()
            clock, parts = None, [(count, unit)]
            if unit == "named day":
                clock = _TIME.match(text, end)
                if clock is None and not _stands_alone(match):
                    continue  # As in "USA Today" and "Subscribe today".
            elif other := self.words.other_part(match, unit):
                start, end = min(start, other[0].start()), max(end, other[0].end())
                parts.append(other[1:])
            value = None
            if self.now:
                value = _before_all(self.now, parts)
                if clock:
                    value = _with_time(date.fromisoformat(value), text, end)[0]
                value = RelativeDate(value)
            if clock:
                end = clock.end()
            yield DateMatch(start, end, value, is_relative=True)


def seconds(text: str | None) -> int | None:
    """The length of `PT1M30S`, `1:30` or `90`."""
    match = _PERIOD.fullmatch(text.upper()) or _CLOCK.fullmatch(text) if text else None
    if match is None or len(match[0]) > 30:
        return None
    parts = zip(reversed(match.groups()), (1, 60, 3600, 86400), strict=False)
    return sum(int(part) * unit for part, unit in parts if part) or None


def _stands_alone(match: re.Match[str]) -> bool:
    """Whether the match is set off from any words beside it, but for a label such as "Posted"."""
    before = match.string[max(0, match.start() - 20) : match.start()].rstrip()
    before = before.removesuffix("posted").removesuffix("published").removesuffix("updated")
    before = before.removesuffix(" ")
    after = match.string[match.end() : match.end() + 3].lstrip()
    return not before[-1:].isalnum() and not after[:1].isalpha() and after[:1] not in ("'", "!")


def _with_time(day: date, text: str, position: int) -> tuple[str, int]:
    """The day with the time that stands at *position*, if one does, and where that ends."""
    clock = _TIME.match(text, position)
    if clock is None:
        return day.isoformat(), position
    hour = int(clock[1])
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4] == "p")
    if hour > 23:
        return day.isoformat(), position
    offset = (clock[5] or "").strip()
    return f"{day}T{hour:02}:{clock[2] or '00'}:{clock[3] or '00'}{offset}", clock.end()


def _before_all(now: datetime, parts: list[tuple[int, str]]) -> str:
    """It is as exact as its least exact part."""
    for count, unit in sorted(parts, key=lambda part: part[1] not in _CLOCK_UNITS):
        value = _before(now, count, unit)
        now = datetime.fromisoformat(value)
    return value


def _before(now: datetime, count: int, unit: str) -> str:
    """A day, or a moment for the units shorter than that."""
    if unit in _CLOCK_UNITS:
        return (now - timedelta(**{f"{unit}s": count})).isoformat(timespec="seconds")
    if unit in ("month", "year"):
        months = count * {"month": 1, "year": 12}[unit]
        year, month = divmod(now.year * 12 + now.month - 1 - months, 12)
        return date(year, month + 1, min(now.day, monthrange(year, month + 1)[1])).isoformat()
    if unit == "week":
        count *= 7
    return (now.date() - timedelta(count)).isoformat()

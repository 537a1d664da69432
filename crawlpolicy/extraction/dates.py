"""Dates as sites write them, in ISO 8601. A date with no year, or a relative one, is not read."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime

# A line a month, without accents. A word of three letters or more may also be an abbreviation.
_MONTH_NAMES = """
january januar janner janvier enero gennaio janeiro januari januara stycznia styczen ledna leden
 ocak ianuarie tammikuuta gener января январь січня ιανουαριου يناير ינואר जनवरी;
february februar fevrier febrero febbraio fevereiro februari februara lutego luty unora unor subat
 februarie helmikuuta febrer февраля февраль лютого φεβρουαριου فبراير פברואר फरवरी;
march marz maerz mrz mars marzo marco maart mrt marts maret marca marzec brezna brezen mart martie
 marcius maaliskuuta марта березня μαρτιου مارس מרץ मार्च;
april avril abril aprile aprila kwietnia kwiecien dubna duben nisan aprilie aprilis huhtikuuta
 апреля апрель квітня απριλιου ابريل אפריל अप्रैल;
may mai mayo maggio maio mei maj maja kvetna kveten mayıs majus toukokuuta maig мая май травня
 μαιου مايو מאי मई;
june juni juin junio giugno junho juna czerwca czerwiec cervna cerven haziran iunie junius
 kesakuuta juny июня июнь червня ιουνιου يونيو יוני जून;
july juli juillet julio luglio julho jula lipca lipiec cervence cervenec temmuz iulie julius
 heinakuuta juliol июля июль липня ιουλιου يوليو יולי जुलाई;
august aout agosto augustus augusti augusta agustus sierpnia sierpien srpna srpen agustos augusztus
 elokuuta августа серпня αυγουστου اغسطس אוגוסט अगस्त;
september septembre septiembre setiembre settembre setembro septembra wrzesnia wrzesien zari eylul
 septembrie szeptember syyskuuta setembre сентября сентябрь вересня σεπτεμβριου سبتمبر ספטמבר सितंबर;
october oktober octobre octubre ottobre outubro oktobra pazdziernika rijna rijen ekim octombrie
 lokakuuta октября октябрь жовтня οκτωβριου اكتوبر אוקטובר अक्टूबर;
november novembre noviembre novembro novembra listopada listopadu kasım noiembrie marraskuuta
 ноября ноябрь листопада νοεμβριου نوفمبر נובמבר नवंबर;
december dezember decembre diciembre dicembre dezembro desember decembra grudnia grudzien prosince
 prosinec aralık decembrie joulukuuta desembre декабря декабрь грудня δεκεμβριου ديسمبر דצמבר दिसंबर
"""
_YEAR = r"(?P<year>(?:1[89]|2[01])\d\d)(?!\d)"
_MONTH = r"(?P<month>[^\s\d.,:;/|()-]{2,13})\.?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|o|\.)?"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?<!\d){_YEAR} ?[-/.年년] ?(?P<month>[01]?\d) ?[-/.月월] ?"
        r"(?P<day>[0-3]?\d)(?!\d)[日일]?",
        rf"(?<![\d:]){_DAY}[ -]?(?:de |of )?{_MONTH},?[ -]?(?:del? )?{_YEAR}",
        rf"\b{_MONTH} {_DAY}(?:, ?| ){_YEAR}",
        rf"(?<![\d.])(?P<day>[0-3]?\d)(?P<mark>[-/.]) ?(?P<month>[0-3]?\d)(?P=mark) ?{_YEAR}",
        rf"(?<!\d){_YEAR}\. {_MONTH} {_DAY}(?!\d)",
        rf"(?P<day>[0-3]?\d) thang (?P<month>[01]?\d),? (?:nam )?{_YEAR}",
    )
]
_TIME = re.compile(
    r"[\s,t|·•@–-]{1,4}(?:(?:at|um|a las|a|alle|as|om|o|в|kl\.?) )?"
    r"([0-2]?\d)(?:[:h]([0-5]\d)(?::([0-5]\d))?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b)?"
    r"( ?\+[01]\d:[03]0\b)?"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?")
_RFC_822 = re.compile(r"(?:\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d(?::\d\d)? (?:[A-Z]{3}|[+-]\d{4})")
_ANY_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_ACCENTS = re.compile("[\u0300-\u036f\u0653-\u0655]")
_PERIOD = re.compile(r"P(?:0+Y)?(?:0+M)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:\.\d+)?S)?")
_CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+)(?:\.\d+)?")


def iso_date(text: str | None, *, month_first: bool = False) -> str | None:
    """The first date in *text*. *month_first* settles 03/04/2024, as in the United States."""
    if not text:
        return None
    text = text.strip()[:200]
    with suppress(ValueError, OverflowError):
        if text[:2] in ("19", "20") and not text.isdecimal():
            moment = datetime.fromisoformat(text.replace(" UTC", "Z"))
            return text if _ISO.fullmatch(text) else moment.isoformat()
        if _RFC_822.fullmatch(text):
            return parsedate_to_datetime(text).isoformat()
        if text.isdecimal() and len(text) in (10, 13) and text[0] == "1":
            return datetime.fromtimestamp(int(text[:10]), UTC).isoformat()
        if text.isdecimal() and len(text) == 8 and text[:2] in ("19", "20"):
            return date.fromisoformat(text).isoformat()
    return next(iter(iso_dates(text, month_first=month_first)), None)


def iso_dates(text: str, *, month_first: bool = False) -> list[str]:
    """Every written date in *text*, in order."""
    if not _ANY_YEAR.search(text):
        return []
    text = _folded(text)
    found: dict[int, str] = {}
    for form in _FORMS:
        for match in form.finditer(text):
            with suppress(ValueError):
                found.setdefault(match.start("year"), _moment(match, month_first))
    return [found[position] for position in sorted(found)]


def seconds(text: str | None) -> int | None:
    """The length of `PT1M30S`, `1:30` or `90`."""
    match = _PERIOD.fullmatch(text.upper()) or _CLOCK.fullmatch(text) if text else None
    if match is None or len(match[0]) > 30:
        return None
    parts = zip(reversed(match.groups()), (1, 60, 3600, 86400), strict=False)
    return sum(int(part) * unit for part, unit in parts if part) or None


def _moment(match: re.Match[str], month_first: bool) -> str:
    day = int(match["day"])
    month = int(match["month"]) if match["month"].isdecimal() else _MONTHS.get(match["month"], 0)
    mark = match.groupdict().get("mark")
    if mark and (month > 12 or (month_first and mark != "." and day <= 12)):
        day, month = month, day
    found = date(int(match["year"]), month, day).isoformat()
    clock = _TIME.match(match.string, match.end())
    if clock is None:
        return found
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    time = f"{hour:02}:{clock[2] or '00'}:{clock[3] or '00'}{(clock[5] or '').strip()}"
    return f"{found}T{time}" if hour < 24 else found


def _folded(text: str) -> str:
    text = text.lower()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    return " ".join(text.split())


def _months() -> dict[str, int]:
    named = [
        (name, number)
        for number, names in enumerate(_folded(_MONTH_NAMES).split(";"), 1)
        for name in names.split()
    ]
    short = {name[:length]: number for name, number in reversed(named) for length in (3, 4, 5)}
    return short | dict(named)


_MONTHS = _months()

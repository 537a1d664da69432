"""A column's type, decided from all of its values. What can be read in two ways stays text."""

import math
import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum, auto
from typing import Any

from crawlpolicy.export.text import text_of

#: Gives what a text means in one notation, or raises ValueError.
Notation = Callable[[str], Any]

# A double holds no more digits, and so neither does Excel.
MOST_DIGITS = 15
# Without a separator, this many digits are a barcode or an account, and no amount.
_CODE_DIGITS = 12
_LONGEST_TYPED = 40
_TEXT_FIELDS = re.compile(
    r"key|title|name|text|summary|snippet|markdown|author|thread|brand|caption"
    r"|(?:.*[\W_])?(?:sku|gtin\d*|mpn|ean|upc|isbn|issn|zip|(?:post|bar|zip)?code|phone|version)",
    re.IGNORECASE,
)
_PRICE_FIELDS = ("price", "regular_price")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?", re.ASCII)


class ColumnType(Enum):
    """What all the cells of a column hold."""

    TEXT = auto()
    BOOLEAN = auto()
    INTEGER = auto()
    NUMBER = auto()
    DATE = auto()
    #: A date and time with no zone.
    LOCAL_TIME = auto()
    UTC_TIME = auto()
    #: Times in UTC beside dates or local times, which no single type of Parquet's holds.
    MIXED_TIME = auto()


def _numbers(point: str, comma: str) -> Notation:
    """No number has a leading zero, so 0042 is none."""
    whole = rf"0|[1-9]\d*|[1-9]\d{{0,2}}(?:\{comma}\d{{3}})+"
    pattern = re.compile(rf"([-−]?)({whole})(?:\{point}(\d+))?", re.ASCII)

    def read(text: str) -> int | Decimal:
        if not (found := pattern.fullmatch(text)):
            raise ValueError(text)
        sign, digits, fraction = "-" if found[1] else "", found[2].replace(comma, ""), found[3]
        is_code = len(text) >= _CODE_DIGITS and text.isdigit()
        if is_code or len(digits) + len(fraction or "") > MOST_DIGITS:
            raise ValueError(text)
        return Decimal(f"{sign}{digits}.{fraction}") if fraction else int(sign + digits)

    return read


def _dates(pattern: str) -> Notation:
    compiled = re.compile(pattern, re.ASCII)

    def read(text: str) -> date:
        if not (found := compiled.fullmatch(text)):
            raise ValueError(text)
        return date(int(found["year"]), int(found["month"]), int(found["day"]))

    return read


def _iso(text: str) -> date:
    if not _ISO.fullmatch(text):
        raise ValueError(text)
    if len(text) == len("2000-01-01"):
        return date.fromisoformat(text)
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC) if moment.tzinfo else moment


_NOTATIONS = (
    _numbers(".", ","),
    _numbers(",", "."),
    _iso,
    _dates(r"(?P<day>\d\d?)([./-])(?P<month>\d\d?)\2(?P<year>\d{4})"),
    _dates(r"(?P<month>\d\d?)([/-])(?P<day>\d\d?)\2(?P<year>\d{4})"),
)


def plain(value: object) -> Any:
    """A field's value as None, a boolean, a number or text."""
    if isinstance(value, Decimal):
        value = float(value)
    if isinstance(value, date):
        return value.isoformat()
    is_number = type(value) is float and math.isfinite(value)
    if is_number or value is None or type(value) is bool:
        return value
    if type(value) is int and abs(value) < 10**MOST_DIGITS:
        return value
    text = text_of(value)
    # Half of a surrogate pair cannot be written.
    return text if text.isascii() else text.encode(errors="replace").decode()


class Column:
    """Sees each of a field's values, and keeps the notations that can read them all."""

    def __init__(self, name: str) -> None:
        #: The length of its longest text.
        self.width = 0
        self._is_text = bool(_TEXT_FIELDS.fullmatch(name))
        #: The types of the values that came as booleans and numbers.
        self._given = {ColumnType.NUMBER} if name in _PRICE_FIELDS else set()
        #: For each notation, the types that it has read, and the most decimals.
        self._read: dict[Notation, set[ColumnType]] = {each: set() for each in _NOTATIONS}
        self._decimals = dict.fromkeys(_NOTATIONS, 0)
        self._notations_disagree = False

    def add(self, value: Any) -> None:
        if type(value) is not str:
            if value is not None:
                self._given.add(_type_of(value))
            return
        self.width = max(self.width, len(value))
        if not self._is_text and (text := value.strip()):
            self._try_notations(text)

    @property
    def type(self) -> ColumnType:
        if self._is_text or (len(self._read) > 1 and self._notations_disagree):
            return ColumnType.TEXT
        return _common(self._given | self._read[self._notation])

    @property
    def decimals(self) -> int:
        """The most that one of its numbers was written with."""
        return self._decimals[self._notation]

    def reader(self, type_: ColumnType) -> Callable[[Any], Any]:
        """What turns this column's values into that type: its own, or text."""
        if type_ is ColumnType.TEXT:
            return lambda value: value if value is None or type(value) is str else text_of(value)
        notation = self._notation

        def read(value: Any) -> Any:
            if type(value) is str:
                value = notation(text) if (text := value.strip()) else None
            return float(value) if type(value) is Decimal else value

        return read

    @property
    def _notation(self) -> Notation:
        return next(iter(self._read))

    def _try_notations(self, text: str) -> None:
        meanings = set()
        for notation in list(self._read) if len(text) <= _LONGEST_TYPED else ():
            try:
                meaning = notation(text)
            except (ValueError, OverflowError):
                del self._read[notation]
                continue
            meanings.add(meaning)
            self._read[notation].add(_type_of(meaning))
            if type(meaning) is Decimal:
                decimals = -int(meaning.as_tuple().exponent)
                self._decimals[notation] = max(self._decimals[notation], decimals)
        self._is_text = not meanings
        self._notations_disagree |= len(meanings) > 1


_TYPES = {
    bool: ColumnType.BOOLEAN,
    int: ColumnType.INTEGER,
    float: ColumnType.NUMBER,
    Decimal: ColumnType.NUMBER,
    date: ColumnType.DATE,
}
# Each type with the others that it takes in, the narrowest first.
_WIDER = (
    (ColumnType.NUMBER, {ColumnType.INTEGER}),
    (ColumnType.LOCAL_TIME, {ColumnType.DATE}),
    (ColumnType.MIXED_TIME, {ColumnType.DATE, ColumnType.LOCAL_TIME, ColumnType.UTC_TIME}),
)


def _type_of(value: Any) -> ColumnType:
    if type(value) is datetime:
        return ColumnType.UTC_TIME if value.tzinfo else ColumnType.LOCAL_TIME
    return _TYPES[type(value)]


def _common(types: set[ColumnType]) -> ColumnType:
    if len(types) <= 1:
        return next(iter(types), ColumnType.TEXT)
    return next((wide for wide, others in _WIDER if types <= {wide, *others}), ColumnType.TEXT)

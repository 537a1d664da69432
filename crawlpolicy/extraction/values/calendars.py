"""Days of other calendars, as days of the Gregorian one."""

from datetime import date, timedelta

#: The Gregorian year before the first of each era that is counted in Gregorian months.
ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
BUDDHIST_OFFSET = 543
#: The years of about 1930 to 2070.
BUDDHIST_YEARS = range(2470, 2620)
HIJRI_YEARS = range(1310, 1500)

PERSIAN_MONTHS = """
فروردین; اردیبهشت; خرداد; تیر; مرداد, امرداد; شهریور; مهر; آبان; آذر; دی; بهمن; اسفند
"""
ISLAMIC_MONTHS = """
محرم; صفر; ربيع الأول; ربيع الآخر, ربيع الثاني; جمادى الأولى, جمادى الأول;
جمادى الآخرة, جمادى الآخر, جمادى الثانية; رجب; شعبان; رمضان; شوال; ذو القعدة, ذي القعدة;
ذو الحجة, ذي الحجة
"""
#: The Gregorian months, as Iraq and the Levant name them.
LEVANTINE_MONTHS = """
كانون الثاني; شباط; آذار; نيسان; أيار; حزيران; تموز; آب; أيلول; تشرين الأول; تشرين الثاني;
كانون الأول
"""
_PERSIAN_EPOCH = date(622, 3, 21)


def from_persian(year: int, month: int, day: int) -> date:
    """By the 33-year cycle, which agrees with Iran's official calendar throughout HIJRI_YEARS."""
    if not (1 <= month <= 12 and 1 <= day <= 30 + (month <= 6)):
        raise ValueError("no such day")
    before_year = 365 * (year - 1) + (8 * year + 21) // 33
    before_month = 30 * (month - 1) + min(month - 1, 6)
    return _PERSIAN_EPOCH + timedelta(before_year + before_month + day - 1)


def from_islamic(year: int, month: int, day: int) -> date:
    """By the Umm al-Qura calendar. Countries that sight the moon may differ from it by a day."""
    from hijridate import Hijri  # Few pages need its tables.

    try:
        return date(*Hijri(year, month, day).to_gregorian().datetuple())
    except OverflowError as error:
        raise ValueError("no such day") from error

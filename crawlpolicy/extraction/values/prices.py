"""Amounts of money, in any common way of writing them."""

import re
from decimal import Decimal

_SYMBOLS = {
    "USD": "US$ U$S", "CAD": "CA$ C$ CDN$", "AUD": "AU$ A$", "NZD": "NZ$", "HKD": "HK$",
    "SGD": "S$", "TWD": "NT$", "MXN": "MX$", "BRL": "R$", "EUR": "€ Euro euros", "GBP": "£",
    "JPY": "円", "CNY": "元 RMB", "KRW": "₩ 원", "INR": "₹", "RUB": "₽ руб", "UAH": "₴ грн",
    "KZT": "₸ тг", "PLN": "zł", "CZK": "Kč", "HUF": "Ft", "RON": "lei Lei", "BGN": "лв",
    "TRY": "₺ TL", "ILS": "₪", "VND": "₫ đ", "THB": "฿ บาท", "PHP": "₱", "NGN": "₦", "IDR": "Rp",
    "MYR": "RM", "SAR": "ر.س", "AED": "د.إ", "BDT": "৳", "GEL": "₾", "AZN": "₼",
    "CHF": "Fr SFr", "PEN": "S/", "HRK": "kn Kn", "GHS": "GH₵ ₵", "CRC": "₡", "PYG": "₲",
    "KES": "KSh Ksh", "TZS": "TSh", "UGX": "USh", "EGP": "ج.م E£", "RSD": "дин", "QAR": "ر.ق",
    "KWD": "د.ك", "MAD": "د.م", "BHD": "د.ب", "OMR": "ر.ع", "JOD": "د.أ", "TND": "د.ت", "ARS": "",
    "BYN": "", "CLP": "", "COP": "", "DKK": "", "ISK": "", "NOK": "", "PKR": "", "SEK": "",
    "ZAR": "",
}  # fmt: skip
_CODES = {sign: code for code, signs in _SYMBOLS.items() for sign in (code, *signs.split())}
#: Signs that several currencies share, by country or language. The key "" is the usual meaning.
_SHARED = {
    "$": {"": "USD", "ca": "CAD", "au": "AUD", "nz": "NZD", "mx": "MXN", "ar": "ARS", "cl": "CLP",
          "sg": "SGD", "hk": "HKD", "tw": "TWD", "co": "COP"},
    "kr": {"se": "SEK", "sv": "SEK", "no": "NOK", "nb": "NOK", "dk": "DKK", "da": "DKK",
           "is": "ISK"},
    "R": {"za": "ZAR", "af": "ZAR", "zu": "ZAR"},
    "¥": {"": "JPY", "cn": "CNY", "zh": "CNY"},
    "￥": {"": "JPY", "cn": "CNY", "zh": "CNY"},
    "ريال": {"": "SAR", "qa": "QAR", "om": "OMR", "ye": "YER"},
    "ریال": {"": "IRR"},
    "Rs": {"": "INR", "pk": "PKR", "lk": "LKR", "np": "NPR"},
}  # fmt: skip
_SIGN = "|".join(map(re.escape, sorted(sorted({*_CODES, *_SHARED} - {"R"}), key=len, reverse=True)))
# Only cents, thousands or a line of its own tell `R349` from the name of a model.
_RAND = r"R(?= ?\d+(?:[.,]\d\d|[ ,]\d{3})\b)|^R(?= ?\d\d+$)"
_NUMBER = (
    r"(?:[0٠۰][.,٫]\d{3,6}(?![\d.,])|\d{1,3}[.,]\d{4}(?![\d.,])|\d+٫\d{3}|\d+(?:\.\d+)?[万萬]\d{0,4}|"
    r"\d{1,3}(?:[,٬]\d{3})+[.٫]\d{3}(?![\d.,])"
    r"|(?:\d{1,3}(?:(?:[., '’٬]\d{3})+|(?:,\d\d)+,\d{3})(?!\d)|\d+)(?:[.,٫]\d\d?(?!\d))?)"
)
_FIRST = re.escape("".join(sorted({sign[0] for sign in (*_CODES, *_SHARED)})))
_LONGEST_SIGN = max(map(len, (*_CODES, *_SHARED)))
MONEY = re.compile(
    # This spares most places in a text the trial of every sign.
    rf"(?=[\d{_FIRST}])(?=\D{{0,{_LONGEST_SIGN + 2}}}+\d)(?:"
    rf"(?:(?<![^\W\d])|(?=[$€£¥₹]))(?P<before>{_SIGN}|{_RAND})\.? ?(?P<after_sign>{_NUMBER})"
    rf"|(?<![\d.,])(?P<number>{_NUMBER})(?:[,.:][-–]+)? ?(?P<after>{_SIGN})"
    # In `2 € 19,99` the sign is the second number's; in `149 € 199 €` each has its own.
    rf"(?![A-Za-z]|(?<=[$£]) ?\d| ?\d[\d.,]*+(?! ?(?:\d{{3}}[\d.,]* ?)?(?:{_SIGN}))))"
)
BARE_NUMBER = re.compile(rf"(?<![\w.,])(?:{_NUMBER})(?![\w%])")
#: A pattern for the words that make an amount the cost of delivery.
DELIVERY = (
    r"shipping|delivery|postage|p&p|versand\w*|liefer(?:ung|kosten)|livraison|frais de port"
    r"|env[ií]o|frete|portes|spedizione|verzend\w+|bezorg\w+|dostaw\w|wysyłk\w|doprav\w|poštovné"
    r"|frakt|fragt|toimitus\w*|szállítás\w*|kargo|доставк\w|μεταφορικά"
    r"|送料|运费|運費|배송비|الشحن|التوصيل"
)
_IN_THOUSANDTHS = ("KWD", "BHD", "OMR", "JOD", "TND")
_WITHOUT_CENTS = ("ARS", "CLP", "COP", "HUF", "IDR", "ISK", "JPY", "KRW", "VND")
_LONG_FRACTION = re.compile(r"(?<![\d.,])(?P<whole>\d[\d.,]*)(?P<mark>[.,])\d{3}(?![.,]?\d)")
_MYRIADS = re.compile(r"(\d+(?:\.\d+)?)[万萬](\d{0,4})")
_DECIMAL_COMMA = ("de", "fr", "it", "nl", "pt", "fi")
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_DIGIT = re.compile(r"\d")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_PLAIN = re.compile(r"\d{1,15}(?:\.\d{1,20})?")


def has_price(text: str) -> bool:
    # Most texts have no digit, which is quicker to see than that they have no price.
    return bool(_DIGIT.search(text) and MONEY.search(text))


def plain_digits(text: str) -> str:
    """With the digits of any script in ASCII, and without the marks that steer its direction."""
    if text.isascii():
        return text
    text = _DIRECTION_MARKS.sub("", text).replace("，", ",").replace("．", ".")
    return _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)


def written_amount(
    text: str | None, currency: str | None = None, language: str | None = None
) -> str | None:
    """The decimal string of a price written for people: `1.299,00 €` gives `1299.00`."""
    if not text:
        return None
    from price_parser import Price  # It is slow to load, and most sites show no prices.

    text = re.sub("['’٬]", "", plain_digits(text[:100]))
    if myriads := _MYRIADS.search(text):
        return f"{Decimal(myriads[1]) * 10_000 + int(myriads[2] or 0):.0f}"
    mark = None
    fraction = _LONG_FRACTION.search(text)
    if "٫" in text:
        text, mark = text.replace("٫", "."), "."
    elif fraction and _is_fraction(fraction, currency, language):
        mark = fraction["mark"]
    amount = Price.fromstring(text, decimal_separator=mark).amount
    if amount is None:
        return None
    if mark and currency not in _IN_THOUSANDTHS and amount == round(amount, 2):
        return f"{amount:.2f}"
    return f"{amount:f}"


def _is_fraction(number: re.Match[str], currency: str | None, language: str | None) -> bool:
    """Whether the three last digits are thousandths, as in `0.125`, and not a group of units."""
    if number["whole"] == "0" or (currency in _IN_THOUSANDTHS and number["mark"] == "."):
        return True
    if not number["whole"].isdecimal():
        return number["mark"] not in number["whole"]
    # Fuel and small parts are priced so.
    if number["mark"] == ",":
        return language in _DECIMAL_COMMA and currency == "EUR" and not number[0].endswith("0")
    is_local = language == "en" and currency in ("GBP", "USD", "AUD", "CAD", "NZD")
    return is_local and not number[0].endswith("00")


def declared_amount(text: str | None, currency: str | None = None) -> str | None:
    """The same for structured data, where a dot should be the decimal point."""
    if not (text and _PLAIN.fullmatch(text)):
        return written_amount(text, currency)
    fraction = text.partition(".")[2]
    if len(fraction) == 3 and currency in _WITHOUT_CENTS and not text.endswith(".000"):
        return text.replace(".", "")
    if len(fraction) == 3 and (currency in _IN_THOUSANDTHS or not text.endswith("0")):
        return text
    return f"{Decimal(text):.2f}" if len(fraction) > 2 else f"{Decimal(text):f}"


def currency_code(sign: str | None, places: tuple[str, ...] = ()) -> str | None:
    """The ISO 4217 code of *sign*; *places* are the page's country and language codes."""
    sign = (sign or "").strip().rstrip(".")
    if meanings := _SHARED.get(sign):
        return next((meanings[place] for place in (*places, "") if place in meanings), None)
    is_code = len(sign) == 3 and sign.isascii() and sign.isalpha()
    return _CODES.get(sign) or (sign.upper() if is_code else None)

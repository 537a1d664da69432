"""Dates, durations and prices."""

from random import Random

import pytest
from ada_url import check_url, normalize_url

from crawlpolicy.document.references import absolute
from crawlpolicy.extraction.values.dates import DateParser, seconds
from crawlpolicy.extraction.values.prices import (
    MONEY,
    currency_code,
    declared_amount,
    written_amount,
)
from crawlpolicy.extraction.values.spans import iso_span


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-05",
        "20240305",
        "Posted 2024/3/5",
        "Tuesday, March 5th, 2024",
        "5 Mar. 2024",
        "5. März 2024",
        "le 5 mars 2024",
        "5 de marzo de 2024",
        "5 de março de 2024",
        "5 marca 2024 r.",
        "5. března 2024",
        "5 марта 2024 г.",
        "5 Μαρτίου 2024",
        "٥ مارس ٢٠٢٤",
        "2024. március 5.",
        "2024年3月5日",
        "2024년 3월 5일",
        "5 tháng 3, 2024",
        "05.03.2024",
        "05/03/2024",
    ],
)
def test_one_day_in_many_locales(text):
    assert DateParser().parse(text) == "2024-03-05"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("05/03/2024", "2024-05-03"),
        ("25/03/2024", "2024-03-25"),
        ("05.03.2024", "2024-03-05"),
        ("3 juillet 2024 à 14h30", "2024-07-03T14:30:00"),
        ("Mar 5, 2024, 12:05 a.m.", "2024-03-05T00:05:00"),
        ("Tue, 05 Mar 2024 10:00:00 PST", "2024-03-05T10:00:00-08:00"),
        ("1709632800", "2024-03-05T10:00:00+00:00"),
        ("March 5, 2024 10:00 +02:00", "2024-03-05T10:00:00+02:00"),
        ("30 February 2024", None),
        ("0001-01-01T00:00:00", None),
        ("3 days ago", None),
        ("March 5", None),
        ("Top 10 films 2024", None),
    ],
)
def test_dates_on_an_american_page(text, expected):
    assert DateParser(month_first=True).parse(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12–14 May 2025", "2025-05-12 2025-05-14"),
        ("du 30 mai au 2 juin 2025", "2025-05-30 2025-06-02"),
        ("May 12-14, 2025", "2025-05-12 2025-05-14"),
        ("May 30 to June 2, 2025", "2025-05-30 2025-06-02"),
        ("14 May 2025, 7-9 pm", "2025-05-14T19:00:00 2025-05-14T21:00:00"),
        ("14 May 2025, 11-2 pm", "2025-05-14T11:00:00 2025-05-14T14:00:00"),
        ("14.05.2025, 18:00 bis 20:30", "2025-05-14T18:00:00 2025-05-14T20:30:00"),
        ("2025-05-14, ages 7-9", "2025-05-14"),
    ],
)
def test_spans(text, expected):
    assert iso_span(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [("PT1H2M3S", 3723), ("P0DT90.5S", 90), ("1:02:03", 3723), ("75", 75), ("long", None)],
)
def test_seconds(text, expected):
    assert seconds(text) == expected


@pytest.mark.parametrize(
    ("text", "places", "amount", "currency"),
    [
        ("$1,299.99", (), "1299.99", "USD"),
        ("$1,299.99", ("ca",), "1299.99", "CAD"),
        ("1.299,99 €", (), "1299.99", "EUR"),
        ("1 299 ₽", (), "1299", "RUB"),
        ("CHF 1'299.50", (), "1299.50", "CHF"),
        ("R$ 59,90", (), "59.90", "BRL"),
        ("₹1,29,999", (), "129999", "INR"),
        ("1,980円", (), "1980", "JPY"),
        ("499,- Kč", (), "499", "CZK"),
        ("499 kr", ("com", "sv"), "499", "SEK"),
        ("499 kr", (), "499", None),
        ("Pack of 2 € 19,99", (), "19.99", "EUR"),
    ],
)
def test_written_prices(text, places, amount, currency):
    match = MONEY.search(text)
    assert written_amount(match["after_sign"] or match["number"]) == amount
    assert currency_code(match["before"] or match["after"], places) == currency


@pytest.mark.parametrize(
    ("text", "currency", "expected"),
    [
        ("19.9", None, "19.9"),
        ("19.9900", None, "19.99"),
        ("19.990", "USD", "19.99"),
        ("19.990", "CLP", "19990"),
        ("12.750", "KWD", "12.750"),
        ("1.799", "EUR", "1.799"),
        ("19,90", None, "19.90"),
        ("ask", None, None),
    ],
)
def test_declared_prices(text, currency, expected):
    assert declared_amount(text, currency) == expected


def test_a_url_in_an_item_has_no_password():
    assert absolute("https://a.test/", "//u:pw@b.test/@ann") == "https://b.test/@ann"


def test_a_url_is_resolved_as_the_parser_would():
    parts = ["a", "B", ".", "..", "/", "-", "1", "0x1", "?", "#", "%2e", "xn--", " ", "é", ":"]
    random = Random(0)
    for _ in range(3000):
        host, path = ("".join(random.choices(parts[:size], k=3)) for size in (7, None))
        reference = f"https://{host}.example/{path}"
        expected = None
        if check_url(reference):
            expected = normalize_url(reference)
        assert absolute("https://site.example/", reference) == expected

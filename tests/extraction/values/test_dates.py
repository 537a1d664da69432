"""Dates in any language and calendar, and those that count from the time of the fetch."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest

from crawlpolicy.extraction.extract import run
from crawlpolicy.extraction.item import extract_item
from crawlpolicy.extraction.plan import Plan, ResponseFacts
from crawlpolicy.extraction.values.calendars import from_persian
from crawlpolicy.extraction.values.dates import DateParser
from crawlpolicy.extraction.values.relative_dates import without_relative_dates
from crawlpolicy.rules import Rules
from crawlpolicy.workers.pool import Pool
from tests.extraction.pages import PARAGRAPHS, PROSE, busy, document, fields_of, framed, json_ld

NOW = datetime(2024, 3, 31, 12, tzinfo=UTC)


def parse(language, text):
    parser = DateParser(languages=(language,), month_first=language == "en", now=NOW)
    return parser.parse(text)


def fetched(markup, kind, now=NOW, **plan):
    return run(replace(document(markup), fetched_at=now), Plan(kind=kind, **plan))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("th", "9 กรกฎาคม 2566"),
        ("en", "9 กรกฎาคม 2566"),
        ("th", "วันที่ 9 ก.ค. 2566"),
        ("th", "๙ กรกฎาคม พ.ศ. ๒๕๖๖"),
        ("th", "9 ก.ค. 66"),
        ("th", "09/07/2566"),
        ("fa", "۱۸ تیر ۱۴۰۲"),
        ("fa", "۱۴۰۲/۰۴/۱۸"),
        ("ar", "21 ذو الحجة 1444"),
        ("ar", "9 تموز 2023"),
        ("ja", "令和5年7月9日"),
        ("zh", "民國112年7月9日"),
        ("zh", "23-07-09"),
        ("hr", "9. srpnja 2023."),
        ("lt", "2023 m. liepos 9 d."),
        ("bn", "৯ জুলাই ২০২৩"),
        ("hi", "9 जुलाई 2023"),
        ("de", "09.07.23"),
        ("de", "9.7.23"),
        ("fr", "le 09/07/23"),
        ("en", "7/9/23"),
        ("en", "09-Jul-23"),
        ("en", "9 Jul 23"),
        ("en", "Sun, Jul 9 '23"),
    ],
)
def test_one_day_in_many_calendars(language, text):
    assert parse(language, text) == "2023-07-09"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Posted 3 days ago by Ann", "2024-03-28"),
        ("en", "an hour ago", "2024-03-31T11:00:00+00:00"),
        ("en", "2w ago", "2024-03-17"),
        ("en", "1 month ago", "2024-02-29"),
        ("en", "Yesterday at 4:25 PM", "2024-03-30T16:25:00"),
        ("en", "Ann · yesterday", "2024-03-30"),
        ("de", "vor einem Jahr", "2023-03-31"),
        ("de", "vorgestern", "2024-03-29"),
        ("fr", "il y a 3 jours", "2024-03-28"),
        ("es", "hace 3 días", "2024-03-28"),
        ("ru", "5 дней назад", "2024-03-26"),
        ("pl", "3 dni temu", "2024-03-28"),
        ("zh", "发表于3天前", "2024-03-28"),
        ("ja", "3日前", "2024-03-28"),
        ("ko", "3일 전", "2024-03-28"),
        ("ar", "منذ ٣ أيام", "2024-03-28"),
        ("en", "12/31/99", "1999-12-31"),
        ("hr", "9. listopada 2023.", "2023-10-09"),
        ("pl", "9 listopada 2023", "2023-11-09"),
        ("en", "5 min read", None),
        ("en", "USA Today", None),
        ("en", "Ships in 3 days", None),
        ("en", "Version 1.2.10 is out", None),
        ("en", "10.11.12.13", None),
        ("en", "March 5, 12 comments", None),
        ("en", "5 Mar 10:30", None),
        ("de", "Hier klicken", None),
        ("fa", "۳۱ اسفند ۱۴۰۲", None),
    ],
)
def test_relative_and_short_dates(language, text, expected):
    assert parse(language, text) == expected


@pytest.mark.parametrize("language", ["en", "de", "zh", "th", "fa", "ar", "xx"])
def test_any_mix_of_date_parts_gives_a_real_day_or_none(language):
    parts = (
        "0 1 9 31 99 999 1402 2024 2566 . / - : , ' may mär 年 月 日 前 令和 元 ago vor days years"
    )
    parts = [*parts.split(), " ", " ", "yesterday", "pm", "تیر", "رمضان", "ก.ค.", "٣", "İ", "²"]
    random = Random(language)
    found = [parse(language, "".join(random.choices(parts, k=7))) for _ in range(1500)]
    days = [datetime.fromisoformat(each) for each in found if each]
    assert days
    assert all(1000 < day.year < 2200 for day in days)


@pytest.mark.parametrize(
    ("year", "new_year"),
    [(1375, date(1996, 3, 20)), (1400, date(2021, 3, 21)), (1403, date(2024, 3, 20))],
)
def test_persian_new_year(year, new_year):
    assert from_persian(year, 1, 1) == new_year


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize(
    ("above", "below", "expected"),
    [
        ("", '<div class="wp-block-post-date"><time datetime="2021-05-06">May 6</time></div>', 1),
        ("", '<footer class="entry-footer"><time datetime="2021-05-06">May 6</time></footer>', 1),
        ("", "<p>Veröffentlicht am 06.05.21</p>", 1),
        ("<p>Updated June 1, 2022 · Published May 6, 2021</p>", "", 1),
        ("<p><span>06.05.2021</span><span>12 comments</span></p>", "", 1),
        ("<p>Updated June 1, 2022</p>", "", 0),
        ("<p>The old harbour was opened on 6 May 2021 by the mayor and her deputy.</p>", "", 0),
        ("", '<ul class="related"><li><a href="/b">More</a> <time>May 6, 2021</time></ul>', 0),
    ],
)
def test_the_date_of_a_long_post(frame, above, below, expected):
    long = "".join(f"<p>{number}. {PARAGRAPHS[number % 3]}</p>" for number in range(40))
    main = f'<div class="post"><h1>Ice</h1>{above}<div>{long}</div>{below}</div>'
    found = fields_of(frame(main), "article")["date_published"]
    assert found == ("2021-05-06" if expected else None)


@pytest.mark.parametrize("declared", ["1970-01-01T00:00:00Z", "2031-01-01", "{{ date }}", "null"])
def test_an_impossible_date_gives_way_to_the_shown_one(declared):
    head = json_ld({"@type": "Article", "datePublished": declared})
    page = framed(f"<h1>Ice</h1><p>May 6, 2021</p>{PROSE}", head)
    assert fetched(page, "article").fields["date_published"] == "2021-05-06"


def test_the_clock_in_a_masthead_is_not_the_date():
    page = framed(f"<p>Sunday, March 31, 2024</p><h1>Ice</h1>{PROSE}")
    assert fetched(page, "article").fields["date_published"] is None


def article(age, words="froze"):
    return framed(f'<h1>Ice</h1><p class="meta">{age} days ago</p><p>It {words}.</p>{PROSE}')


def thread(age, words="froze"):
    posts = (
        f'<div class="post"><a href="/u/{name}">{name}</a> <span>{age + days} days ago</span>'
        f'<div class="body">It {words}. {text}</div></div>'
        for name, days, text in zip(("ann", "bob", "cy"), (11, 1, 0), PARAGRAPHS, strict=True)
    )
    return framed(f"<h1>Ice</h1>{''.join(posts)}")


def test_relative_dates_count_from_the_fetch():
    fields = fetched(article(3), "article").fields
    assert fields["date_published"] == "2024-03-28"
    dates = [post["date"] for post in fetched(thread(3), "discussion").fields["posts"]]
    assert dates == ["2024-03-17", "2024-03-27", "2024-03-28"]


def test_without_the_time_of_the_fetch_they_are_not_read():
    result = fetched(article(3), "article", None)
    assert (result.fields["date_published"], result.relative_dates) == (None, None)


@pytest.mark.parametrize(("page", "kind"), [(article, "article"), (thread, "discussion")])
def test_only_an_edit_changes_a_page_with_relative_dates(page, kind):
    def stable(markup, days):
        now = NOW + timedelta(days)
        result = fetched(markup, kind, now, include=frozenset({"markdown"}))
        return without_relative_dates(result.fields, result.relative_dates)

    assert stable(page(9), 0) == stable(page(10), 1) == stable(page(9), 1)
    assert stable(page(9), 0) != stable(page(10, "thawed"), 1)


def test_a_rule_s_value_in_place_of_a_relative_date_still_counts():
    rules = Rules.parse({"date_published": "h1::text"})
    result = fetched(article(3), "article", rules=rules)
    assert without_relative_dates(result.fields, result.relative_dates)["date_published"] == "Ice"


def test_the_time_of_the_fetch_reaches_a_worker():
    async def extracted():
        pool = Pool(Plan(kind="article"), 1)
        try:
            return await pool.run(replace(document(article(3)), fetched_at=NOW), ResponseFacts())
        finally:
            await pool.close()

    with ThreadPoolExecutor() as thread_of_its_own:
        result = thread_of_its_own.submit(asyncio.run, extracted()).result()
    page = replace(document(article(3)), fetched_at=NOW)
    assert result == extract_item(page, ResponseFacts(), Plan(kind="article"))
    assert result.relative_dates == fetched(article(3), "article").relative_dates
    assert result.relative_dates["values"] == [(["date_published"], "2024-03-28")]


def test_a_day_in_the_address_is_better_than_a_rough_age():
    markup = framed(f'<h1>Ice</h1><p class="date">Posted 2 years ago</p>{PROSE}')
    page = replace(document(markup, "https://site.example/2022/01/15/ice"), fetched_at=NOW)
    assert run(page, Plan(kind="article")).fields["date_published"] == "2022-01-15"


@pytest.mark.parametrize(
    ("language", "phrase", "rest", "expected"),
    [
        ("en", "3\xa0weeks, 1\xa0day ago", "", "2024-03-09"),
        ("en", "1 year and 2 months ago", "", "2023-01-31"),
        ("en", "1 day, 13 hours ago", "", "2024-03-29"),
        ("en", "2 hours 5 minutes ago", "", "2024-03-31T09:55:00+00:00"),
        ("de", "vor 3 Wochen, 2 Tagen", "", "2024-03-08"),
        ("en", "2 hours ago", ", 5 min read", "2024-03-31T10:00:00+00:00"),
    ],
)
def test_an_age_in_two_parts(language, phrase, rest, expected):
    parser = DateParser(languages=(language,), now=NOW)
    assert parser.parse(f"Ann {phrase}{rest}") == expected
    assert parser.relative_phrases(f"Ann {phrase}{rest}")[0] == phrase

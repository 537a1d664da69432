import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlpolicy.policy.directives import Directives
from crawlpolicy.policy.outcomes import Outcome

NOW = datetime(2025, 1, 1, tzinfo=UTC)
BOTH = {"noindex": True, "nofollow": True}


def parse(*headers, **meta):
    return Directives.parse(meta.items(), headers, "CrawlPolicy")


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ([], {}),
        (["index, follow, noodp"], {}),
        (["NoIndex,NOFOLLOW"], BOTH),
        (["noindex nofollow"], BOTH),
        (["noindex; nofollow"], BOTH),
        (["none"], BOTH),
        (["noindex", "nofollow"], BOTH),
        (["all, none"], BOTH),
        (["max-image-preview: none"], {"max-image-preview": "none"}),
        (["max-snippet: 20, noarchive"], {"max-snippet": 20, "noarchive": True}),
        (["max-snippet:-1 max-video-preview:0"], {"max-video-preview": 0}),
        (["max-snippet:-1, max-snippet:50", "max-snippet:9"], {"max-snippet": 9}),
        (["max-snippet:many, max-snippet:-12, max-size:big, noai"], {"noai": True}),
        (["googlebot: noindex, nofollow", "noarchive"], {"noarchive": True}),
        (["crawl: noindex", "crawlpolicy-news: noindex"], {}),
        (["noarchive, otherbot: noindex"], {"noarchive": True}),
        (["otherbot: nosnippet, CRAWLPOLICY: noindex, nofollow"], BOTH),
        (["crawlpolicy/1.0:none"], BOTH),
        (["revisit-after: monthly, none"], BOTH),
        (["crawlpolicy: max-snippet: 5"], {"max-snippet": 5}),
        (["otherbot: unavailable_after: 25 Jun 2010 15:00:00 PST, noindex"], {}),
        (["unavailable_after: some day, none"], BOTH),
    ],
)
def test_headers(headers, expected):
    assert parse(*headers).as_dict() == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("25 Jun 2010 15:00:00 PST", "2010-06-25T15:00:00-08:00"),
        ("Fri, 25 Jun 2010 15:00:00 GMT", "2010-06-25T15:00:00+00:00"),
        ("Fri, 25 Jun 2010 15:00 +0200", "2010-06-25T15:00:00+02:00"),
        ("Friday, 25-Jun-10 15:00:00 GMT", "2010-06-25T15:00:00+00:00"),
        ("25-Jun-2010 15:00:00 EST", "2010-06-25T15:00:00-05:00"),
        ("25 Jun 2010", "2010-06-25T00:00:00+00:00"),
        ("2010-06-25", "2010-06-25T00:00:00+00:00"),
        ("2010-06-25T15:00:00Z", "2010-06-25T15:00:00+00:00"),
        ("2010-06-25 15:00:00.5-03:00", "2010-06-25T15:00:00.500000-03:00"),
    ],
)
@pytest.mark.parametrize(
    "rest", [", noarchive", " noarchive", ", max-snippet:-1, noarchive, a: none"]
)
def test_dates(written, expected, rest):
    directives = parse(f"unavailable_after: {written}{rest}")
    assert directives.as_dict() == {"noarchive": True, "unavailable_after": expected}


@pytest.mark.parametrize(
    ("general", "own", "expected"),
    [
        ("noindex, nofollow", "index", {"nofollow": True}),
        ("none", "follow", {"noindex": True}),
        ("none, noarchive", "all", {"noarchive": True}),
        ("all", "noindex", {"noindex": True}),
        ("noindex", "index, noindex", {"noindex": True}),
        ("max-snippet:5", "max-snippet:50", {"max-snippet": 50}),
        ("max-snippet:5", "max-snippet:-1", {}),
        ("max-image-preview:none", "max-image-preview:large", {"max-image-preview": "large"}),
    ],
)
def test_this_bot_overrides_per_directive(general, own, expected):
    assert parse(robots=general, crawlpolicy=own, googlebot="noai").as_dict() == expected
    assert parse(general, crawlpolicy=own).as_dict() == expected
    assert parse(f"crawlpolicy: {own}", robots=general).as_dict() == expected


@pytest.mark.parametrize(
    ("directives", "reason"),
    [
        (parse(robots="noindex"), "noindex in the robots meta tag"),
        (parse().stricter(parse("none")), "noindex in an X-Robots-Tag header"),
        (
            parse(crawlpolicy="unavailable_after: 2024-12-31"),
            "unavailable_after: 2024-12-31T00:00:00+00:00 in the crawlpolicy meta tag has passed",
        ),
    ],
)
def test_a_block_names_its_source(directives, reason):
    assert directives.judge(NOW) == (Outcome.META_BLOCKED, reason)


def test_other_directives_allow_an_item():
    assert parse("nofollow, noarchive, unavailable_after: 2025-01-02").judge(NOW).ok


WORDS = st.lists(
    st.sampled_from(
        [
            *("noindex", "index", "nofollow", "follow", "none", "all", "noarchive", "noai"),
            *("max-snippet:0", "max-snippet:1", "max-snippet:-1", "max-video-preview: 7"),
            *("max-image-preview:none", "max-image-preview:standard", "max-image-preview:large"),
            *("unavailable_after: 2030-01-01", "unavailable_after: Fri, 25 Jun 2010 15:00:00 PST"),
        ]
    ),
    max_size=6,
)
seeded = settings(derandomize=True, deadline=None)


@seeded
@given(WORDS, WORDS)
def test_within_a_tier_the_strictest_wins_in_any_order(first, second):
    merged = parse(*first).stricter(parse(*second))
    assert merged == parse(*second).stricter(parse(*first)) == merged.stricter(merged)
    assert merged == parse(", ".join(first + second)) == parse(*second, robots=" ".join(first))


@seeded
@given(WORDS, WORDS)
def test_own_values_hold_and_other_bots_change_nothing(general, own):
    text = ", ".join(own)
    assert (
        parse(crawlpolicy=text).as_dict().items()
        <= parse(*general, crawlpolicy=text).as_dict().items()
    )
    assert parse(f"otherbot: {text}", *general, otherbot=text) == parse(*general)


@seeded
@given(WORDS, st.text(max_size=20))
def test_anything_parsed_survives_json(words, noise):
    directives = parse(*words, f"unavailable_after: {noise}")
    assert json.loads(json.dumps(directives.as_dict())) == directives.as_dict()

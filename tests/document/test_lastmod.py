from datetime import datetime, timedelta

import pytest

from crawlpolicy.document.lastmod import if_over


@pytest.mark.parametrize(
    ("lastmod", "end"),
    [
        ("2024", "2025-01-01T12:00Z"),
        ("2024-02", "2024-03-01T12:00Z"),
        ("2024-02-10", "2024-02-11T12:00Z"),
        ("2024-02-10T00:00:00+00:00", "2024-02-11T12:00Z"),
        ("2024-02-10T09:30+02:00", "2024-02-10T07:31Z"),
        ("2024-02-10t09:30:05z", "2024-02-10T09:30:06Z"),
        ("2024-02-10 09:30:05", "2024-02-10T21:30:06Z"),
    ],
)
def test_a_lastmod_is_over_when_it_is_in_every_zone(lastmod, end):
    end = datetime.fromisoformat(end)
    assert if_over(lastmod, end) == lastmod
    assert if_over(lastmod, end - timedelta(seconds=1)) is None


@pytest.mark.parametrize("lastmod", [None, "", "daily", "2024-13", "0000", "9999-12-31"])
def test_what_names_no_time_in_the_past_is_never_over(lastmod):
    assert if_over(lastmod) is None

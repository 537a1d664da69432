from datetime import UTC, datetime

import pytest

from crawlpolicy.policy.responses import Action, retry_after, rule_status

NOW = datetime(2030, 1, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("statuses", "action", "outcome"),
    [
        ((200, 204, 301, 304), Action.ACCEPT, "OK"),
        ((429,), Action.SLOW_DOWN, "RATE_LIMITED"),
        ((503,), Action.STOP, "HOST_STOPPED"),
        ((408, 500, 502, 504, 599, 999), Action.BACK_OFF, "HTTP_ERROR"),
        ((401, 403), Action.SKIP, "ACCESS_DENIED"),
        ((400, 404, 410, 451), Action.SKIP, "HTTP_ERROR"),
    ],
)
def test_the_table(statuses, action, outcome):
    for status in statuses:
        ruling = rule_status(status, False)
        assert (ruling.action, ruling.verdict.outcome) == (action, outcome)
        assert str(status) in ruling.verdict.reason


def test_a_503_can_be_waited_out():
    assert rule_status(503, True).retried
    assert not rule_status(503, False).retried


@pytest.mark.parametrize(
    ("value", "server_date", "seconds"),
    [
        ("120", None, 120),
        (" 1.5 ", None, 1.5),
        ("Tue, 01 Jan 2030 12:00:30 GMT", None, 30),
        ("Tuesday, 01-Jan-30 12:00:30 GMT", None, 30),
        ("Tue Jan  1 12:00:30 2030", None, 30),
        ("Tue, 01 Jan 2030 11:00:00 GMT", None, 0),
        ("Tue, 01 Jan 2030 11:00:30 GMT", "Tue, 01 Jan 2030 11:00:00 GMT", 30),
        ("Tue, 01 Jan 2030 12:00:30 GMT", "Tue, 01 Jan 2030 12:00:20 GMT", 30),
        *((junk, None, 0) for junk in ("", "soon", "-5", "nan", "inf", "٣")),
    ],
)
def test_retry_after(value, server_date, seconds):
    assert retry_after(value, NOW, server_date) == seconds

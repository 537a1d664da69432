from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlpolicy.policy.pace import Pace, back_off

seconds = st.floats(0, 30)
answers = st.lists(st.tuples(st.booleans(), st.floats(0, 5)), max_size=60)
quick = settings(derandomize=True, max_examples=150, deadline=None)


def play(pace, history):
    """Send each request when it is due, and yield the gap before and after its answer."""
    now = 0.0
    for limited, took in history:
        sent_at = max(now, pace.ready_at)
        now = sent_at + took
        before = pace.gap
        pace.answered(took)
        pace.slow_down(now, sent_at) if limited else pace.succeeded(sent_at)
        pace.ended(now)
        yield limited, before, pace.gap, now


@quick
@given(seconds, seconds, answers)
def test_the_gap_is_never_below_the_delay_or_the_crawl_delay(delay, crawl_delay, history):
    pace = Pace(delay, crawl_delay)
    for *_, now in play(pace, history):
        assert pace.ready_at >= now + max(delay, crawl_delay)


@quick
@given(seconds, answers)
def test_a_429_at_least_halves_the_rate(delay, history):
    steady = [(limited, 0.0) for limited, _ in history]
    for limited, before, after, _ in play(Pace(delay), steady):
        assert after >= max(1, 2 * before) or not limited


@quick
@given(seconds, answers)
def test_a_success_shortens_the_gap_by_a_quarter_at_most(delay, history):
    steady = [(limited, 0.0) for limited, _ in history]
    for _, before, after, _ in play(Pace(delay), steady):
        assert after >= 0.75 * before or before < 0.01


@quick
@given(st.lists(st.floats(0, 5), min_size=1, max_size=20))
def test_response_times_count_unless_the_delay_is_zero(times):
    paced, unpaced = Pace(0.01), Pace(0)
    for took in times:
        paced.answered(took)
        unpaced.answered(took)
    assert paced.gap >= sum(times[-5:]) / len(times[-5:]) - 1e-9
    assert unpaced.gap == 0


@quick
@given(st.lists(st.booleans(), max_size=8))
def test_enough_successes_undo_any_429s(limited):
    history = [(each, 0.0) for each in limited] + [(False, 0.0)] * 400
    assert [*play(Pace(0), history)][-1][2] == 0


def test_requests_that_were_under_way_together_slow_it_once():
    pace = Pace(0)
    for now in (1.0, 1.1, 1.2):
        pace.slow_down(now, sent_at=0.5)
    pace.succeeded(sent_at=0.5)
    assert pace.gap == 1


def test_a_rest_is_never_shortened():
    pace = Pace(2)
    pace.rest(100, 60)
    pace.rest(101, 1)
    pace.ended(102)
    assert pace.ready_at == 160


@pytest.mark.parametrize("rate", [1, 2, 5, 10])
@pytest.mark.parametrize("burst", [1, 5])
def test_it_settles_below_a_hidden_limit(rate, burst):
    pace, now, tokens, log = Pace(0), 0.0, burst, []
    for _ in range(1000):
        sent_at = max(now, pace.ready_at)
        tokens = min(burst, tokens + (sent_at + 0.002 - now) * rate)
        now = sent_at + 0.002
        if allowed := tokens >= 1:
            tokens -= 1
            pace.succeeded(sent_at)
        else:
            pace.slow_down(now, sent_at)
        pace.ended(now)
        log.append(allowed)
    assert log.count(False) < 50
    assert log.count(True) / now > 0.55 * rate


def test_back_off_doubles_from_one_second():
    rests = [back_off(attempts) for attempts in range(1, 6)]
    assert rests[0] == 1
    assert all(later == 2 * earlier for earlier, later in pairwise(rests))

import pytest

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.reporting.logs import printable
from crawlpolicy.reporting.progress import Rate, progress_line
from crawlpolicy.reporting.snapshot import HostWait, Snapshot, pages_left
from crawlpolicy.reporting.wording import duration, meaning, size
from crawlpolicy.store.records import Counts


def test_every_outcome_has_words_of_its_own():
    assert len({meaning(outcome).words for outcome in Outcome}) == len(Outcome)


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(-1, "0.0 s"), (9.96, "10 s"), (59.7, "1 min 0 s"), (7380, "2 h 3 min"), (3e5, "3 days")],
)
def test_durations(seconds, text):
    assert duration(seconds) == text


def test_sizes():
    assert list(map(size, [12, 999_999, 2.5e9])) == ["12 B", "1 MB", "2.5 GB"]


def test_what_a_terminal_would_act_on_is_spelt_out():
    text = "é\x1b]0;title\x07\r\n\x9b2J\u202e\ud800"
    assert printable(text) == r"é\x1b]0;title\x07\r\n\x9b2J\u202e\ud800"


def test_the_rate_is_recent_and_leaves_out_what_was_resumed():
    rate = Rate()
    assert rate.measure(0, 5000) == 0
    assert rate.measure(10, 5100) == 10
    assert [rate.measure(now, 5100) for now in (20, 30, 40)] == [5, 0, 0]


def test_a_progress_line_names_the_longest_wait():
    counts = Counts(outcomes={"PENDING": 1200}, pages=30, items=1)
    waits = [HostWait("a.test", 2, "delay"), HostWait("b.test", 90, "Retry-After")]
    assert progress_line(Snapshot(counts, 0, waits), 0.5) == (
        "30 pages, 1 item, 1,200 queued, 30 pages/min; "
        "b.test waits 1 min 30 s (Retry-After), with 1 more host waiting"
    )


@pytest.mark.parametrize(
    ("limits", "left"),
    [((None, None), "40 min 0 s"), ((60, None), "1 min 0 s"), ((None, 2), "1 min 0 s")],
)
def test_the_time_left_follows_the_queue_or_a_nearer_limit(limits, left):
    counts = Counts(outcomes={"PENDING": 1200}, pages=30, items=1)
    line = progress_line(Snapshot(counts, 0, [], pages_left(counts, *limits)), 0.5)
    assert line.endswith(f"30 pages/min, about {left} left")

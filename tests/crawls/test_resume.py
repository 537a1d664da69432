"""The same command goes on where it stopped."""

import os
import signal
import threading
from collections import Counter
from pathlib import Path

import pytest

from benchmarks import kills
from tests.harness import fan, gaps, page, prose, status

SIZE = 120
PATHS = sorted(f"/{n}" for n in range(SIZE))


class Tree:
    """A site that answers `allowed` requests for pages, and keeps the rest waiting."""

    def __init__(self, serve, allowed=SIZE * 10):
        self.passes = threading.Semaphore(allowed)
        self.server = serve(dict.fromkeys(PATHS, self.answer))
        self.job = {"seeds": self.server.url("/0"), "concurrency": 4, "extract": "page"}

    def answer(self, request):
        self.passes.acquire()
        n = int(request.path[1:])
        children = [f"/{k}" for k in range(3 * n + 1, 3 * n + 4) if k < SIZE]
        return page(*children, text=prose(n, 40), delay=0.02)

    def open(self):
        self.passes.release(SIZE * 10)


@pytest.mark.parametrize(
    ("stop", "feed"),
    [(signal.SIGINT, "-O"), (signal.SIGTERM, "-o"), (signal.SIGKILL, "-O"), (signal.SIGKILL, "-o")],
    ids=lambda value: getattr(value, "name", value),
)
def test_after_a_signal(serve, crawl, stop, feed):
    tree = Tree(serve, allowed=50)
    process = crawl.start(**tree.job, feed=feed).until(lambda: len(tree.server.pages()) > 50)
    # Feeds see only what the store has, so this much is sure to have been saved.
    process.until(lambda: crawl.feed.exists() and crawl.feed.read_text().count("\n") >= 10)
    process.signal(stop)
    if stop != signal.SIGKILL:
        process.until(lambda: stop.name in process.stderr)
    tree.open()
    first = process.wait()
    assert first.code == (-stop if stop == signal.SIGKILL else 3)
    assert "Traceback" not in first.stderr
    assert len(tree.server.pages()) < SIZE

    run = crawl(**tree.job, feed=feed)
    assert "resum" in run.output.lower()
    assert list(run.outcomes.values()) == ["OK"] * SIZE
    again = len(tree.server.pages()) - SIZE
    if stop == signal.SIGKILL:
        assert again <= 50 + 4 - 10
        assert (run.paths if feed == "-O" else sorted(set(run.paths))) == PATHS
    else:
        assert again <= 4
        assert run.paths == PATHS


@pytest.mark.parametrize("feed", ["-O", "-o"])
def test_after_a_full_disk(serve, crawl, feed):
    tree = Tree(serve)
    first = crawl(**tree.job, feed=feed, max_file_size=300_000, code=None)
    assert first.code in (1, 3)
    assert tree.server.pages()

    run = crawl(**tree.job, feed=feed)
    assert run.paths == PATHS
    assert list(run.outcomes.values()) == ["OK"] * SIZE
    assert Counter(tree.server.pages())["/0"] <= 2


def test_a_rest_outlasts_a_kill(serve, crawl):
    site = serve({"/": [status(429, {"Retry-After": "6"}), page()]})
    other = serve({"/": page("/1", delay=1), "/1": [page(delay=100), page()]}, address="127.0.0.2")
    job = {"seeds": [site.url(), other.url()]}
    process = crawl.start(**job).until(lambda: site.pages() and "/1" in other.pages())
    process.signal(signal.SIGKILL).wait()

    assert crawl(**job).paths == ["/", "/", "/1"]
    assert gaps(site.requests("/"))[0] >= 6


def test_a_limit_holds_across_a_kill(serve, crawl):
    site = serve(fan(60, delay=0.03))
    job = {"seeds": site.url(), "max_process": 40, "concurrency": 2}
    crawl.start(**job).until(lambda: len(site.pages()) > 20).signal(signal.SIGKILL).wait()

    run = crawl(**job)
    assert len(run.paths) == len(set(run.paths)) == 40


def test_kills_at_random_moments_lose_and_repeat_no_item(crawl):
    result = kills.measure(crawl, pages=400, kills=4, seed=1)

    assert result.kills == 4
    assert (result.missing_items, result.extra_items, result.wrong_rows) == (0, 0, 0)


def test_sigterm_to_every_process_loses_no_item(serve, crawl):
    tree = Tree(serve, allowed=50)
    process = crawl.start(**tree.job).until(lambda: len(tree.server.pages()) > 50)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    assert children
    for pid in [*map(int, children), process.pid]:
        os.kill(pid, signal.SIGTERM)
    tree.open()
    assert process.wait().code == 3

    assert crawl(**tree.job).paths == PATHS

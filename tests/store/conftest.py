from contextlib import ExitStack, closing
from time import monotonic

import pytest

from crawlpolicy.store.location import connect
from tests.store.workers import Worker


@pytest.fixture(params=["folder", "postgresql"])
def state(request, tmp_path):
    """An empty state on each engine."""
    return str(tmp_path) if request.param == "folder" else request.getfixturevalue("postgresql")


@pytest.fixture
def database(state):
    with closing(connect(state, create=True)) as opened:
        yield opened


@pytest.fixture
def join():
    """Starts a `Worker` that lasts as long as the test."""
    with ExitStack() as workers:

        def start(state, *, launched=None, **options):
            worker = Worker(state, launched or monotonic(), **options)
            return workers.enter_context(closing(worker))

        yield start

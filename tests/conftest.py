from contextlib import ExitStack

import pytest

from tests.harness import Runner, Server


@pytest.fixture
def serve():
    """Starts a `Server` that lasts as long as the test."""
    with ExitStack() as servers:
        yield lambda *args, **options: servers.enter_context(Server(*args, **options))


@pytest.fixture
def crawl(tmp_path):
    """A `Runner` with a state of its own."""
    with Runner(tmp_path / "crawl") as runner:
        yield runner

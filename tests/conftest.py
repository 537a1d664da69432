from contextlib import ExitStack

import pytest

from tests.harness import Runner, Server
from tests.harness.forks import Forks
from tests.harness.postgresql import Cluster
from tests.harness.runner import clean_environment


@pytest.fixture
def serve():
    """Starts a `Server` that lasts as long as the test."""
    with ExitStack() as servers:
        yield lambda *args, **options: servers.enter_context(Server(*args, **options))


@pytest.fixture(scope="session")
def forks():
    with Forks(clean_environment()) as forks:
        yield forks


@pytest.fixture
def crawl(tmp_path, serve, forks):
    """A `Runner` with a state of its own. Its commands end before the servers free their ports."""
    with Runner(tmp_path / "crawl", forks=forks) as runner:
        yield runner


@pytest.fixture(scope="session")
def cluster():
    """A PostgreSQL server, which a test may stop if it starts it again."""
    with Cluster() as server:
        yield server


@pytest.fixture
def postgresql(cluster):
    """The URL of a new, empty database."""
    return cluster.create_database()

"""A state that cannot be used is named in one line, without its password."""

from contextlib import closing

import pytest

from crawlpolicy.store.database import StoreError
from crawlpolicy.store.location import connect
from tests.harness.ports import OWN_ADDRESS, refusing
from tests.harness.postgresql import PASSWORD, query


def refusal(state):
    with pytest.raises(StoreError) as caught:
        connect(state, create=True)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "state",
    [
        "postgresql://ann:hun@ter2@{place}/crawl",
        "postgresql://{host}:hun/ter2@{place}/crawl",
        "postgresql://ann:hun%ter2@{place}/crawl",
        "postgresql://{host}:hunter2/crawl",
        "postgresql://ann:hunter2@{place}/crawl?colour=red",
        "postgresql:/ann:hunter2@{place}/crawl",
        "postgresql//ann:hunter2@{place}/crawl",
        "ann:hunter2@{place}/crawl",
        "mysql://ann:hunter2@{place}/crawl",
        "host={host} password=hunter2",
    ],
)
def test_a_malformed_url(state, cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    message = refusal(state.format(host=OWN_ADDRESS, place=f"{OWN_ADDRESS}:{cluster.port}"))
    assert "postgresql://" in message
    assert "ter2" not in message
    assert list(tmp_path.iterdir()) == []


def test_a_server_that_refuses(cluster):
    query(cluster.url(), "CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    with refusing() as closed:
        causes = {
            f"postgresql://crawler:{PASSWORD}@{closed}/postgres": "refused",
            cluster.url("absent"): "not exist",
            cluster.url("latin"): "UTF8",
        }
        for state, cause in causes.items():
            assert cause in (message := refusal(state))
            assert PASSWORD not in message


def test_a_user_needs_no_more_than_a_schema(postgresql):
    query(postgresql, "CREATE USER guest PASSWORD 'visitor'")
    state = postgresql.replace(f"crawler:{PASSWORD}", "guest:visitor")
    assert "permission denied" in refusal(state)

    query(postgresql, "CREATE SCHEMA crawlpolicy AUTHORIZATION guest")
    with closing(connect(state, create=True)) as database:
        assert not database.is_running(1)

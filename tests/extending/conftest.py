import json
from functools import partial
from pathlib import Path

import pytest


@pytest.fixture
def crawl(crawl):
    """Its crawls can import `components`."""
    crawl.start = partial(crawl.start, env={"PYTHONPATH": str(Path(__file__).parent)})
    return crawl


@pytest.fixture
def seen(tmp_path):
    """Reads what the components have seen since it was last called."""
    path = tmp_path / "seen.jsonl"

    def read():
        lines = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return list(map(json.loads, lines))

    read.path = path
    return read


@pytest.fixture
def exported(crawl):
    def export():
        return list(map(json.loads, crawl.command("export", "-O", "-:jsonl").stdout.splitlines()))

    return export

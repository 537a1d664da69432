"""Public test sets, read from a folder beside the checkout or from CRAWLPOLICY_TEST_DATA."""

import json
import lzma
import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("CRAWLPOLICY_TEST_DATA", Path(__file__).parents[2] / "shared/data"))


def rows(name):
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"the public test set {name} is absent; set CRAWLPOLICY_TEST_DATA")
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]

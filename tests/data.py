"""Public test sets, read from a folder beside the checkout or from CRAWLPOLICY_TEST_DATA."""

import json
import lzma
import os
from itertools import islice
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("CRAWLPOLICY_TEST_DATA", Path(__file__).parents[2] / "shared/data"))


def rows(name, every=1):
    path = FOLDER / name
    if not path.exists():
        reason = f"the public test set {name} is absent; set CRAWLPOLICY_TEST_DATA"
        if os.environ.get("CI"):
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)
    with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as lines:
        return [json.loads(line) for line in islice(lines, 0, None, every)]

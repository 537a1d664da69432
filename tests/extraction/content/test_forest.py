from math import exp
from random import Random

import pytest

from crawlpolicy.extraction.content.learned.forest import Forest


@pytest.mark.parametrize("rows", [1, 7, 300])
def test_all_rows_at_once_equal_one_by_one(rows):
    random = Random(rows)
    columns = {name: random.randbytes(rows) for name in "abc"}
    questions = [(random.choice("abc"), random.randrange(256)) for _ in range(20)]
    trees = [(random.sample(range(20), 6), random.randbytes(64).hex()) for _ in range(10)]

    def chance(row):
        total = 0
        for asked, leaves in trees:
            answers = [
                columns[name][row] > border for name, border in (questions[n] for n in asked)
            ]
            total += bytes.fromhex(leaves)[int("".join(str(int(each)) for each in answers), 2)]
        return 1 / (1 + exp(12 - total * 0.01))

    forest = Forest({"questions": questions, "trees": trees, "scale": 0.01, "bias": -12})
    assert forest.predict(columns) == pytest.approx([chance(row) for row in range(rows)])

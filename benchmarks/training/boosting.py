"""Fits oblivious trees with CatBoost and writes them as `learned.forest` reads them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from catboost import CatBoostClassifier

from benchmarks.training.examples import Example
from crawlpolicy.extraction.content.learned.forest import Columns

_LIGHT_LINE = 3.0


def fit_forest(
    examples: Sequence[Example],
    columns: Mapping[Example, Columns],
    trees: int,
    rate: float,
    damping: float = 300,
) -> dict[str, Any]:
    examples = [example for example in examples if example.labels]
    names = list(columns[examples[0]])
    joined = [b"".join(columns[example][name] for example in examples) for name in names]
    matrix = np.stack([np.frombuffer(column, np.uint8) for column in joined], axis=1)
    labels = np.concatenate([example.labels for example in examples])
    weights = np.concatenate([example.weights for example in examples])
    # Most lines are short and count for little, so a reweighted sample of those will do.
    rows = np.random.default_rng(0).random(len(weights)) < weights / _LIGHT_LINE
    model = CatBoostClassifier(
        loss_function="CrossEntropy",
        iterations=trees,
        learning_rate=rate,
        depth=6,
        l2_leaf_reg=damping,
        border_count=32,
        rsm=0.15,
        leaf_estimation_iterations=1,
        thread_count=1,
        verbose=False,
        allow_writing_files=False,
    )
    model.fit(matrix[rows], labels[rows], sample_weight=weights[rows].clip(_LIGHT_LINE))
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        model.save_model(str(path), format="json")
        return _convert(json.loads(path.read_text())["oblivious_trees"], names)


def _convert(trees: list[dict[str, Any]], names: list[str]) -> dict[str, Any]:
    scale = max(max(tree["leaf_values"]) - min(tree["leaf_values"]) for tree in trees) / 255
    questions: dict[tuple[str, int], int] = {}
    converted = []
    bias = 0.0
    for tree in trees:
        asked = [
            (names[each["float_feature_index"]], int(each["border"])) for each in tree["splits"]
        ]
        lowest = min(tree["leaf_values"])
        bias += lowest
        leaves = bytes(round((value - lowest) / scale) for value in tree["leaf_values"])
        numbers = [questions.setdefault(each, len(questions)) for each in reversed(asked)]
        converted.append((numbers, leaves.hex()))
    return {"questions": list(questions), "trees": converted, "scale": scale, "bias": bias}

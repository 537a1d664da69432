"""The linear models: the lexicon of names and words, and the page type."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.training.examples import Example
from crawlpolicy.extraction.content.learned.lexicon import word_tokens
from crawlpolicy.extraction.page.class_names import name_tokens

# A token that few sites use would be a rule for those sites.
_LEAST_SITES = 5


class LexiconTrainer:
    """Vectorises the lines once, for fits on many subsets of the pages."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = [example for example in examples if example.labels and not example.is_copy]
        self._sizes = [len(example.labels) for example in self._examples]
        self._labels = np.concatenate([example.labels for example in self._examples]) > 0.5
        self._weights = np.concatenate([example.weights for example in self._examples]) ** 0.5
        sites = [example.site for example in self._examples]
        self._sites = np.repeat(np.unique(sites, return_inverse=True)[1], self._sizes)
        self._tables = []
        for read in (_names, _words):
            vectorizer = DictVectorizer(dtype=np.float32)
            matrix = vectorizer.fit_transform(row for each in self._examples for row in read(each))
            self._tables.append((matrix, vectorizer.get_feature_names_out()))

    def fit(self, examples: Iterable[Example]) -> dict[str, dict[str, float]]:
        chosen = set(examples)
        rows = np.repeat([example in chosen for example in self._examples], self._sizes)
        rows &= self._weights > 0
        lexicon: dict[str, dict[str, float]] = {"above": {}, "own": {}, "words": {}}
        for whole, names in self._tables:
            matrix = whole[rows]
            cells = matrix.tocoo()
            pairs = np.unique(cells.col.astype(np.int64) << 16 | self._sites[rows][cells.row])
            general = np.bincount(pairs >> 16, minlength=len(names)) >= _LEAST_SITES
            model = LogisticRegression(C=0.05, max_iter=150, tol=1e-3 / 5)
            model.fit(matrix[:, general], self._labels[rows], sample_weight=self._weights[rows])
            for name, weight in zip(names[general], model.coef_[0], strict=True):
                family, token = name.split(" ")
                if abs(weight) >= 0.04:
                    lexicon[family][token] = round(float(weight), 2)
        return lexicon


def fit_types(
    examples: Sequence[Example], features: Mapping[Example, dict[str, float]]
) -> dict[str, Any]:
    examples = [example for example in examples if example.type]
    sites = defaultdict(set)
    for example in examples:
        for feature in features[example]:
            # The scrambled words of a copy must stay unknown.
            if not example.is_copy:
                sites[feature].add(example.site)
    vectorizer = DictVectorizer()
    rows = [
        {
            feature: value
            for feature, value in features[each].items()
            if len(sites[feature]) >= _LEAST_SITES
        }
        for each in examples
    ]
    # Each page is seen again without its URL, since many a site's URLs say nothing.
    rows += [
        {feature: row[feature] for feature in row if not feature.startswith("path ")}
        for row in rows
    ]
    matrix = vectorizer.fit_transform(rows)
    types = [example.type for example in examples] * 2
    # Half of the way to balanced classes: over half of the pages are articles.
    weights = {name: (len(types) / count) ** 0.5 for name, count in Counter(types).items()}
    model = LogisticRegression(
        C=0.15, class_weight=weights, fit_intercept=False, max_iter=100, tol=5e-4
    )
    model.fit(matrix, types, sample_weight=[1 - 0.5 * each.is_copy for each in examples] * 2)
    table = zip(vectorizer.feature_names_, model.coef_.T.round(2).tolist(), strict=True)
    return {
        "names": model.classes_.tolist(),
        "weights": {feature: row for feature, row in table if max(map(abs, row)) >= 0.02},
    }


def _names(example: Example) -> Iterable[dict[str, float]]:
    boxes = example.source.outline.boxes
    above: list[dict[str, float]] = [{}]
    for box in boxes[1:]:
        above.append(_add(dict(above[box.parent]), "above", name_tokens(box.names)))
    for line in example.source.outline.lines:
        yield _add(dict(above[line.box]), "own", name_tokens(boxes[line.box].names))


def _words(example: Example) -> Iterable[dict[str, float]]:
    return (_add({}, "words", word_tokens(line.text)) for line in example.source.outline.lines)


def _add(row: dict[str, float], family: str, tokens: list[str]) -> dict[str, float]:
    for token in tokens:
        name = f"{family} {token}"
        row[name] = row.get(name, 0.0) + len(tokens) ** -0.5
    return row

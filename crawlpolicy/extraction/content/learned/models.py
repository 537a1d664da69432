"""The models together: two passes over the lines, and the page's type between them."""

import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pkgutil import get_data
from typing import Any

from crawlpolicy.extraction.content.learned.context_features import context_columns
from crawlpolicy.extraction.content.learned.forest import Columns, Forest
from crawlpolicy.extraction.content.learned.layout import Layout
from crawlpolicy.extraction.content.learned.lexicon import Lexicon
from crawlpolicy.extraction.content.learned.line_features import lexicon_columns, line_columns
from crawlpolicy.extraction.content.learned.page_features import page_features, type_chances
from crawlpolicy.extraction.page.outlined import OutlinedPage


@dataclass(frozen=True, slots=True)
class Prediction:
    """What the models make of a page."""

    #: For each line of the outline, the chance that it is main content.
    lines: list[float]
    #: The chance of each type that the model knows.
    types: dict[str, float]


@dataclass(frozen=True, slots=True)
class FirstPass:
    """A page's features and first scores, which hold whatever its type turns out to be."""

    layout: Layout
    columns: Columns
    prediction: Prediction
    headline: int


class Models:
    """The trained models, loaded from their JSON."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._lexicon = Lexicon(data["lexicon"])
        self._first = Forest(data["first"])
        #: The second pass. What is content differs most between articles and all other pages.
        self._articles, self._others = Forest(data["articles"]), Forest(data["others"])
        self._type_names = data["types"]["names"]
        self._type_weights = data["types"]["weights"]

    def first_pass(self, page: OutlinedPage) -> FirstPass:
        """Score each line on its own, and tell the type. The page must have a line."""
        layout = Layout(page.outline)
        columns = line_columns(page, layout)
        columns |= lexicon_columns(page.outline, layout, self._lexicon)
        chances = self._first.predict(columns)
        features = page_features(page, layout, chances)
        types = type_chances(features, self._type_names, self._type_weights)
        return FirstPass(layout, columns, Prediction(chances, types), page.headline or 0)

    def second_pass(self, first: FirstPass, kind: str) -> Prediction:
        """Score each line among its neighbours, as a line of a page of that *kind* if it is one."""
        chances, types = first.prediction.lines, first.prediction.types
        assumed = types
        if kind in types and kind != "page":
            assumed = {name: 0.1 * chance + 0.9 * (name == kind) for name, chance in types.items()}
        columns = {
            **first.columns,
            **context_columns(first.layout, chances, assumed, first.headline),
        }
        return Prediction(self._blend(columns, assumed["article"]), types)

    def _blend(self, columns: Columns, article: float) -> list[float]:
        """Both forests have a say where the page may or may not be an *article*."""
        if article > 0.85:
            return self._articles.predict(columns)
        if article < 0.25:
            return self._others.predict(columns)
        pairs = zip(self._articles.predict(columns), self._others.predict(columns), strict=True)
        return [own * article + other * (1 - article) for own, other in pairs]


@cache
def packaged_models() -> Models:
    return Models(packaged_data())


def packaged_data() -> Any:
    packed = get_data("crawlpolicy.extraction.content.learned", "models.json.gz")
    assert packed
    # The weights have two decimals, so that a few hundred objects serve for all of them.
    return json.loads(gzip.decompress(packed), parse_float=cache(float))

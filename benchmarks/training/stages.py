"""The models, each trained on what the one before it says of sites that it never saw."""

import gzip
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.training.boosting import fit_forest
from benchmarks.training.examples import Example
from benchmarks.training.linear import LexiconTrainer, fit_types
from crawlpolicy.extraction.learned.context_features import context_columns
from crawlpolicy.extraction.learned.forest import Forest
from crawlpolicy.extraction.learned.lexicon import Lexicon
from crawlpolicy.extraction.learned.line_features import lexicon_columns
from crawlpolicy.extraction.learned.page_features import page_features, type_chances

CREDIT = (
    "Trained on parts of WCXB (Murrough Foley, CC-BY-4.0) and of Scrapinghub's "
    "article-extraction-benchmark and product-extraction-benchmark (MIT)."
)
Output = TypeVar("Output")


def train(examples: Sequence[Example], lexicons: LexiconTrainer) -> dict[str, Any]:
    def stage(
        fit: Callable[[Sequence[Example]], Any],
        load: Callable[[Any], Any],
        run: Callable[[Any, Example], Output],
    ) -> tuple[Any, dict[Example, Output]]:
        """A model, and for the next stage each page's output from one that never saw its site."""
        outputs = {}
        for fold in sorted({example.fold for example in examples}):
            model = load(fit([example for example in examples if example.fold != fold]))
            outputs |= {each: run(model, each) for each in examples if each.fold == fold}
        return fit(examples), outputs

    lexicon, columns = stage(
        lexicons.fit,
        Lexicon,
        lambda model, page: page.columns | lexicon_columns(page.source.outline, page.layout, model),
    )
    first, chances = stage(
        lambda pages: fit_forest(pages, columns, trees=120, rate=0.15),
        Forest,
        lambda model, page: model.predict(columns[page]),
    )
    features = {page: page_features(page.source, page.layout, chances[page]) for page in examples}
    types, guesses = stage(
        lambda pages: fit_types(pages, features),
        dict,
        lambda model, page: type_chances(features[page], model["names"], model["weights"]),
    )
    for page in examples:
        columns[page] |= context_columns(page.layout, chances[page], guesses[page])
    second = fit_forest(examples, columns, trees=200, rate=0.07)
    return {"credit": CREDIT, "lexicon": lexicon, "first": first, "types": types, "second": second}


def save(models: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(json.dumps(models, separators=(",", ":")).encode(), mtime=0))
    print(f"{path}: {path.stat().st_size // 1000} kB")

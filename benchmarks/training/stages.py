"""The models, each trained on what the one before it says of sites that it never saw."""

import gzip
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.extraction_metrics import FOLDS
from benchmarks.training.boosting import fit_forest
from benchmarks.training.examples import Example
from benchmarks.training.feature_means import feature_means
from benchmarks.training.linear import LexiconTrainer, fit_types
from crawlpolicy.extraction.content.learned.context_features import context_columns
from crawlpolicy.extraction.content.learned.forest import Forest
from crawlpolicy.extraction.content.learned.lexicon import Lexicon
from crawlpolicy.extraction.content.learned.line_features import lexicon_columns
from crawlpolicy.extraction.content.learned.page_features import page_features, type_chances

CREDIT = (
    "Trained on parts of WCXB (Murrough Foley, CC-BY-4.0), of Scrapinghub's "
    "article-extraction-benchmark and product-extraction-benchmark (MIT), and of "
    "trafilatura's evaluation set and fhgr/harvest's corpus (Apache-2.0)."
)
Output = TypeVar("Output")


def train(examples: Sequence[Example]) -> dict[int | None, dict[str, Any]]:
    """For each fold the models that were fitted without it, and for None those fitted on all."""

    def fit_each(fit: Callable[[Sequence[Example]], Any]) -> dict[int | None, Any]:
        folds = (*range(FOLDS), None)
        return {fold: fit([each for each in examples if each.fold != fold]) for fold in folds}

    def stage(
        fit: Callable[[Sequence[Example]], Any],
        load: Callable[[Any], Any],
        run: Callable[[Any, Example], Output],
    ) -> tuple[dict[int | None, Any], dict[Example, Output]]:
        """The models, and each page's output from the one that was fitted without its site."""
        fitted = fit_each(fit)
        loaded = [load(fitted[fold]) for fold in range(FOLDS)]
        return fitted, {each: run(loaded[each.fold], each) for each in examples}

    lexicon, columns = stage(
        LexiconTrainer(examples).fit,
        Lexicon,
        lambda model, page: page.columns | lexicon_columns(page.source.outline, page.layout, model),
    )
    first, chances = stage(
        lambda pages: fit_forest(pages, columns, trees=80, rate=0.22),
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
        headline = page.source.headline or 0
        columns[page] |= context_columns(page.layout, chances[page], guesses[page], headline)

    # Each of the last two also learns from the pages that could be mistaken for its own.
    def fit_articles(pages: Sequence[Example]) -> dict[str, Any]:
        own = [p for p in pages if p.type in ("article", None) or guesses[p]["article"] > 0.3]
        return fit_forest(own, columns, trees=256, rate=0.1, damping=100)

    def fit_others(pages: Sequence[Example]) -> dict[str, Any]:
        own = [p for p in pages if p.type not in ("article", None) or guesses[p]["article"] < 0.7]
        return fit_forest(own, columns, trees=256, rate=0.1)

    stages = {"lexicon": lexicon, "first": first, "types": types}
    stages |= {"articles": fit_each(fit_articles), "others": fit_each(fit_others)}
    stages["means"] = {fold: feature_means(Lexicon(lexicon[fold])) for fold in first}
    return {
        fold: {"credit": CREDIT} | {name: fitted[fold] for name, fitted in stages.items()}
        for fold in first
    }


def save(models: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(json.dumps(models, separators=(",", ":")).encode(), mtime=0))
    print(f"{path}: {path.stat().st_size // 1000} kB")

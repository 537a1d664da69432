"""The packaged models fit today's features, and accuracy on a fixed sample of real pages holds.

The models were trained on these pages, so the floors guard against a break and measure nothing.
"""

from statistics import fmean

import pytest

from benchmarks.extraction_metrics import article_f1, field_f1, word_f1
from benchmarks.training.feature_means import feature_means
from crawlpolicy.extraction.content.learned.lexicon import Lexicon
from crawlpolicy.extraction.content.learned.models import packaged_data
from tests.data import rows
from tests.extraction.pages import fields_of


def read(name, kind, every):
    sample = rows(f"{name}.jsonl.xz", every)
    return [(fields_of(row["html"], kind, url=row["url"]), row) for row in sample]


def test_the_features_are_those_that_the_models_were_trained_on():
    """If this fails, run `python -m benchmarks.training`."""
    data = packaged_data()
    today = feature_means(Lexicon(data["lexicon"]))
    assert today == pytest.approx(data["means"], rel=0.05, abs=0.01)


def test_articles():
    pairs = read("articles", "article", 3)
    assert article_f1((found["text"], row["text"]) for found, row in pairs) > 0.975


def test_products():
    pairs = read("products", "product", 3)
    assert field_f1(((a["price"], b["price"]) for a, b in pairs), numeric=True) > 0.88
    assert field_f1((a["sku"], b["sku"]) for a, b in pairs) > 0.82


def test_pages_of_every_type():
    pairs = read("pages", "auto", 20)
    assert fmean(word_f1(a["text"], b["text"] or "") for a, b in pairs) > 0.9
    assert fmean(a["type"] == b["type"] for a, b in pairs) > 0.95

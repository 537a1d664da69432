"""What the features were when the models were trained, so that a test can tell if they drift."""

from statistics import fmean

from crawlpolicy.document.tree import parse_html
from crawlpolicy.extraction.content.learned.context_features import context_columns
from crawlpolicy.extraction.content.learned.layout import Layout
from crawlpolicy.extraction.content.learned.lexicon import Lexicon
from crawlpolicy.extraction.content.learned.line_features import lexicon_columns, line_columns
from crawlpolicy.extraction.content.learned.page_features import page_features
from crawlpolicy.extraction.page.outlined import OutlinedPage
from tests.data import rows


def feature_means(lexicon: Lexicon) -> dict[str, float]:
    """The mean of each feature on a fixed sample, with a long line standing for a likely one."""
    values: dict[str, list[float]] = {}
    for row in rows("articles.jsonl.xz", every=5):
        page = OutlinedPage(parse_html(row["html"]), row["url"])
        layout = Layout(page.outline)
        chances = [min(length, 199) / 200 for length in layout.lengths]
        columns = line_columns(page, layout) | lexicon_columns(page.outline, layout, lexicon)
        columns |= context_columns(layout, chances, {}, page.headline or 0)
        means = {name: fmean(column) for name, column in columns.items()}
        means |= {f"page: {k}": v for k, v in page_features(page, layout, chances).items()}
        for name, mean in means.items():
            values.setdefault(name, []).append(mean)
    most = max(map(len, values.values()))
    # A page has a feature for each of its words too, and those are no measures.
    return {name: round(fmean(each), 3) for name, each in values.items() if len(each) == most}

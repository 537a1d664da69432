"""What site generators write for a style sheet or script to finish, rewritten as plain HTML.

This runs before a page is cut into lines, so that `text` and `markdown` both gain by it.
"""

from turbohtml import Document

from crawlpolicy.extraction.page.conventions.formulas import rewrite_formulas
from crawlpolicy.extraction.page.conventions.listings import rewrite_listings
from crawlpolicy.extraction.page.conventions.tabs import rewrite_tabs


def rewrite_conventions(tree: Document) -> None:
    rewrite_formulas(tree)
    rewrite_listings(tree)
    rewrite_tabs(tree)

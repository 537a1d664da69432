"""What site generators write for a style sheet or script to finish, rewritten as plain HTML.

This runs before a page is cut into lines, so that `text` and `markdown` both gain by it.
"""

from turbohtml import Document

from crawlpolicy.extraction.page.conventions.buttons import rewrite_buttons
from crawlpolicy.extraction.page.conventions.formulas import FORMULAS, rewrite_formulas
from crawlpolicy.extraction.page.conventions.grids import GRIDS, rewrite_grids
from crawlpolicy.extraction.page.conventions.icons import ICONS, rewrite_icons
from crawlpolicy.extraction.page.conventions.listings import rewrite_listings
from crawlpolicy.extraction.page.conventions.tabs import TABS, rewrite_tabs
from crawlpolicy.extraction.page.conventions.tasks import TASK_BOXES, rewrite_tasks

_REWRITERS = {
    FORMULAS: rewrite_formulas,
    TABS: rewrite_tabs,
    GRIDS: rewrite_grids,
    ICONS: rewrite_icons,
    TASK_BOXES: rewrite_tasks,
}
_ANY = ", ".join(_REWRITERS)


def rewrite_conventions(tree: Document) -> None:
    # One search serves all of these, since a walk of the tree costs more than its tests do.
    found = tree.select(_ANY)
    for selector, rewrite in _REWRITERS.items():
        rewrite([element for element in found if element.matches(selector)])
    rewrite_listings(tree)
    rewrite_buttons(tree)

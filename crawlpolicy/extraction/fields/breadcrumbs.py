"""The names on a page's breadcrumb trail."""

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page.schema import Thing

_TRAIL = '[class*="breadcrumb" i], [id*="breadcrumb" i], [aria-label*="breadcrumb" i]'
_SEPARATORS = " >/»›|→·\\"


def breadcrumbs(page: ScoredPage) -> list[str]:
    steps = page.schema.first(frozenset({"breadcrumblist"})).things("itemListElement")
    names = [
        step.text("name") or step.thing("item").text("name") for step in sorted(steps, key=_place)
    ]
    if any(names):
        return [name for name in names if name]
    for trail in page.tree.select(_TRAIL)[:5]:
        if trail.select_one("a") and not trail.select_one("h1, p + p, script, style"):
            shown = [name for text in trail.strings if (name := squeeze(text).strip(_SEPARATORS))]
            if shown and shown[0].endswith((":", "：")):
                del shown[0]  # "You are here:"
            if 0 < len(shown) <= 12:
                return shown
    return []


def _place(step: Thing) -> int:
    position = (step.text("position") or "")[:6]
    return int(position) if position.isdecimal() else 0

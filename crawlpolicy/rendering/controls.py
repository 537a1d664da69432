"""The controls of a page that no browser has shown. `js/controls.js` finds those of a live one."""

from collections import Counter
from itertools import islice

from turbohtml import Document, Element

from crawlpolicy.rendering.words import says

#: Markup that asks for more as soon as it is scrolled into view.
_ON_SIGHT = (
    "[hx-trigger*=revealed], [hx-trigger*=intersect], [data-hx-trigger*=revealed], "
    "turbo-frame[loading=lazy][src]"
)
_BUTTONS = (
    "button, input[type=button], [role=button]:not([href]), [onclick]:not([href]), "
    "a[href='#'], a[href^='javascript:'], a[class]:not([href]), " + _ON_SIGHT
)
_UNUSABLE = (
    "[disabled], [aria-disabled=true], .disabled, [hidden], [style*='display:none'], "
    "[style*='display: none'], [aria-haspopup], header, body > footer, aside, "
    "dialog, template, noscript"
)
_FOLDS = "[role=tab][aria-controls], [aria-expanded=false][aria-controls]"
_PAGE = ("html", "body", "main")
_MOST_BUTTONS = 2000
_FEWEST_RECORDS = 3


def has_load_more(tree: Document) -> bool:
    """Whether a button below a list says that it loads more of it. A link says where, itself."""
    found = any(_says_more(each) and _follows_list(each) for each in _buttons(tree))
    return found and not tree.select_one("a[rel~=next][href], link[rel~=next]")


def may_load_more(tree: Document) -> bool:
    """Whether only a press can tell: a lone button follows a list, or a tab has an empty panel."""
    for control in tree.select(_FOLDS):
        name = (control.attr("aria-controls") or "").replace("\\", "").replace('"', "")
        panel = tree.select_one(f'[id="{"".join(name.split())}"]')
        if panel is not None and not panel.text.strip() and not control.closest("nav, header"):
            return True
    if any(not "".join(each.text.split()).removeprefix(_summary(each)) for each in _details(tree)):
        return True
    buttons = _buttons(tree)
    counts = Counter(each.attr("class") for each in buttons)
    lone = (each for each in buttons if counts[each.attr("class")] == 1 and each.text.strip())
    return any(_follows_list(each) and not says("risky", each.text) for each in lone)


def _details(tree: Document) -> list[Element]:
    return tree.select("details:has(> summary):not(:has(img))")


def _summary(details: Element) -> str:
    return "".join("".join(each.text for each in details.select("summary")[:1]).split())


def _buttons(tree: Document) -> list[Element]:
    return tree.select(_BUTTONS)[-_MOST_BUTTONS:]


def _says_more(button: Element) -> bool:
    if button.matches(_ON_SIGHT):
        return True
    shown = button.attr("aria-label") or button.text or button.attr("value") or ""
    label = " ".join(shown[:200].split())
    names = f"{button.attr('id')} {button.attr('class')}"
    if says("next", label):
        # A bare arrow is mostly a carousel's.
        return len(button.text.strip()) > 1 or button.closest("[class*=pagin i], nav") is not None
    return bool(says("more", label) or (says("moreName", names) and "load" in names.lower()))


def _follows_list(button: Element) -> bool:
    is_submit = button.tag == "button" and button.attr("type") != "button"
    if button.closest(_UNUSABLE) or (is_submit and button.closest("form")):
        return False
    around = [button, *(each for each in islice(button.ancestors, 3) if isinstance(each, Element))]
    names = " ".join(each.attr("class") or "" for each in around if each.tag not in _PAGE)
    is_in_menu = says("menu", names) or button.closest("nav li, [aria-expanded]")
    if says("slider", names) or (is_in_menu and "pagin" not in names.lower()):
        return False
    for element in around:
        siblings = (each for each in element.previous_siblings if isinstance(each, Element))
        above = [each for each in islice(siblings, 8) if each.text.strip()]
        if _are_records(above) or any(map(_is_whole_list, above[:2])):
            return not _is_only_folded(above)
        if sum(len(each.text) for each in above) > 100:
            return False
    return False


def _is_whole_list(element: Element) -> bool:
    """Whether records make up the element, however deep it wraps them."""
    children = [each for each in element.children if isinstance(each, Element)]
    if _are_records(children):
        return True
    largest = max(children, key=lambda each: len(each.text), default=None)
    return largest is not None and largest.tag != "tr" and _is_whole_list(largest)


def _are_records(elements: list[Element]) -> bool:
    """Paragraphs are none: a button below them unfolds a text that is there already."""
    records = (each for each in elements if each.tag != "p" or each.select_one("a[href]"))
    shapes = (
        (each.tag, *(each.attr("class") or "").split()[:1])
        for each in records
        if each.tag not in ("button", "span", "script", "td")
    )
    return max(Counter(shapes).values(), default=0) >= _FEWEST_RECORDS


def _is_only_folded(above: list[Element]) -> bool:
    """The list has rows that are hidden, which is all that the button shows."""
    hidden = (
        ":is(li, tr, article):is([hidden], .hidden, [style*='display:none'], [style*=': none'])"
    )
    return any(each.select_one(hidden) for each in above[:2])

"""Tabs become their panels, one after another, each shown and under its label."""

from itertools import islice

from turbohtml import Element, Text

from crawlpolicy.document.text import line_of
from crawlpolicy.extraction.page.snippet import carry_mark

TABS = '[role="tab"], [data-toggle="tab"], [data-bs-toggle="tab"], [type="radio"]'
_PANELS = '[role="tabpanel"], .tab-pane'
_TAB_LIST = '[role="tablist"], ul'
# How far above its tabs the element that holds their panels may be.
_REACH = 3


def rewrite_tabs(all_tabs: list[Element]) -> None:
    groups: dict[Element, list[Element]] = {}
    radio_groups: dict[Element, None] = {}
    for tab in all_tabs:
        parent = tab.parent
        if not isinstance(parent, Element):
            continue
        if tab.tag == "input":
            radio_groups[parent] = None
        else:
            groups.setdefault(tab.closest(_TAB_LIST) or parent, []).append(tab)
    # Inner groups go first, so that their panels are no longer among an outer group's.
    for group, tabs in reversed(groups.items()):
        _label(tabs, _panels_near(group))
    for group in radio_groups:
        if not group.closest("form"):
            labels = group.select(":scope > label[for], :scope > div > label[for]")
            _label(labels, _panels_after(labels))


def _panels_near(group: Element) -> list[Element]:
    for around in islice(group.ancestors, _REACH):
        panels = around.select(_PANELS)
        if panels:
            return [panel for panel in panels if panel.parent == panels[0].parent]
    return []


def _panels_after(labels: list[Element]) -> list[Element]:
    """Tabs that need no script are radio buttons, with a panel for each label."""
    if not labels:
        return []
    panels = [panel for label in labels for panel in _following(label)[:1]]
    if len(panels) == len(labels) and all(panel.tag in ("div", "section") for panel in panels):
        return panels
    panels = _following(labels[-1])
    if not panels and isinstance(labels[-1].parent, Element):
        holders = _following(labels[-1].parent)[:1]
        panels = [panel for holder in holders for panel in holder.select(":scope > *")]
    return [panel for panel in panels if panel.tag in ("div", "section")]


def _following(element: Element) -> list[Element]:
    return [each for each in islice(element.next_siblings, 60) if isinstance(each, Element)]


def _label(tabs: list[Element], panels: list[Element]) -> None:
    if len(tabs) != len(panels):
        return
    by_id = {panel.attr("id"): panel for panel in panels}
    for tab, panel in zip(tabs, panels, strict=True):
        name = line_of(tab)
        if not any(map(str.isalnum, name)):
            name = tab.attr("title") or ""
        # The dots of a slide show are tabs too.
        if not name or name.isdecimal():
            continue
        target = tab.attr("aria-controls") or (tab.attr("href") or "").removeprefix("#")
        panel = by_id.get(target, panel)
        for attribute in "hidden", "aria-hidden", "style", "role":
            panel.attrs.pop(attribute, None)
        panel.remove_class("tab-pane")
        label, strong = Element("p", {"class": "tab-label"}), Element("strong")
        strong.append(Text(name))
        label.append(strong)
        carry_mark(tab, label)
        panel.insert(0, label)
        tab.extract()

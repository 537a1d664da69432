"""Links to notes further down the page become Markdown's footnotes."""

import re
from urllib.parse import unquote

from turbohtml import Element, Text

#: The elements that stand for `[^1]` and for `[^1]: …`. Each has a `label`.
REFERENCE, DEFINITION = "noteref", "notedef"

_REFERENCES = (
    'sup a[href^="#"], a[href^="#"]:is(:has(sup), [class*="footnote" i], [role="doc-noteref"])'
)
_BACKLINKS = (
    '[class*="backref"], [class*="backlink"], .footnote-back, .reversefootnote, '
    '[role="doc-backlink"], :scope > .label, td.label, .footnote-definition-label'
)
_NOTES = "li, aside, dt, table.footnote, div[class*=footnote], p"
_LABEL = re.compile(r"[\[(]?\s*(\w[\w -]{0,19}|[*†‡]+)\s*[\])]?")


def rewrite_footnotes(root: Element) -> None:
    references = root.select(_REFERENCES)
    if not references:
        return
    targets = {each.attr("id") or each.attr("name"): each for each in root.select("[id], a[name]")}
    labels: dict[Element, str] = {}
    used: set[str] = set()
    origins = set()
    for link in references:
        shown = _LABEL.fullmatch(link.text.strip())
        name = unquote((link.attr("href") or "")[1:])
        # A link back from a note looks just like a link to one.
        if shown is None or name in origins or link.matches(_BACKLINKS):
            continue
        note = _note_at(targets.get(name))
        if note is None or note in link.ancestors:
            continue
        if note not in labels:
            label = shown[1].strip().replace(" ", "-")
            labels[note] = f"{label}-{len(labels) + 1}" if label in used else label
            used.add(label)
        marker = link.closest("sup") or link
        if marker.text.strip() != link.text.strip():
            marker = link
        origins |= {each.attr("id") or each.attr("name") for each in (marker, *marker.select("*"))}
        marker.replace_with(_labelled(REFERENCE, labels[note]))
    for note, label in reversed(labels.items()):
        _define(note, label, {f"#{name}" for name in origins})


def _note_at(target: Element | None) -> Element | None:
    if target is None or target.closest("h1, h2, h3, h4, h5, h6"):
        return None
    if target.tag in ("a", "span", "sup"):
        return target.closest(_NOTES)
    return target if target.matches(_NOTES) else None


def _define(note: Element, label: str, origins: set[str]) -> None:
    if note.tag == "dt":
        description = next((each for each in note.next_siblings if isinstance(each, Element)), None)
        if description is not None and description.tag == "dd":
            note.extract()
            note = description
    note.remove(_BACKLINKS)
    for link in note.select('a[href^="#"]'):
        if link.attr("href") in origins:
            link.extract()
    definition = _labelled(DEFINITION, label)
    source = note.select_one("td") if note.tag == "table" else note
    definition.extend([child.extract() for child in list(source or note)])
    block = Element("div")
    block.append(definition)
    holder = note.parent
    if note.tag == "li" and isinstance(holder, Element) and holder.parent is not None:
        holder.insert_after(block)
        note.extract()
        if not holder.select_one("li"):
            holder.extract()
    elif holder is not None:
        note.replace_with(block)


def _labelled(tag: str, label: str) -> Element:
    element = Element(tag, {"label": label})
    if tag == REFERENCE:
        element.append(Text(label))
    return element

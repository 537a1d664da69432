"""Links to notes further down the page become Markdown's footnotes."""

import re
from urllib.parse import unquote

from turbohtml import Element

from crawlpolicy.extraction.markdown.writer import DEFINITION, REFERENCE

_REFERENCES = (
    'sup a[href^="#"], a[href^="#"]:is(:has(sup), [class*="footnote" i], [role="doc-noteref"])'
)
_BACKLINKS = (
    '[class*="backref"], [class*="backlink"], .footnote-back, .reversefootnote, '
    '[role="doc-backlink"], :scope > .label, td.label, .footnote-definition-label'
)
_NOTES = "li, aside, dt, table.footnote, div[class*=footnote], p"
_LABEL = re.compile(r"[\[(]?\s*(\w[\w -]{0,19}|[*†‡]+)\s*[\])]?")
_WORD = re.compile(r"[^\W_]+")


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
            label = "-".join(_WORD.findall(shown[1])) or "note"
            while label.casefold() in used:
                label = f"{label}-{len(labels) + 1}"
            labels[note] = label
            used.add(label.casefold())
        marker = link.closest("sup") or link
        if marker.text.strip() != link.text.strip():
            marker = link
        origins |= {each.attr("id") or each.attr("name") for each in (marker, *marker.select("*"))}
        marker.tag = REFERENCE
        marker.attrs["label"] = labels[note]
    backlinks = {f"#{name}" for name in origins}
    for note, label in labels.items():
        _define(note, label, backlinks)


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
    if note.tag == "table":
        for part in note.select(":scope > tbody, :scope > tbody > tr"):
            part.tag = "div"
    note.tag = DEFINITION
    note.attrs.clear()
    note.attrs["label"] = label
    holder = note.parent
    if isinstance(holder, Element) and holder.tag in ("ol", "ul"):
        holder.tag = "div"

"""The part of a page that `text` and `markdown` are made from."""

from dataclasses import dataclass, replace

from turbohtml import Document, Element

from crawlpolicy.document.text import text_of
from crawlpolicy.extraction.content.boilerplate import Totals
from crawlpolicy.extraction.content.likely_lines import content_root
from crawlpolicy.extraction.content.pictures import Picture, content_pictures, pictures_in
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.outline import Line, Outline, Zone

_STUB = 200


@dataclass(frozen=True, kw_only=True, slots=True)
class Content:
    """Lines of a page, with the elements that hold them and the pictures among them."""

    text: str
    lines: list[Line]
    roots: list[Element]
    pictures: list[Picture]
    #: A selector or the structured data gave it whole, so nothing was chosen.
    is_given: bool = False


def automatic_content(page: ScoredPage) -> Content:
    if len(page.text) < _STUB and (body := _declared_body(page)):
        return selected_content(page, [body])
    lines = page.outline.lines
    return Content(
        text=page.text,
        lines=[lines[index] for index in page.kept],
        roots=[content_root(page, page.kept)],
        pictures=content_pictures(page),
    )


def illustrated(page: ScoredPage, content: Content) -> Content:
    """The automatic content as Markdown shows it: with the headline, and pictures' captions."""
    if content.is_given:
        return content
    lines = page.outline.lines
    shown = {*page.kept, *page.captions}
    if page.headline is not None and not lines[page.headline].zones & Zone.HIDDEN:
        shown.add(page.headline)
    count = Totals([index in shown for index in range(len(lines))])
    # A picture stays without its caption. The pictures in any other unwanted box go with it.
    unwanted = {
        image
        for box in page.outline.boxes[1:]
        if not count[box] and box.tag not in ("td", "th")
        for image in box.element.select("img")
        if box.end - box.start > 2 or image.closest("a")
    }
    if shown and content.roots[0].tag == "body":
        # Linked pictures above all of the text are the site's banner.
        above = lines[min(shown)].nodes[0].preceding
        unwanted |= {each for each in above if isinstance(each, Element) and each.closest("a")}
    return replace(
        content,
        lines=[lines[index] for index in sorted(shown)],
        pictures=[each for each in content.pictures if each.element not in unwanted],
    )


def visible_content(page: ScoredPage) -> Content:
    roots = [page.tree.select_one("body") or Element("body")]
    return _whole(page, roots, Outline(page.tree, roots, skip_hidden=True))


def selected_content(page: ScoredPage, roots: list[Element]) -> Content:
    return _whole(page, roots, Outline(page.tree, roots))


def select_roots(tree: Document, selector: str) -> list[Element]:
    """The outermost matches. A string that the selector gives becomes a paragraph."""
    if selector in ("auto", "all"):
        return []
    from crawlpolicy.rules.selector import compiled

    matches = compiled(selector).find(tree)
    elements = {match for match in matches if isinstance(match, Element)}
    roots = []
    for match in matches:
        if isinstance(match, Element):
            if elements.isdisjoint(match.ancestors):
                roots.append(match)
        elif match.strip():
            paragraph = Element("p")
            paragraph.set_text(match)
            roots.append(paragraph)
    return roots


def _declared_body(page: ScoredPage) -> Element | None:
    """A page that scripts fill in may still give its text to search engines."""
    for thing in page.schema.subjects:
        is_job = not thing.types.isdisjoint(vocabulary.JOB)
        body = thing.markup("description" if is_job else "articleBody")
        text = text_of(body) if body else ""
        is_unshown = text[:40] not in page.text and (is_job or "javascript" in page.text.lower())
        if len(text) > len(page.text) + _STUB or (text and is_unshown):
            return body
    return None


def _whole(page: ScoredPage, roots: list[Element], outline: Outline) -> Content:
    images = [image for root in roots for image in root.select("img") or [root]]
    return Content(
        text="\n".join([line.written for line in outline.lines]),
        lines=outline.lines,
        roots=roots,
        pictures=pictures_in(page, [each for each in images if each.tag == "img"]),
        is_given=True,
    )

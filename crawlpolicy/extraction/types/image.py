"""Pages that exist to show one image."""

from typing import Any

from crawlpolicy.document.text import line_of, squeeze
from crawlpolicy.extraction.content.pictures import Picture, content_pictures, size
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.schema import NOTHING


def read(page: ScoredPage) -> dict[str, Any]:
    subjects = [each for each in page.schema.subjects if each.types & vocabulary.IMAGE]
    thing = max(subjects, key=page.likeness, default=NOTHING)
    if "logo" in (thing.text("contentUrl", "url") or ""):
        thing = NOTHING
    declared = page.absolute(thing.text("contentUrl", "image", "url", inner="url"))
    shown = content_pictures(page)
    largest = max(shown, key=lambda each: (each.width or 300) * (each.height or 300), default=None)
    preview = page.absolute(page.meta("og:image"))
    url = (declared != page.url and declared) or (largest.url if largest else preview)
    picture = next((each for each in shown if each.url == url), largest)
    width, height = (size(thing.text(name, inner="value")) for name in ("width", "height"))
    if picture and picture.url == url:
        width, height = width or picture.width, height or picture.height
    if url == preview:
        width = width or size(page.meta("og:image:width"))
        height = height or size(page.meta("og:image:height"))
    return {
        "image_url": url,
        "caption": thing.text("caption") or _caption(picture) or thing.text("description", "name"),
        "width": width,
        "height": height,
    }


def _caption(picture: Picture | None) -> str | None:
    if picture is None or picture.element is None:
        return None
    frame = picture.element.closest("figure, div, main, body")
    caption = frame and frame.select_one('figcaption, [class*="caption"]')
    return (caption and line_of(caption)) or squeeze(picture.element.attr("alt")) or None

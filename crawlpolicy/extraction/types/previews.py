"""An item's `images`, and the ones that its page offers as previews."""

import re
from collections.abc import Iterator
from typing import Any

from crawlpolicy.extraction.content.pictures import Picture, size, source_set
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.types.product import main_product

_SIZE_IN_NAME = re.compile(r"(?<!\d)(\d{2,4})x\d{2,4}(?!\d)")
_NOT_CONTENT = frozenset({"organization", "person", "website", "localbusiness", "breadcrumblist"})


def picture_fields(page: ScoredPage, shown: list[Picture]) -> dict[str, Any]:
    declared = list(_declared(page))
    thumbnails = list(_thumbnails(page))
    offered = declared or (list(_renditions(page, shown[0])) if shown and not thumbnails else [])
    # An image of no stated size is taken to be a full one, and a thumbnail to be small.
    widths: dict[str, int] = {}
    for picture in offered:
        if width := picture.width or _width_in_name(picture.url):
            widths.setdefault(picture.url, width)
    urls = [picture.url for picture in offered]
    largest = max(
        [url for url in urls if url not in thumbnails] or thumbnails,
        key=lambda url: widths.get(url, 800),
        default=None,
    )
    smallest = min(urls, key=lambda url: widths.get(url, 800), default=None)
    images = [picture.url for picture in shown] or _gallery(page) or ([largest] if largest else [])
    return {
        "images": list(dict.fromkeys(images)),
        "preview_image": largest,
        "thumbnail": thumbnails[0] if thumbnails else smallest,
    }


def _declared(page: ScoredPage) -> Iterator[Picture]:
    found: list[tuple[str | None, int | None]] = []
    for tag in page.elements("meta"):
        name, value = tag.attr("property") or tag.attr("name"), tag.attr("content")
        if name == "og:image" or (name == "og:image:url" and not found):
            found.append((value, None))
        elif name == "og:image:width" and found:
            found[-1] = found[-1][0], size(value)
    for thing in page.schema.subjects[:10]:
        if thing.types.isdisjoint(_NOT_CONTENT):
            for each in thing.things("image", "primaryImageOfPage")[:10]:
                found.append(
                    (each.text("contentUrl", "url"), size(each.text("width", inner="value")))
                )
            found += [(url, None) for url in thing.texts("image", inner="url")[:10]]
    found.append((page.meta("twitter:image", "twitter:image:src"), None))
    for reference, width in found:
        if url := page.absolute(reference):
            yield Picture(url, width)


def _gallery(page: ScoredPage) -> list[str]:
    """A product's declared images, for a shop that shows them by script."""
    references = page.view(main_product).texts("image", inner="url")
    return list(filter(None, map(page.absolute, references)))


def _thumbnails(page: ScoredPage) -> Iterator[str]:
    references = [page.meta("thumbnail")]
    for thing in page.schema.subjects[:10]:
        references += thing.texts("thumbnailUrl")[:5] + thing.texts("thumbnail", inner="url")[:5]
    return filter(None, map(page.absolute, references))


def _renditions(page: ScoredPage, picture: Picture) -> Iterator[Picture]:
    assert picture.element is not None
    sized = [(page.absolute(each), width) for each, width in source_set(picture.element)]
    yield from [Picture(url, width) for url, width in sized if url] or [picture]


def _width_in_name(url: str) -> int | None:
    match = _SIZE_IN_NAME.search(url)
    return int(match[1]) if match else None

"""The images of a page's content, and the ones it offers as previews."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from turbohtml import Element

from crawlpolicy.extraction.fields.product import main_product
from crawlpolicy.extraction.reading import Reading
from crawlpolicy.extraction.selection import content_root

_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy")
_REAL_SOURCES = ("srcset", "data-srcset", *_LAZY_SOURCES)
_STAND_IN = re.compile(r"placeholder|blur|lqip|low-?res|preview|blank|loading\.")
_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:\s+(\d{1,5}(?:\.\d+)?)([wx])\s*(?:,|$)|,\s|\s*$)")
_DECORATION = re.compile(
    r"(?<![a-z])(?:logo|icon|avatar|gravatar|sprite|spacer|pixel|emoji|spinner|placeholder|badge)s?"
    r"(?![a-z])"
)
_CHROME = "nav, aside, footer, [role=navigation], [role=complementary], body > header"
_SIZE = re.compile(r"\s*(\d{1,5})(?:\.\d+)?\s*(?:px)?\s*")
_SIZE_IN_NAME = re.compile(r"(?<!\d)(\d{2,4})x\d{2,4}(?!\d)")
_NOT_CONTENT = frozenset({"organization", "person", "website", "localbusiness", "breadcrumblist"})
_MOST = 1000
# From this size on, an image is content whatever its name.
_PHOTO = 600


@dataclass(frozen=True, slots=True)
class Picture:
    url: str
    width: int | None = None
    height: int | None = None
    element: Element | None = None


def picture_fields(page: Reading, shown: list[Picture]) -> dict[str, Any]:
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


def content_pictures(page: Reading) -> list[Picture]:
    images = content_root(page, page.kept).select("img")[:_MOST]
    return pictures_in(page, [image for image in images if not image.closest(_CHROME)])


def pictures_in(page: Reading, images: list[Element]) -> list[Picture]:
    """Those of the *images* that are neither decoration nor a stand-in for the one beside them."""
    pictures = []
    for element in images[:_MOST]:
        width, height = size(element.attr("width")), size(element.attr("height"))
        if (width or 100) < 50 or (height or 100) < 30 or _is_stand_in(element):
            continue
        url = image_url(page, element)
        names = f"{(url or '').rpartition('/')[2]} {element.attr('class') or ''}"
        if url and (
            min(width or 0, height or 0) >= _PHOTO or not _DECORATION.search(names.lower())
        ):
            pictures.append(Picture(url, width, height, element))
    return pictures


def image_url(page: Reading, element: Element) -> str | None:
    """Where an `img` loads from, looking past the stand-ins of lazy loading."""
    for reference in filter(None, _references(element)):
        url = page.absolute(reference)
        if url:
            return url
    return None


def _references(image: Element) -> Iterator[str | None]:
    yield from map(image.attr, _LAZY_SOURCES)
    offers = [image]
    parent = image.parent
    if isinstance(parent, Element) and parent.tag == "picture":
        offers += parent.select("source")
    for each in offers:
        yield _widest(each.attr("data-srcset"))
    if not _STAND_IN.search((image.attr("src") or "")[-60:].lower()):
        yield image.attr("src")
    yield from (_widest(each.attr("srcset")) for each in offers)
    yield image.attr("src")


def _is_stand_in(image: Element) -> bool:
    """Whether it is shown only until the image next to it has loaded."""
    if any(map(image.attr, _REAL_SOURCES)):
        return False
    marks = _stand_in_marks(image)
    for around in islice(image.ancestors, 2 if marks else 0):
        others = [each for each in around.select("img") if each != image]
        if others:
            # Two images of a gallery may both be called previews.
            twins = [each for each in others if not _stand_in_marks(each) >= marks]
            alts = {"", *(each.attr("alt") or "" for each in twins)}
            return bool(twins) and len(others) <= 2 and (image.attr("alt") or "") in alts
    return False


def _stand_in_marks(image: Element) -> set[str]:
    names = " ".join([(image.attr(name) or "")[-60:] for name in ("class", "style", "src")])
    marks = set(_STAND_IN.findall(names.lower()))
    if image.attr("aria-hidden") == "true":
        marks.add("hidden")
    return marks


def size(text: str | None) -> int | None:
    match = _SIZE.fullmatch(text or "")
    return int(match[1]) or None if match else None


def _declared(page: Reading) -> Iterator[Picture]:
    found: list[tuple[str | None, int | None]] = []
    for tag in page.tree.select('meta[property^="og:image"], meta[name^="og:image"]'):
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


def _gallery(page: Reading) -> list[str]:
    """A product's declared images, for a shop that shows them by script."""
    references = main_product(page).texts("image", inner="url")[:_MOST]
    return list(filter(None, map(page.absolute, references)))


def _thumbnails(page: Reading) -> Iterator[str]:
    references = [page.meta("thumbnail")]
    for thing in page.schema.subjects[:10]:
        references += thing.texts("thumbnailUrl")[:5] + thing.texts("thumbnail", inner="url")[:5]
    return filter(None, map(page.absolute, references))


def _renditions(page: Reading, picture: Picture) -> Iterator[Picture]:
    assert picture.element is not None
    sized = [(page.absolute(each), width) for each, width in _source_set(picture.element)]
    yield from [Picture(url, width) for url, width in sized if url] or [picture]


def _source_set(element: Element) -> list[tuple[str, int]]:
    return _candidates(element.attr("data-srcset") or element.attr("srcset"))


def _widest(listed: str | None) -> str | None:
    if not listed:
        return None
    return max(_candidates(listed), key=lambda each: each[1], default=("", 0))[0]


def _candidates(listed: str | None) -> list[tuple[str, int]]:
    return [
        (url, int(float(number or 1) * (1 if unit == "w" else 800)))
        for url, number, unit in _CANDIDATE.findall(listed or "", 0, 4000)
    ]


def _width_in_name(url: str) -> int | None:
    match = _SIZE_IN_NAME.search(url)
    return int(match[1]) if match else None

"""The images of a page's content."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from turbohtml import Element

from crawlpolicy.extraction.content.boilerplate import Totals
from crawlpolicy.extraction.content.likely_lines import content_root
from crawlpolicy.extraction.content.scored import ScoredPage

_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy")
_REAL_SOURCES = ("srcset", "data-srcset", *_LAZY_SOURCES)
_PLACEHOLDER = re.compile(r"placeholder|blur|lqip|low-?res|preview|blank|loading\.")
_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:\s+(\d{1,5}(?:\.\d+)?)([wx])\s*(?:,|$)|,\s|\s*$)")
_DECORATION = re.compile(
    r"[^a-z](?:logo|icon|avatar|gravatar|sprite|spacer|pixel|emoji|spinner|placeholder|badge)s?"
    r"(?![a-z])"
)
# A search skips to the first character only where one set gives that.
_TINY = re.compile(
    r"[-_/?&,:](?:(?:(?<=[?&])w(?:idth)?=|(?<=/)max/|(?<=[/,])w_|(?<=:)fit:)\d\d"
    r"|(?<=[-_/])\d\dx\d\d?)(?!\d)"
)
_RENDITION = re.compile(
    r"[-_.@](?:\d+x\d*|\d+(?:w|px)|w\d+|small|tiny|thumb\w*|large|full|blur\w*)"
)
_CHROME = "nav, aside, footer, [role=navigation], [role=complementary], body > header"
_SIZE = re.compile(r"\s*(\d{1,5})(?:\.\d+)?\s*(?:px)?\s*")
# From this size on, an image is content whatever its name.
_PHOTO = 600


@dataclass(frozen=True, slots=True)
class Picture:
    """An image's real URL, with its size and element where the page gives them."""

    url: str
    width: int | None = None
    height: int | None = None
    element: Element | None = None


def content_pictures(page: ScoredPage) -> list[Picture]:
    images = content_root(page, page.kept).select("img")
    foreign = _foreign_images(page) if images and page.foreign else set()
    return pictures_in(
        page, [each for each in images if not (each in foreign or each.closest(_CHROME))]
    )


def _foreign_images(page: ScoredPage) -> set[Element]:
    own = Totals([index not in page.foreign for index in range(len(page.outline.lines))])
    boxes = page.outline.boxes
    outermost = (box for box in boxes if not own[box] and own[boxes[box.parent]])
    return {image for box in outermost for image in box.element.iter_elements("img")}


def pictures_in(page: ScoredPage, images: list[Element]) -> list[Picture]:
    """Those of the *images* that are neither decoration nor a placeholder for another."""
    pictures = []
    for element in images:
        width, height = size(element.attr("width")), size(element.attr("height"))
        if (width or 100) < 50 or (height or 100) < 30 or _is_placeholder(element):
            continue
        url = image_url(page, element)
        names = f" {(url or '').rpartition('/')[2]} {element.attr('class') or ''}"
        if url and (
            min(width or 0, height or 0) >= _PHOTO or not _DECORATION.search(names.lower())
        ):
            pictures.append(Picture(url, width, height, element))
    return [each for index, each in enumerate(pictures) if not _is_small_copy(pictures, index)]


def _is_small_copy(pictures: list[Picture], index: int) -> bool:
    """Whether it is a tiny rendition of the picture beside it, shown blurred while that loads."""
    picture = pictures[index]
    if len(pictures) == 1 or not _is_tiny(picture):
        return False
    beside = [each for each in pictures[max(0, index - 1) : index + 2] if not _is_tiny(each)]
    return any(_stem(each) == _stem(picture) or _are_twins(each, picture) for each in beside)


def _is_tiny(picture: Picture) -> bool:
    return (picture.width or 100) < 100 or _TINY.search(picture.url) is not None


def _stem(picture: Picture) -> str:
    name = picture.url.partition("?")[0].rpartition("/")[2]
    return _RENDITION.sub("", name.rpartition(".")[0] or name)


def _are_twins(one: Picture, other: Picture) -> bool:
    """Whether they are the only two images of one frame, and are not described differently."""
    assert one.element is not None and other.element is not None
    frame = one.element.closest("figure") or one.element.parent
    images = set(islice(frame.iter_elements("img"), 3)) if frame else set()
    is_alike = other.element.attr("alt") in (None, "", one.element.attr("alt"))
    return is_alike and images == {one.element, other.element}


def image_url(page: ScoredPage, element: Element) -> str | None:
    """Where an `img` loads from, looking past the placeholders of lazy loading."""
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
    if not _PLACEHOLDER.search((image.attr("src") or "")[-60:].lower()):
        yield image.attr("src")
    yield from (_widest(each.attr("srcset")) for each in offers)
    yield image.attr("src")


def _is_placeholder(image: Element) -> bool:
    """Whether it is shown only until the image next to it has loaded."""
    if any(map(image.attr, _REAL_SOURCES)):
        return False
    marks = _placeholder_marks(image)
    for around in islice(image.ancestors, 2 if marks else 0):
        others = [each for each in islice(around.iter_elements("img"), 4) if each != image]
        if others:
            # Two images of a gallery may both be called previews.
            twins = [each for each in others if not _placeholder_marks(each) >= marks]
            alts = {"", *(each.attr("alt") or "" for each in twins)}
            return bool(twins) and len(others) <= 2 and (image.attr("alt") or "") in alts
    return False


def _placeholder_marks(image: Element) -> set[str]:
    names = " ".join([(image.attr(name) or "")[-60:] for name in ("class", "style", "src")])
    marks = set(_PLACEHOLDER.findall(names.lower()))
    if image.attr("aria-hidden") == "true":
        marks.add("hidden")
    return marks


def size(text: str | None) -> int | None:
    match = text and _SIZE.fullmatch(text)
    return int(match[1]) or None if match else None


def source_set(element: Element) -> list[tuple[str, int]]:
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

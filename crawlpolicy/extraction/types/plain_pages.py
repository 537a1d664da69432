"""The type of a page whose markup is so plain that the model has little to go on."""

from crawlpolicy.extraction.content.boilerplate import HEADINGS, BoxPredicates, is_link
from crawlpolicy.extraction.content.pictures import content_pictures
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.authors import authors
from crawlpolicy.extraction.fields.price_tags import price_tags
from crawlpolicy.extraction.fields.publication import date_published
from crawlpolicy.extraction.page.schema import NOTHING
from crawlpolicy.extraction.records import listing
from crawlpolicy.extraction.records.main_list import entry_boxes
from crawlpolicy.extraction.records.posts import Thread
from crawlpolicy.extraction.types.video import shown_video
from crawlpolicy.extraction.values.stock import BUY


def plain_type(page: ScoredPage, counts: dict[str, int], likeliest: str) -> str:
    """*counts* says how many things of each type the page declares."""
    has_many_products = counts["product"] > 2 and not _shows_own_price(page)
    if has_many_products or counts["event"] > 1 or counts["job"] > 1:
        return "list"
    for name in ("product", "discussion", "article", "list"):
        if counts[name]:
            return name
    og_type = (page.meta("og:type") or "").lower()
    if "product" in og_type and "group" not in og_type:
        return "product"
    if page.prediction.types.get("list", 0) > 0.8 and _linked_headings(page):
        return "list"
    entries = page.view(entry_boxes)
    thread = page.view(Thread)
    if len(thread.posts) > 1 and not all(
        box.element.select_one("h2 a, h3 a, a h2, a h3")
        for box in entries or page.outline.boxes[:1]
    ):
        is_all_posts = len(thread.posts) > 2 and not thread.opening_length()
        if likeliest != "article" or is_all_posts or not _has_byline(page):
            return "discussion"
    lengths = [len(line.text) for line in page.outline.lines]
    is_listed = sum(sum(lengths[box.start : box.end]) for box in entries) > len(page.text) * 0.6
    is_story = page.prediction.types.get("article", 0) > 0.6 and len(page.text) > 1000
    if is_listed and not is_story and sum(listing.is_entry(page, box) for box in entries[:10]) > 2:
        return "list"
    if _shows_own_price(page):
        return "product"
    if _linked_headings(page) > 1 and page.view(Thread).are_stories():
        return "list"
    if og_type == "article" or (len(page.text) > 120 and _has_byline(page)):
        return "article"
    if len(page.text) < 500 and (medium := _medium_shown(page)):
        return medium
    is_long = len(page.text) > 500
    if is_long and len(page.tree.select("article")) == 1:
        return "article"
    return likeliest if is_long and likeliest == "article" else "page"


def _linked_headings(page: ScoredPage) -> int:
    lines = (page.outline.lines[index] for index in page.kept if index != page.headline)
    return sum(is_link(line) and page.outline.boxes[line.box].tag in HEADINGS for line in lines)


def _medium_shown(page: ScoredPage) -> str | None:
    """`video` or `image` if that is all a page has. Beside prose, a picture only illustrates."""
    pictures = content_pictures(page)
    is_large = any((picture.width or 0) >= 600 for picture in pictures)
    if any(shown_video(page)):
        return None if is_large else "video"
    if len(pictures) != 1 or not (is_large or page.tree.select_one("figure img")):
        return None
    predicates = BoxPredicates(page)
    lines = (page.outline.lines[index] for index in page.kept if index != page.headline)
    prose = [line for line in lines if not (is_link(line) or predicates.is_caption(line))]
    return "image" if len(prose) < 3 and sum(len(line.text) for line in prose) < 80 else None


def _has_byline(page: ScoredPage) -> bool:
    return bool(date_published(page, NOTHING) or authors(page, NOTHING))


def _shows_own_price(page: ScoredPage) -> bool:
    tags = [tag for tag in page.view(price_tags) if tag.line not in page.shelved]
    if not tags or page.headline is None:
        return False
    controls = (each.attr("value") or each.text for each in page.tree.select("button, input, a"))
    return tags[0].score > 1.5 or any(map(BUY.search, controls))

"""The type of a page: what it declares, else what the model says, checked against its shape."""

import re

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields import offers
from crawlpolicy.extraction.fields.price_tags import price_tags
from crawlpolicy.extraction.fields.publication import date_published
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.schema import NOTHING
from crawlpolicy.extraction.records.main_list import opens_with_cards
from crawlpolicy.extraction.records.posts import Thread
from crawlpolicy.extraction.types import product
from crawlpolicy.extraction.types.article_end import comments_start
from crawlpolicy.extraction.types.plain_pages import plain_type
from crawlpolicy.extraction.types.table import PAGE_TYPES
from crawlpolicy.extraction.types.undeclared_types import undeclared_type

_POSSIBLE = 0.08
# How forum software names a thread.
_THREAD_ADDRESS = re.compile(
    r"/t/[^/]+/\d+(?:/\d+)?/?(?:$|\?)|/r/\w+/comments/|/(?:viewtopic|showthread)\.php"
    r"|/threads/[^/]+\.\d+/|(?:forum|communit|discuss).*/(?:topic|thread)s?/[^/]"
)
_MANUAL_LINKS = 'link[rel=up], link[rel=index][href$=".html"], a.headerlink'
_LONG_TEXT = 12_000


def page_type(page: ScoredPage) -> str:
    chances = page.prediction.types
    likeliest = max(chances, key=chances.__getitem__)
    counts = {name: _count_declared(page, each.declared_as) for name, each in PAGE_TYPES.items()}
    if _is_named_after(page, vocabulary.RECIPE):
        return "article"
    if rare := _rare_type(page, counts, likeliest):
        return rare
    # Its posts may be left for a script to load, or be too few to show their shape.
    if _THREAD_ADDRESS.search(page.address.geturl()) and not counts["product"]:
        return "discussion"
    if page.is_plain:
        kind = plain_type(page, counts, likeliest)
    else:
        kind = _learned_type(page, counts, likeliest)
    if kind == "product" and not counts["product"] and _is_only_a_shelf(page):
        return "list"
    # The model has seen shops, and takes the floor areas and rents of flats for one product's.
    may_be_list = kind in ("product", "page") and chances.get("list", 0) > _POSSIBLE
    if may_be_list and opens_with_cards(page):
        return "list"
    if kind in ("article", "discussion") and not counts["discussion"] and _is_in_manual(page):
        return "page"
    if kind == "discussion" and not counts["discussion"]:
        if page.view(Thread).are_stories():
            return "list"
        if comments_start(page) is not None:
            return "article"
    return kind


def _count_declared(page: ScoredPage, types: frozenset[str]) -> int:
    """One, if the page has the very name of one. The others are then what it recommends."""
    things = {
        each.text("name", "title"): each for each in page.schema.subjects if each.types & types
    }
    if len(things) > 1 and sum(page.likeness(each) > 0.9 for each in things.values()) == 1:
        return 1
    return len(things)


def _is_only_a_shelf(page: ScoredPage) -> bool:
    """Whether all the prices that it shows are those of products with pages of their own."""
    shelved, tags = page.shelved, page.view(price_tags)
    return len(tags) > 1 and all(tag.line in shelved for tag in tags)


def _is_in_manual(page: ScoredPage) -> bool:
    """Whether it is built or linked as a manual is, and has no date."""
    if page.meta("article:published_time"):
        return False
    is_like_one = page.is_generated_manual or page.tree.select_one(_MANUAL_LINKS) is not None
    return is_like_one and not date_published(page, NOTHING)


def _learned_type(page: ScoredPage, counts: dict[str, int], likeliest: str) -> str:
    chances = page.prediction.types
    for name in ("product", "discussion"):
        is_possible = counts[name] == 1 and (chances.get(name, 0) > 0.05 or not counts["article"])
        if name != likeliest and is_possible and _is_own(page, name):
            return name
    if likeliest != "product" and chances.get("product", 0) > 0.15 and product.is_for_sale(page):
        return "product"
    # The model sees words and measures, and not whether the page is really made of posts.
    may_be_thread = chances.get("discussion", 0) > _POSSIBLE and chances.get("list", 0) < 0.7
    is_open = likeliest != "discussion" and chances[likeliest] < 0.8
    if is_open and may_be_thread and _is_thread(page):
        return "discussion"
    return likeliest


def _is_thread(page: ScoredPage) -> bool:
    """Whether signed posts make up most of the text, and are not teasers of other pages."""
    thread = page.view(Thread)
    signed = [post for post in thread.posts.values() if post["author"]]
    if len(signed) < 3 or thread.are_teasers():
        return False
    return sum(len(post["text"] or "") for post in signed) * 2 > len(page.text)


def _is_own(page: ScoredPage, name: str) -> bool:
    """Whether the declared product or thread is the page's. Some sites declare one on all pages."""
    if not _is_named_after(
        page, PAGE_TYPES[name].declared_as | (vocabulary.POST if name != "product" else set())
    ):
        return False
    return name != "product" or any(
        map(offers.price_of, offers.offers_of(page.view(product.main_product)))
    )


def _rare_type(page: ScoredPage, counts: dict[str, int], likeliest: str) -> str | None:
    """The types of which there are no labelled pages to learn from."""
    # Search engines allow a JobPosting only on the job's own page.
    if counts["job"] == 1:
        return "job"
    if counts["event"] == 1 and (page.is_plain or _is_named_after(page, vocabulary.EVENT)):
        return "event"
    if counts["product"] or counts["discussion"] or counts["job"] or counts["event"]:
        return None
    length = len(page.text)
    if likeliest == "article" and page.prediction.types[likeliest] > 0.8 and length > _LONG_TEXT:
        return None
    says_video = (page.meta("og:type") or "").startswith("video") and page.meta(
        "og:video", "og:video:url", "twitter:player"
    )
    is_about_video = counts["video"] == 1 and (
        page.is_plain or _is_named_after(page, vocabulary.VIDEO)
    )
    is_video = says_video or (is_about_video and (page.is_plain or length < 3000))
    if is_video and (length < 500 or not counts["article"]):
        return "video"
    if counts["article"]:
        return None
    is_sole = page.is_plain and len(page.schema.subjects) == 1
    is_short = counts["image"] and length < 1000
    if is_short and (is_sole or _is_named_after(page, vocabulary.IMAGE)):
        return "image"
    return undeclared_type(page) if likeliest != "list" or page.is_plain else None


def _is_named_after(page: ScoredPage, types: frozenset[str]) -> bool:
    return any(page.likeness(each) >= 0.5 for each in page.schema.subjects if each.types & types)

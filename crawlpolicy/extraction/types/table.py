"""The types of page. A new one takes a module, a row here, a `TypeName` and an item class."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.records import listing
from crawlpolicy.extraction.types import article, discussion, event, image, job, product, video
from crawlpolicy.extraction.types.article_end import lines_after_article


@dataclass(frozen=True, slots=True)
class PageType:
    """How a page declares that it is of one type, and how its own fields are read."""

    #: The schema.org types that stand for it.
    declared_as: frozenset[str]
    read: Callable[[ScoredPage], dict[str, Any]]
    #: Finds the lines that read as well as its content does, but belong to something else.
    foreign_lines: Callable[[ScoredPage], Collection[int]] = lambda page: ()


PAGE_TYPES: dict[str, PageType] = {
    "article": PageType(vocabulary.ARTICLE, article.read, lines_after_article),
    "product": PageType(vocabulary.PRODUCT, product.read, lambda page: page.shelved),
    "image": PageType(vocabulary.IMAGE, image.read),
    "video": PageType(vocabulary.VIDEO, video.read),
    "discussion": PageType(vocabulary.DISCUSSION, discussion.read),
    "list": PageType(vocabulary.LIST, listing.read),
    "event": PageType(vocabulary.EVENT, event.read),
    "job": PageType(vocabulary.JOB, job.read),
    "page": PageType(frozenset(), lambda page: {}),
}

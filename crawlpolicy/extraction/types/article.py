"""News stories and blog posts."""

import re
from typing import Any

from crawlpolicy.document.text import line_of
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.authors import authors
from crawlpolicy.extraction.fields.breadcrumbs import breadcrumbs
from crawlpolicy.extraction.fields.publication import date_modified, date_published
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.schema import NOTHING, Thing

_TAGS = "[rel~=tag], .tags, .post-tags, .article-tags, .entry-tags"
_BETWEEN_TAGS = re.compile(r"[,;|，、；،]| #(?=\w)")


def read(page: ScoredPage) -> dict[str, Any]:
    article = _own_article(page)
    return {
        "authors": authors(page, article),
        "date_published": date_published(page, article),
        "date_modified": date_modified(page, article),
        "site_name": page.site_name or article.text("publisher") or page.meta("application-name"),
        "tags": _tags(page, article),
        "breadcrumbs": breadcrumbs(page),
    }


def _own_article(page: ScoredPage) -> Thing:
    """Some pages also declare the articles that they only link to, or only those."""
    articles = page.schema.all(vocabulary.ARTICLE)[:20]
    titles = {each.text("headline", "name") for each in articles}
    best = max(articles, key=lambda each: page.likeness(each) >= 0.5, default=NOTHING)
    if len(titles) > 2 and best.text("headline", "name") and page.likeness(best) < 0.3:
        return NOTHING
    return best


def _tags(page: ScoredPage, article: Thing) -> list[str]:
    listed = (
        article.listed("keywords")
        or page.metas.get("article:tag")
        or _shown_tags(page)
        or page.metas.get("news_keywords")
        or page.metas.get("keywords", [])
    )
    tags = (tag.strip().removeprefix("#") for each in listed for tag in _BETWEEN_TAGS.split(each))
    return list(dict.fromkeys(filter(None, tags)))


def _shown_tags(page: ScoredPage) -> list[str]:
    holders = (each for each in page.tree.select(_TAGS) if not each.closest("aside, nav"))
    links = (link for each in holders for link in ([each] if each.tag == "a" else each.select("a")))
    return [line_of(link) for link in links]

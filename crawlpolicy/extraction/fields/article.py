"""News stories and blog posts."""

from typing import Any

from crawlpolicy.extraction.fields import byline, vocabulary
from crawlpolicy.extraction.fields.breadcrumbs import breadcrumbs
from crawlpolicy.extraction.reading import Reading
from crawlpolicy.extraction.schema import Thing
from crawlpolicy.extraction.text import line_of

_TAG_LINKS = "a[rel~=tag], .tags a, .post-tags a, .article-tags a, .entry-tags a"


def read(page: Reading) -> dict[str, Any]:
    article = page.schema.first(vocabulary.ARTICLE)
    return {
        "authors": byline.authors(page, article),
        "date_published": byline.date_published(page, article),
        "date_modified": byline.date_modified(page, article),
        "site_name": page.site_name or article.text("publisher") or page.meta("application-name"),
        "tags": _tags(page, article),
        "breadcrumbs": breadcrumbs(page),
    }


def _tags(page: Reading, article: Thing) -> list[str]:
    listed = (
        article.texts("keywords")
        or page.metas.get("article:tag")
        or [line_of(a) for a in page.tree.select(_TAG_LINKS)[:50] if not a.closest("aside, nav")]
        or page.metas.get("news_keywords")
        or page.metas.get("keywords", [])
    )
    tags = (tag.strip(" #") for each in listed for tag in each.split(","))
    return list(dict.fromkeys(filter(None, tags)))

"""News stories and blog posts."""

from itertools import islice
from typing import Any

from crawlpolicy.extraction.fields import byline, vocabulary
from crawlpolicy.extraction.fields.breadcrumbs import breadcrumbs
from crawlpolicy.extraction.reading import Reading
from crawlpolicy.extraction.schema import Thing
from crawlpolicy.extraction.text import line_of

_TAGS = "[rel~=tag], .tags, .post-tags, .article-tags, .entry-tags"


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
        or _shown_tags(page)
        or page.metas.get("news_keywords")
        or page.metas.get("keywords", [])
    )
    tags = (tag.strip(" #") for each in listed for tag in each.split(","))
    return list(dict.fromkeys(filter(None, tags)))


def _shown_tags(page: Reading) -> list[str]:
    holders = (each for each in page.tree.select(_TAGS)[:50] if not each.closest("aside, nav"))
    links = (link for each in holders for link in ([each] if each.tag == "a" else each.select("a")))
    return [line_of(link) for link in islice(links, 50)]

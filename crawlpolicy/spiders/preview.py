"""What `scrapy parse` and `scrapy shell` show of a page, with no crawl and no ledger."""

from collections.abc import Iterator
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings

from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.scan import scan
from crawlpolicy.extraction.plan import ResponseFacts
from crawlpolicy.items import make_item
from crawlpolicy.job import Job
from crawlpolicy.network.responses import document_of


def is_preview(crawler: Crawler) -> bool:
    """`shell` makes its spider after the settings are final; `parse` and `fetch` swap `start`."""
    return crawler.settings.frozen or crawler.spidercls.start.__module__.startswith("scrapy.")


def preview(response: Response, job: Job, settings: BaseSettings) -> Iterator[Any]:
    """The page's item, and a request for each link that the rules give a role."""
    from crawlpolicy.extraction.item import extract_item

    document = document_of(response, response.url)
    markup = document.body if document.is_html else b""
    page = scan(ParsedPage(markup, document.url, document.encoding))
    facts = ResponseFacts.of_markup(page, job.bot_name)
    plan = job.plan(settings["CRAWLPOLICY_EXTRACTOR"])
    yield make_item(extract_item(document, facts, plan).fields)
    roles = job.roles()
    if page.links:
        roles.scope.open(response.url)
    for url in page.links:
        if roles.judge(url, 1).outcome == "OK":
            yield Request(url)

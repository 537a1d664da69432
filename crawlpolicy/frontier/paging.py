"""Where a page leads under `follow=next`, if extraction does not say."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from crawlpolicy.document.pager import pager_of
from crawlpolicy.document.urls import from_link_header
from crawlpolicy.extraction.plan import Extraction
from crawlpolicy.frontier.page import Page
from crawlpolicy.ledger.messages import Paging
from crawlpolicy.network.responses import header_values
from crawlpolicy.store.packing import digest, item_to_json


def next_by_header(page: Page) -> str | None:
    return from_link_header(header_values(page.response, b"Link"), page.state.url, "next")


def paging_of_records(page: Page, extraction: Extraction, keys: Sequence[str]) -> Paging:
    values = [record.fields | {"url": record.link} for record in extraction.records]
    following = extraction.next_page or next_by_header(page)
    return Paging(keys, digest(item_to_json(values).encode()), following, extraction.stated_total)


def paging_of(page: Page) -> Paging:
    """For a page that gives no records. What it says and links to stands for them."""
    scan, url = page.info.scan, page.state.url
    following = pager_of(scan.page.tree, url, is_listing=True).next if scan else None
    following = following or next_by_header(page)
    pager_paths = {urlsplit(each).path for each in (url, following or url)}
    links = [link for link in page.cached.links if urlsplit(link).path not in pager_paths]
    said = page.cached.text.digest if page.cached.text else digest(page.response.body)
    return Paging((), digest(" ".join([said, *links]).encode()), following)

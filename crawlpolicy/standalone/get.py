"""Fetches the pages of `get`, at the pace that the state has for their hosts."""

from collections.abc import Callable, Sequence

from scrapy.settings import Settings

from crawlpolicy.cluster.visitor import visiting
from crawlpolicy.frontier.fetcher import PAGE
from crawlpolicy.job import Job
from crawlpolicy.pipelines.extraction import PageExtractor
from crawlpolicy.standalone.items import FetchedItem, fetch_item
from crawlpolicy.standalone.session import Session, run_standalone
from crawlpolicy.store.items import Fields, ItemKind, provenance_of
from crawlpolicy.store.location import find_state
from crawlpolicy.store.records import Flag


def get(
    settings: Settings,
    job: Job,
    urls: Sequence[str],
    show: Callable[[str, FetchedItem], bool],
) -> bool:
    """Block until *show* has had each URL's answer, in order. Return whether it could show all."""

    async def get_all(session: Session) -> list[bool]:
        extractor = PageExtractor(job, session.roles.kinds, session.settings)
        extractor.start()
        shown = []
        try:
            async with visiting(find_state(job.state, settings), session.network):
                for url in urls:
                    answer = await fetch_item(session, extractor, url, PAGE | Flag.START)
                    if session.network.hosts.closed:
                        break
                    shown.append(show(url, answer))
        finally:
            await extractor.close()
        return shown

    shown = run_standalone(settings, job, get_all)
    if len(shown) < len(urls):
        raise KeyboardInterrupt
    return all(shown)


def items_of(url: str, answer: FetchedItem) -> list[Fields]:
    """The page's item or its records, with where they came from, as if *url* had been a seed."""
    page, extraction = answer.fetched.page, answer.extraction
    if page is None or extraction is None:
        return []
    if not extraction.fields:
        wishes = {"directives": page.info.directives.as_dict(), "usage": page.info.usage}
        of_page = {"url": page.state.url}
        return [
            provenance_of(ItemKind.RECORD, each.key, of_page, page.fetched_at)
            | each.fields
            | wishes
            for each in extraction.records
        ]
    origin: Fields = {
        "type": None,
        "url": None,
        "requested_url": url,
        "canonical_url": None,
        "seed": url,
        "parent_url": None,
        "hop": 0,
        "status": page.response.status,
        "fetched_at": page.fetched_at,
    }
    return [origin | extraction.fields if "type" in extraction.fields else extraction.fields]

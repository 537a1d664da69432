"""The item of a URL that the user typed, as a crawl would give it."""

from typing import NamedTuple

from scrapy.http import HtmlResponse, TextResponse

from crawlpolicy.extraction.plan import Extraction
from crawlpolicy.frontier.fetcher import PAGE, Fetched
from crawlpolicy.frontier.page import Page
from crawlpolicy.pipelines.context import Withheld
from crawlpolicy.pipelines.extraction import PageExtractor
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.standalone.session import Session
from crawlpolicy.workers.pool import WorkerUnavailable


class FetchedItem(NamedTuple):
    """What was fetched, the verdict that its row would have, and what it gave."""

    fetched: Fetched
    verdict: Verdict
    extraction: Extraction | None = None


async def fetch_item(
    session: Session, extractor: PageExtractor, url: str, flags: int = PAGE
) -> FetchedItem:
    # A URL that the user typed is trusted like a seed.
    session.roles.scope.open(url)
    fetched = await session.fetcher.fetch(url, flags)
    if fetched.page is None:
        return FetchedItem(fetched, fetched.verdict)
    verdict, extraction = _judge(session, fetched.page), None
    try:
        if verdict.ok:
            extraction = await extractor.extract(fetched.page)
    except Withheld as withheld:
        verdict = withheld.verdict
    except WorkerUnavailable as error:
        verdict = Verdict(Outcome.PENDING, str(error))
    if note := fetched.state.note:
        verdict = Verdict(verdict.outcome, f"{verdict.reason}; {note}")
    return FetchedItem(fetched, verdict, extraction)


def _judge(session: Session, page: Page) -> Verdict:
    response = page.response
    verdict = page.info.judge(session.network.purpose)
    is_blank = isinstance(response, HtmlResponse) and not response.body
    if verdict.ok and (is_blank or response.status in (204, 205)):
        return Verdict(Outcome.EXTRACT_FAILED, "the page came with an empty body")
    if verdict.ok and session.roles.needs_markup:
        return session.roles.judge_markup(
            response.text if isinstance(response, TextResponse) else ""
        )
    return verdict

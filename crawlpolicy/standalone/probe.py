"""Fetches single pages for `explain --fetch`, with the crawl's middlewares, and stores nothing."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from scrapy.settings import Settings

from crawlpolicy.job import Job
from crawlpolicy.pipelines.extraction import PageExtractor
from crawlpolicy.policy.kinds import LearnedKinds
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.standalone.items import fetch_item
from crawlpolicy.standalone.session import Session, run_standalone

Answer = dict[str, Any]

_EMPTY = ("robots", "status", "redirected_to", "directives", "usage", "item")
_INTERRUPTED = {"outcome": Outcome.PENDING, "reason": "the command was interrupted"}


def probe(
    settings: Settings, job: Job, urls: Sequence[str], kinds: LearnedKinds | None
) -> list[Answer]:
    """Blocks until every URL has its answer."""
    answers = [{"url": url, **dict.fromkeys(_EMPTY), **_INTERRUPTED} for url in urls]

    async def answer_all(session: Session) -> None:
        session.roles.kinds.adopt(kinds or LearnedKinds())
        extractor = PageExtractor(job, session.roles.kinds, session.settings)
        try:
            for answer in answers:
                answer["outcome"], answer["reason"] = await _fetch(session, answer, extractor)
        finally:
            await extractor.close()

    with suppress(KeyboardInterrupt):
        run_standalone(settings, job, answer_all)
    return answers


async def _fetch(session: Session, answer: Answer, extractor: PageExtractor) -> Verdict:
    fetched, verdict, extraction = await fetch_item(session, extractor, answer["url"])
    state, page = fetched.state, fetched.page
    answer.update(status=state.status, redirected_to=fetched.redirected_to)
    if site := session.network.origins.get(state.origin):
        robots = site.failure or site.robots.judge(state.url)
        answer["robots"] = {"allowed": robots.ok, "reason": robots.reason}
    if page:
        answer.update(directives=page.info.directives.as_dict(), usage=page.info.usage)
    if extraction:
        answer["item"] = extraction.fields
    return verdict

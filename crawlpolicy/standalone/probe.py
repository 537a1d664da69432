"""Fetches single pages for `explain --fetch`, with the crawl's middlewares, and stores nothing."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from scrapy.http import TextResponse
from scrapy.settings import Settings

from crawlpolicy.frontier.page import Page
from crawlpolicy.job import Job
from crawlpolicy.pipelines.context import Withheld
from crawlpolicy.pipelines.extraction import PageExtractor
from crawlpolicy.policy.kinds import LearnedKinds
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.standalone.session import Session, run_standalone
from crawlpolicy.workers.pool import WorkerUnavailable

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
    # A URL that the user typed is trusted like a seed.
    session.roles.scope.open(answer["url"])
    state, page, verdict, answer["redirected_to"], _ = await session.fetcher.fetch(answer["url"])
    answer["status"] = state.status
    if site := session.network.origins.get(state.origin):
        robots = site.failure or site.robots.judge(state.url)
        answer["robots"] = {"allowed": robots.ok, "reason": robots.reason}
    if page is None:
        return verdict
    verdict = await _process(session, page, answer, extractor)
    if state.note:
        return Verdict(verdict.outcome, f"{verdict.reason}; {state.note}")
    return verdict


async def _process(
    session: Session, page: Page, answer: Answer, extractor: PageExtractor
) -> Verdict:
    info, response = page.info, page.response
    answer.update(directives=info.directives.as_dict(), usage=info.usage)
    verdict = info.judge(session.network.purpose)
    if verdict.ok and session.roles.needs_markup:
        verdict = session.roles.judge_markup(
            response.text if isinstance(response, TextResponse) else ""
        )
    if not verdict.ok:
        return verdict
    try:
        answer["item"] = (await extractor.extract(page)).fields
    except Withheld as withheld:
        return withheld.verdict
    except WorkerUnavailable as error:
        return Verdict(Outcome.PENDING, str(error))
    return verdict

"""Fetches single pages for `explain --fetch`, with the crawl's middlewares, and stores nothing."""

import logging
from collections.abc import AsyncIterator, Sequence
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import TextResponse
from scrapy.settings import Settings, default_settings

from crawlpolicy.document.urls import host_of
from crawlpolicy.extraction.pool import Pool
from crawlpolicy.frontier.page import Page
from crawlpolicy.frontier.task import TaskState
from crawlpolicy.job import Job
from crawlpolicy.ledger.messages import CrawlTask
from crawlpolicy.network.extension import Network
from crawlpolicy.pipelines.context import Withheld
from crawlpolicy.pipelines.extraction import extract_fields, pool_for
from crawlpolicy.pipelines.restrictions import restrict_fields
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.spiders.setup import configure
from crawlpolicy.store.items import MOST_REDIRECTS
from crawlpolicy.store.leases import Rests
from crawlpolicy.store.records import Flag

logger = logging.getLogger(__name__)

Answer = dict[str, Any]

_EMPTY = ("robots", "status", "redirected_to", "directives", "usage", "item")


def probe(settings: Settings, job: Job, urls: Sequence[str], rests: Rests) -> list[Answer]:
    """Blocks until every URL has its answer."""
    settings = settings.copy()
    configure(settings, job.model_copy(update={"warc": None}))
    # Of the crawl's components, only the downloader's are used.
    for name in ("FEEDS", "ITEM_PIPELINES", "ITEM_PIPELINES_BASE"):
        settings[name].clear()
    for name in ("SCHEDULER", "ITEM_PROCESSOR"):
        settings.set(name, getattr(default_settings, name), "cmdline")
    settings["SPIDER_MIDDLEWARES"].set(
        "crawlpolicy.middlewares.roles.RolesMiddleware", None, "cmdline"
    )
    settings["EXTENSIONS"].set("crawlpolicy.extensions.run.Run", None, "cmdline")
    settings.set("STATS_DUMP", False, "cmdline")
    answers = [{"url": url, **dict.fromkeys(_EMPTY)} for url in urls]
    process = AsyncCrawlerProcess(settings)
    crawling = process.crawl(_Probe, name="probe", job=job, answers=answers, rests=rests)
    process.start()
    crawling.result()
    return answers


class _Probe(Spider):
    """It has no `name` of its own, so that Scrapy does not list it."""

    job: Job
    answers: list[Answer]
    rests: Rests

    async def start(self) -> AsyncIterator[Any]:
        self._roles = self.job.roles()
        self._network = network = Network.of(self.crawler)
        network.trust.add_job(self.job, self._roles.scope)
        pool = pool_for(self.job, self.settings)
        try:
            for answer in self.answers:
                # A URL that the user typed is trusted like a seed.
                self._roles.scope.open(answer["url"])
                answer["outcome"], answer["reason"] = Outcome.PENDING, "the command was interrupted"
                answer["outcome"], answer["reason"] = await self._follow(answer, pool)
        finally:
            await pool.close()
        return
        yield

    async def _follow(self, answer: Answer, pool: Pool) -> Verdict:
        url = answer["url"]
        for _ in range(MOST_REDIRECTS):
            task = CrawlTask(url, host_of(url).rstrip("."), flags=Flag.CRAWL | Flag.PROCESS)
            state = TaskState.of(task)
            self._recall_rest(task.host)
            try:
                response = await self.crawler.engine.download_async(state.request())
                done = state.done_by_response(response)
            except Exception as error:
                done = state.done_by_error(error)
            self._note(answer, state)
            if done is None:
                outcome, reason = await self._process(Page.of(state, response), answer, pool)
                return Verdict(outcome, f"{reason}; {state.note}" if state.note else reason)
            assert done.verdict is not None
            if done.location is None:
                return done.verdict
            url = answer["redirected_to"] = done.location
            if not (verdict := self._roles.scope.judge(url)).ok:
                return verdict
        return Verdict(Outcome.HTTP_ERROR, f"more than {MOST_REDIRECTS} redirects")

    def _recall_rest(self, name: str) -> None:
        """What a host has asked of a crawl holds for this command too."""
        if rest := self.rests.pop(name, None):
            host = self._network.hosts[name]
            host.restore(*rest, idle=None)
            if not host.stopped:
                logger.info("Waiting for %s, which is owed a rest", name)

    def _note(self, answer: Answer, state: TaskState) -> None:
        answer["status"] = state.status
        if site := self._network.origins.get(state.origin):
            verdict = site.failure or site.robots.judge(state.url)
            answer["robots"] = {"allowed": verdict.ok, "reason": verdict.reason}

    async def _process(self, page: Page, answer: Answer, pool: Pool) -> Verdict:
        info, response = page.info, page.response
        answer.update(directives=info.directives.as_dict(), usage=info.usage)
        verdict = info.judge(self._network.purpose)
        if verdict.ok and self._roles.needs_markup:
            verdict = self._roles.judge_markup(
                response.text if isinstance(response, TextResponse) else ""
            )
        if not verdict.ok:
            return verdict
        try:
            fields = await extract_fields(page, self.job, pool)
        except Withheld as withheld:
            return withheld.verdict
        verdict = restrict_fields(fields, info, self.job)
        if verdict.ok:
            answer["item"] = {"url": page.state.url, **fields}
        return verdict

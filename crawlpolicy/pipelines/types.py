"""`types`: the type that a page's kind gives it, or else the one that is detected."""

from scrapy.settings import BaseSettings

from crawlpolicy.frontier.page import Page
from crawlpolicy.job import Job
from crawlpolicy.network.responses import document_of
from crawlpolicy.pipelines.context import Withheld
from crawlpolicy.policy.kinds import KindRules
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.sampling.sampler import type_pool
from crawlpolicy.store.items import Fields
from crawlpolicy.workers.pool import ExtractionError


class TypeFilter:
    """Withholds the items of pages whose type is not wanted."""

    def __init__(self, job: Job, rules: KindRules, settings: BaseSettings) -> None:
        self._job, self._rules = job, rules
        # It starts a worker only if it is used, which is when the items name no detected type.
        self._pool = type_pool(settings)

    async def check(self, page: Page, fields: Fields) -> None:
        if not self._job.types:
            return
        name = self._rules.type_of(page.state.url)
        is_overridden = self._job.rules and "type" in self._job.rules.names
        if name is None and self._job.extract == "auto" and not is_overridden:
            name = fields["type"]
        verdict = self._rules.judge_type(name or await self._detect(page))
        if not verdict.ok:
            raise Withheld(verdict)

    async def close(self) -> None:
        await self._pool.close()

    async def _detect(self, page: Page) -> str:
        try:
            fields = await self._pool.extract(document_of(page.response, page.state.url))
        except ExtractionError as error:
            raise Withheld(Verdict(Outcome.EXTRACT_FAILED, str(error))) from None
        return str(fields["type"])

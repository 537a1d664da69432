"""`types`: the type that a page's kind gives it, or else the one that is detected."""

from scrapy.settings import BaseSettings

from crawlpolicy.discovery.urls.template import UrlTemplate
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
        url = page.state.url
        name = self._rules.type_of(url)
        is_overridden = self._job.rules and "type" in self._job.rules.names
        is_typed = self._job.extract == "auto" and not is_overridden and "type" in fields
        if name is None:
            name = self._rules.type_by_fields(fields if is_typed else await self._detect(page))
        elif is_typed and UrlTemplate.of(url).is_bare_name:
            # The sample cannot have told every such page from those of the kind.
            name = self._rules.type_by_fields(fields)
        verdict = self._rules.judge_type(name)
        if not verdict.ok:
            raise Withheld(verdict)

    async def close(self) -> None:
        await self._pool.close()

    async def _detect(self, page: Page) -> Fields:
        try:
            return await self._pool.extract(document_of(page.response, page.state.url))
        except ExtractionError as error:
            raise Withheld(Verdict(Outcome.EXTRACT_FAILED, str(error))) from None

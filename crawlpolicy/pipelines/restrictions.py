"""Applies a page's directives to its items. Every extractor's, rule's and spider's work passes."""

from collections.abc import MutableMapping
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from crawlpolicy.extensions.run import Run
from crawlpolicy.job import Job
from crawlpolicy.network.extension import Network
from crawlpolicy.network.responses import ResponseInfo
from crawlpolicy.pipelines.context import Withheld, current_item
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.policy.restrictions import judge_item, restrict, restrict_record
from crawlpolicy.store.items import ItemKind


def restrict_fields(fields: MutableMapping[str, Any], info: ResponseInfo, job: Job) -> Verdict:
    """For a page's own item, which the spider may have added to, or which a 304 has confirmed."""
    verdict = judge_item(fields, info.directives)
    restrict(fields, info.directives, keep=job.rules.names if job.rules else ())
    if job.extract not in ("url", "custom"):
        fields["usage"] = info.usage
    return verdict


def restrict_other(item: ItemAdapter, info: ResponseInfo, purpose: str | None) -> Verdict:
    """For an item of the user's making: cut down the fields that have our names, and add none."""
    verdict = info.judge(purpose)
    if verdict.ok:
        verdict = judge_item(item, info.directives)
    fields = dict(item)
    restrict(fields, info.directives, keep=item)
    for name, value in list(item.items()):
        if name not in fields and isinstance(item.item, dict):
            del item[name]
        elif name not in ("directives", "translatable") and fields.get(name) is not value:
            item[name] = fields.get(name)
    return verdict


class RestrictionsPipeline:
    """Removes what the page's directives forbid, or drops the item if they forbid it all."""

    def __init__(self, job: Job, purpose: str | None) -> None:
        self._job, self._purpose = job, purpose

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler).job, Network.of(crawler).purpose)

    def process_item(self, item: Any) -> Any:
        pending = current_item.get()
        if pending is None:
            return item
        if pending.source.kind is ItemKind.RECORD:
            restrict_record(ItemAdapter(item), pending.page.info.directives, self._job.included)
            return item
        if pending.source.kind is ItemKind.PAGE:
            verdict = restrict_fields(ItemAdapter(item), pending.page.info, self._job)
        else:
            verdict = restrict_other(ItemAdapter(item), pending.page.info, self._purpose)
        if not verdict.ok:
            raise Withheld(verdict)
        return item

"""What a page's spider has yielded, on its way through the pipelines before the commit."""

from collections import Counter
from typing import Any

from itemadapter import ItemAdapter, is_item

from crawlpolicy.frontier.page import ItemSource, Page
from crawlpolicy.items import make_item
from crawlpolicy.pipelines.context import PendingItem
from crawlpolicy.pipelines.manager import PipelineManager
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.reporting.wording import counted
from crawlpolicy.store.items import ItemKind, spider_key


def own_item(page: Page, items: list[Any]) -> Any:
    """The page's own item among the spider's. A copy of it, perhaps with more fields, will do."""
    if any(item is page.item for item in items):
        return page.item
    names = page.provenance().keys()
    copies = (item for item in items if is_item(item) and names <= set(ItemAdapter(item)))
    return next(copies, None) if page.is_offered else None


async def stage_spider_items(manager: PipelineManager, page: Page, items: list[Any]) -> None:
    for number, item in enumerate(items, 1):
        source = ItemSource(ItemKind.SPIDER, spider_key(page.state.url, number))
        await manager.stage(item, PendingItem(page, source))


async def stage_own_item(manager: PipelineManager, page: Page, item: Any) -> Verdict | None:
    """Or the records that extraction makes of it. Return why the page gives none, if so."""
    if not (page.confirmed and page.records is not None):
        source = ItemSource(ItemKind.PAGE, page.state.url)
        if verdict := await manager.stage(item, PendingItem(page, source)):
            return verdict
    failures = Counter[Verdict]()
    for source, fields in page.records or ():
        if verdict := await manager.stage(make_item(fields), PendingItem(page, source)):
            failures[verdict] += 1
    for verdict, count in failures.most_common(3):
        page.state.add_note(f"for {counted(count, 'record')}, {verdict.reason}")
    if any(verdict.outcome is not Outcome.NOT_MATCHED for verdict in failures):
        return Verdict(Outcome.EXTRACT_FAILED, "not all of its records were stored")
    return None

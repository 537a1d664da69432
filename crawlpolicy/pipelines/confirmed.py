"""The stored items of a page that a 304 has confirmed, under the directives of that answer."""

from crawlpolicy.frontier.page import ItemSource, Page
from crawlpolicy.items import make_item
from crawlpolicy.job import Job
from crawlpolicy.pipelines.restrictions import restrict_fields
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.store.database import StoreError
from crawlpolicy.store.items import ItemKind, PageItem, joined
from crawlpolicy.store.records import Flag

_ROLES = {ItemKind.RECORD: Flag.PROCESS, ItemKind.PART: Flag.DETAIL}
_CONFIRMED = Verdict(Outcome.OK, "it is as it was")


def restore(page: Page, job: Job, bot: str) -> Verdict | None:
    """Put them on the page, and say whether they may be given. None if it must be fetched whole."""
    try:
        stored = list(page.earlier_items.values())
    except StoreError:
        # The site still has what the state has damaged.
        return None
    if job.records:
        return _restore_records(page, stored)
    own = next((item for item in stored if item.kind is ItemKind.PAGE), None)
    if own is None or _lifts_a_directive(page, bot):
        return None
    item = joined(page.provenance(), own.fields)
    fields = dict(item)
    verdict = restrict_fields(fields, page.info, job)
    # What a pipeline has removed from the stored item stays away.
    page.item = make_item({name: fields[name] for name in item if name in fields})
    page.continues_at, page.is_continuation = own.link, own.is_continuation
    return verdict


def _restore_records(page: Page, stored: list[PageItem]) -> Verdict | None:
    flags, kinds = page.state.task.flags, {item.kind for item in stored}
    needed = {kind for kind, role in _ROLES.items() if flags & role}
    is_same_usage = all(
        item.fields.get("usage", page.info.usage) == page.info.usage for item in stored
    )
    if not (needed <= kinds and is_same_usage and page.state.remembered == page.info.tags):
        return None
    page.records = []
    for item in stored:
        source = ItemSource(item.kind, item.key, item.link)
        if item.kind is ItemKind.PART:
            page.stage(item.fields, source)
        elif item.kind in needed:
            page.records.append((source, joined(page.provenance_of(source), item.fields)))
    return _CONFIRMED


def _lifts_a_directive(page: Page, bot: str) -> bool:
    """If a 304 does, the stored item lacks something."""
    before, now = page.state.remembered, page.info
    if before is None or before == now.tags:
        return False
    return now.directives.stricter(before.directives(bot)) != now.directives

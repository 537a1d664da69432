"""Telling each family of URLs how its pages did, and acting on that before URLs are fetched."""

from collections.abc import Collection, Iterable

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.waste.families import Family, IdlePage
from crawlpolicy.ledger.messages import TaskDone
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.records import Flag, Row, Source

# The user, a redirect or a held item has asked for the URLs in these.
_SPARED = frozenset({lanes.NEXT, lanes.HIGH, lanes.STARTS, lanes.RETURNED})


def family_in(work: UnitOfWork, row: Row) -> Family:
    return Family(work.queues.lanes(row.host), row.url, is_wanted=bool(row.flags & Flag.PROCESS))


def count_links(work: UnitOfWork, row: Row, new: Iterable[Row]) -> None:
    """*new* are the rows that a page's links have added or given a role."""
    fed = []
    for link in new:
        if link.has_item or (link.lane and _is_promising(work, link, row.host)):
            row.flags |= Flag.FRUITFUL
            work.touch(row)
            return
        if link.lane:
            fed.append(family_in(work, link))
    if fed:
        family_in(work, _linked(work, row)).count_links(fed)


def count_page(work: UnitOfWork, row: Row, done: TaskDone) -> None:
    """Call when the page's item has been offered."""
    linked = _linked(work, row)
    family = family_in(work, linked)
    has_item = bool(row.has_item or row.flags & Flag.SURPLUS)
    if has_item or row.flags & Flag.FRUITFUL:
        family.count_paid(has_item=has_item)
        return
    parent = work.get(linked.parent) if linked.parent and _is_waste(row) else None
    page = IdlePage(
        parent=parent.url if parent and not _is_waste(parent) else None,
        noindex=bool(row.flags & Flag.NOINDEX),
        nofollow=bool(row.flags & Flag.CRAWL) and not done.crawled,
        near_duplicate=bool(row.flags & Flag.NEAR_DUPLICATE) or row.outcome == Outcome.DUPLICATE,
    )
    family.count_idle(page, done.task.lane, work.config.traps.pages)


def screen(work: UnitOfWork, urls: Iterable[str], taken: Collection[str] = ()) -> set[str]:
    """Cut queued URLs or set them aside, as their families deserve. Return the lanes they left."""
    config, left = work.config, set()
    rows = (row for row in map(work.get, urls) if row and row.url not in taken)
    families = {row: family_in(work, row) for row in rows if row.lane and row.lane not in _SPARED}
    remembered = _with_items(work, [row.url for row in families if families[row].stats.cut_reason])
    for row, family in families.items():
        lane, reason = row.lane or "", None
        is_link = row.source == Source.LINK and row.request is None
        if is_link and config.traps.pages:
            is_named = config.roles.names_urls and bool(row.flags & Flag.PROCESS)
            reason = family.cut_reason(
                lane, row.parent or row.url, is_named=is_named, had_item=row.url in remembered
            )
        if reason:
            work.skip(row, Outcome.TRAP, f"{reason} (CRAWLPOLICY_TRAP_PAGES={config.traps.pages})")
        elif (
            lane == lanes.MAIN
            and config.job.order == "learned"
            and family.must_wait(is_link=is_link)
        ):
            work.enqueue(row, family.lane, row.reason)
        if row.lane != lane:
            left.add(lane)
    return left


def _with_items(work: UnitOfWork, urls: list[str]) -> set[str]:
    """Those that hold a remembered item, which only reading them can show to be gone."""
    if not urls or work.config.round == 1:
        return set()
    return work.tables.catalog.pages_with_items(urls)


def _is_promising(work: UnitOfWork, link: Row, host: str) -> bool:
    if not link.flags & Flag.PROCESS:
        return False
    roles = work.config.roles
    if roles.names_urls or link.host != host:
        return True
    return family_in(work, link).is_promising(is_chosen=roles.has_process_rule)


def _linked(work: UnitOfWork, row: Row) -> Row:
    """The links of a family may all redirect to another."""
    if row.source == Source.REDIRECT and row.parent:
        parent = work.get(row.parent)
        if parent and parent.host == row.host:
            return parent
    return row


def _is_waste(row: Row) -> bool:
    return (
        bool(row.flags & (Flag.NOINDEX | Flag.NEAR_DUPLICATE)) or row.outcome == Outcome.DUPLICATE
    )

"""Turning the heads of hosts' queues into tasks."""

from collections.abc import Sequence

from crawlpolicy.discovery.waste.families import always_fails
from crawlpolicy.ledger.config import WITHOUT_DIRECTIVES, RunConfig
from crawlpolicy.ledger.limits import Budget
from crawlpolicy.ledger.messages import CachedPage, CrawlTask, RefillRequest
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.ledger.waste import screen
from crawlpolicy.store.items import provenance, redirect_chain
from crawlpolicy.store.records import Flag, Row, StoredPage

# A URL that was part of this many runs of failures is at fault itself.
_MOST_RETURNS = 2
# A transaction must stay short, so after these a URL is fetched whatever its family.
_LOOK_AHEAD = (32, 64, 128, 256, 512, *[1024] * 10)


def dequeue(
    work: UnitOfWork, refills: Sequence[RefillRequest], budget: Budget
) -> dict[str, list[CrawlTask]]:
    """A taken URL's row is not changed: it stays queued until it is done, so no crash loses it."""
    queues, config = work.queues, work.config
    open_refills = [
        (refill, queue)
        for refill in refills
        if (queue := queues.get(refill.host)) and not queue.halt and queue.queued > len(refill.busy)
    ]
    queues.load_lanes(refill.host for refill, _ in open_refills)
    choices = []
    renewed: dict[str, list[CrawlTask]] = {}
    for refill, queue in open_refills:
        if refill.unreserved:
            if (most := budget.allowed(refill, queue)) > 0:
                tasks = renewed[refill.host] = list(refill.unreserved[:most])
                budget.reserve(len(tasks), len(tasks))
            continue
        if (most := budget.allowed(refill, queue)) > 0:
            for lane, count in queues.choose(refill, most).items():
                choices.append((refill, lane, count))
                budget.reserve(count, count)

    chosen = queues.heads(choices)
    work.load(url for some in chosen.values() for url in some)
    for refill, _ in open_refills:
        if refill.host in chosen:
            chosen[refill.host] = _screened(work, refill, chosen[refill.host])
    urls = [url for some in chosen.values() for url in some]
    stored = work.tables.pages(urls) if config.round > 1 else {}
    tasks_of = {
        host: [_task(work, row, stored.get(row.url)) for row in map(work.get, some) if row]
        for host, some in chosen.items()
        if some
    }
    return renewed | _with_copies(work, tasks_of)


def _with_copies(
    work: UnitOfWork, tasks_of: dict[str, list[CrawlTask]]
) -> dict[str, list[CrawlTask]]:
    """A page that must be extracted again need not be sent again, if its copy is kept."""
    tasks = (task for some in tasks_of.values() for task in some)
    urls = [task.url for task in tasks if _could_use_a_copy(work.config, task)]
    if not urls:
        return tasks_of
    kept = work.tables.copies.kept_among(urls)
    return {
        host: [task._replace(is_read_from_copy=task.url in kept) for task in some]
        for host, some in tasks_of.items()
    }


def _could_use_a_copy(config: RunConfig, task: CrawlTask) -> bool:
    if task.earlier is None or task.cached or task.unrequested or config.extractor is None:
        return False
    # Such a run has not stored the headers that a 304 would confirm.
    return not task.earlier.extractor.endswith(WITHOUT_DIRECTIVES)


def _screened(work: UnitOfWork, refill: RefillRequest, urls: list[str]) -> list[str]:
    """Choose again while some of the URLs are cut or set aside, looking ever further ahead."""
    most, taken = len(urls), {task.url for task in refill.busy}
    for reach in _LOOK_AHEAD:
        if not (left := screen(work, urls)):
            break
        work.flush()
        for head in work.tables.lane_heads((refill.host, lane, reach) for lane in sorted(left)):
            work.load(head)
            screen(work, head, taken)
        work.flush()
        choice = work.queues.choose(refill, most)
        urls = work.queues.heads((refill, *each) for each in choice.items()).get(refill.host, [])
        work.load(urls)
    return urls


def _task(work: UnitOfWork, row: Row, stored: StoredPage | None) -> CrawlTask:
    config, flags = work.config, row.flags
    if config.items_on_sight and (row.has_item or not flags & Flag.NOT_ON_SIGHT):
        flags &= ~Flag.PROCESS
    earlier = CachedPage.of(stored) if stored else None
    cached = _usable(config, row, earlier)
    unrequested = None
    if cached and config.job.only_new and row.lastmod and cached.lastmod == row.lastmod:
        unrequested = "its lastmod in the sitemap is unchanged"
    elif config.wants_only_urls and flags & Flag.ROLES == Flag.PROCESS:
        unrequested, cached = "only its URL is wanted", None
    # URLs that were set aside come in a row, and their failures must not pass for a block.
    fetched = work.queues.seen[row.host].pages
    is_hopeless = always_fails(work.queues.lanes(row.host), row.lane or "", fetched)
    return CrawlTask(
        url=row.url,
        host=row.host,
        hop=row.hop,
        flags=flags,
        lane=row.lane or "",
        lastmod=row.lastmod,
        last_chance=row.returns >= _MOST_RETURNS or is_hopeless,
        provenance=provenance(row, work.get, config.job.extract, config.job.include),
        requested_url=redirect_chain(row, work.get)[-1].url,
        request=row.request,
        stored=stored,
        earlier=earlier,
        cached=cached,
        unrequested=unrequested,
        was_rendered=earlier.was_rendered if earlier else False,
    )


def _usable(config: RunConfig, row: Row, cached: CachedPage | None) -> CachedPage | None:
    """What an earlier round left of a page, if a 304 could stand on it."""
    if cached is None or row.request or config.extractor is None:
        return None
    if not cached.is_sitemap and cached.extractor != config.extractor:
        return None
    # A file that was only linked to has never been looked at as a sitemap.
    if row.flags & Flag.SITEMAP and not (cached.is_sitemap or cached.is_html):
        return None
    return cached

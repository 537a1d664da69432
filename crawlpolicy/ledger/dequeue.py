"""Turning the heads of hosts' queues into visits."""

from collections.abc import Sequence

from crawlpolicy.frontier.task import CrawlTask
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.limits import Budget
from crawlpolicy.ledger.messages import RefillRequest
from crawlpolicy.ledger.trap_pruning import cut_traps
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.store.records import Flag, Row

# A URL that was part of this many runs of failures is at fault itself.
_MOST_RETURNS = 2


def take(
    config: RunConfig, work: UnitOfWork, refills: Sequence[RefillRequest], budget: Budget
) -> dict[str, list[CrawlTask]]:
    """Taking writes nothing: a URL stays queued until it is done, so a crash cannot lose it."""
    queues, job = work.queues, config.job
    open_wants = [
        (refill, queue)
        for refill in refills
        if (queue := queues.get(refill.host)) and not queue.halt and queue.queued > len(refill.busy)
    ]
    queues.load_lanes(refill.host for refill, _ in open_wants)
    chosen: dict[str, list[str]] = {}
    for refill, queue in open_wants:
        cut_traps(config, work, refill)
        if (most := budget.allowed(refill, queue)) > 0 and (urls := queues.next_urls(refill, most)):
            chosen[refill.host] = urls
            budget.reserve(len(urls), len(urls))

    urls = [url for some in chosen.values() for url in some]
    work.load(urls)
    stored = work.tables.pages(urls) if config.round > 1 else {}
    tasks: dict[str, list[CrawlTask]] = {}
    for host, some in chosen.items():
        tasks[host] = [_visit(config, row) for row in map(work.get, some) if row]
        for task in tasks[host]:
            if page := stored.get(task.url):
                task.recall(page, trust_lastmod=job.only_new)
    return tasks


def _visit(config: RunConfig, row: Row) -> CrawlTask:
    flags = row.flags
    if config.items_on_sight and (row.fingerprint or not flags & Flag.START):
        flags &= ~Flag.PROCESS
    return CrawlTask(
        row.url,
        plain_http=bool(flags & Flag.PLAIN_HTTP),
        last_chance=row.returns >= _MOST_RETURNS,
        hop=row.hop,
        flags=flags,
        lane=row.lane or "",
        lastmod=row.lastmod,
    )

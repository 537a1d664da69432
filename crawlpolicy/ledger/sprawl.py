"""Warns when a host's queue keeps outgrowing its new content."""

import json
import shlex
from dataclasses import dataclass, field

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.waste.sprawl import Sprawl, find_sprawl
from crawlpolicy.discovery.waste.stats import FamilyStats
from crawlpolicy.document.urls import origin_of
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.store.records import Flag, Row

#: The queue is looked at after so many pages, and then each time that they have doubled.
_FIRST_LOOK = 24
_SHORTEST_QUEUE = 300
_TOLERANCE = 0.2
_MOST_FETCHED = 3000
_MOST_QUEUED = 20_000


@dataclass
class Advice:
    """What the log has said about a host's queue."""

    next_look: int = _FIRST_LOOK
    patterns: list[str] = field(default_factory=list)


def watch_queue(work: UnitOfWork, row: Row) -> None:
    """Call for each page that is done."""
    queue, host = work.queues.edit(row.host), work.queues.lanes(row.host)
    is_long = queue.queued >= max(_SHORTEST_QUEUE, 2 * queue.pages)
    # Until something has given an item, any pattern might leave out the way to all of them.
    if not (is_long and queue.items) or _is_useful(work, row):
        return
    if queue.pages < host.notes(lanes.ADVICE, Advice).next_look:
        return
    advice = host.edit_notes(lanes.ADVICE, Advice)
    advice.next_look = 2 * queue.pages
    work.flush()
    fetched = work.tables.fetched_rows(f"{origin_of(row.url)}/", _MOST_FETCHED)
    # Each lane has its share of the sample, but for those that are about to be cut.
    share = min(1, _MOST_QUEUED / queue.queued)
    families = host.all_notes(lanes.FAMILY, FamilyStats) | host.all_notes(lanes.SPACE, FamilyStats)
    doomed = {name for name, stats in families.items() if stats.may_soon_be_cut}
    sizes = {name: round(share * host[name].queued) for name in host if name not in doomed}
    heads = work.tables.lane_heads((row.host, name, sizes[name]) for name in sizes if sizes[name])
    queued = [url for head in heads for url in head]
    # A start must stay, and so must every page that gave what the user asked for.
    useful = {each.url: bool(each.flags & Flag.START) or _is_useful(work, each) for each in fetched}
    if work.config.items_on_sight and work.config.roles.has_process_rule:
        wanted = work.tables.rows(f"flags & {Flag.PROCESS} <> 0 LIMIT ?", _MOST_FETCHED)
        useful |= {each.url: True for each in wanted}
    found = find_sprawl(queued, useful, 0 if work.config.roles.has_process_rule else _TOLERANCE)
    for sprawl in found:
        if sprawl.text not in advice.patterns:
            advice.patterns.append(sprawl.text)
            work.warnings.append(_warning(work.config, sprawl, share))


def _is_useful(work: UnitOfWork, row: Row) -> bool:
    """Where every URL is wanted, a link to one more is no gain."""
    if work.config.roles.has_process_rule and row.flags & Flag.FRUITFUL:
        return True
    has_content = row.has_item or row.awaits
    return bool(has_content and not row.flags & Flag.NEAR_DUPLICATE)


def _warning(config: RunConfig, sprawl: Sprawl, share: float) -> str:
    return (
        f"The queue is outgrowing the new content: {sprawl.queued / share:,.0f} queued URLs hold "
        f"{sprawl.text}, as {sprawl.example} does, and {sprawl.useless:,} of the "
        f"{sprawl.fetched:,} fetched brought nothing new. "
        f"This pattern would leave them out: -a {shlex.quote(_argument(config, sprawl))}"
    )


def _argument(config: RunConfig, sprawl: Sprawl) -> str:
    """A crawl pattern has no say beside a crawl regex, or over what a process rule admits."""
    is_chosen = config.roles.has_process_rule and config.roles.judge(sprawl.example, 1).process
    if not (config.job.crawl_regex or is_chosen):
        return f"crawl_patterns=!{sprawl.text}"
    start = origin_of(sprawl.example)
    if not sprawl.example.startswith(start + sprawl.text):
        start += "/*"
    return f"url_priority={json.dumps({'skip': [f'{start}{sprawl.text}*']})}"

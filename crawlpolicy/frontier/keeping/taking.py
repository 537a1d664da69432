"""Turning the heads of hosts' queues into visits."""

from collections.abc import Sequence

from crawlpolicy.frontier.keeping.books import Books
from crawlpolicy.frontier.keeping.cutting import cut_traps
from crawlpolicy.frontier.keeping.limits import Budget
from crawlpolicy.frontier.keeping.terms import Terms
from crawlpolicy.frontier.messages import Want
from crawlpolicy.frontier.visit import Visit
from crawlpolicy.store.records import Flag, Row

# A URL that was part of this many runs of failures is at fault itself.
_MOST_RETURNS = 2


def take(
    terms: Terms, books: Books, wants: Sequence[Want], budget: Budget
) -> dict[str, list[Visit]]:
    """Taking writes nothing: a URL stays queued until it is done, so a crash cannot lose it."""
    queues, job = books.queues, terms.job
    open_wants = [
        (want, queue)
        for want in wants
        if (queue := queues.get(want.host)) and not queue.halt and queue.queued > len(want.busy)
    ]
    queues.load_lanes(want.host for want, _ in open_wants)
    chosen: dict[str, list[str]] = {}
    for want, queue in open_wants:
        cut_traps(terms, books, want)
        if (most := budget.allowed(want, queue)) > 0 and (urls := queues.next_urls(want, most)):
            chosen[want.host] = urls
            budget.reserve(len(urls), len(urls))

    urls = [url for some in chosen.values() for url in some]
    books.load(urls)
    stored = books.tables.pages(urls) if terms.round > 1 else {}
    visits: dict[str, list[Visit]] = {}
    for host, some in chosen.items():
        visits[host] = [_visit(terms, row) for row in map(books.get, some) if row]
        for visit in visits[host]:
            if page := stored.get(visit.url):
                visit.recall(page, trust_lastmod=job.only_new)
    return visits


def _visit(terms: Terms, row: Row) -> Visit:
    flags = row.flags
    if terms.items_on_sight and (row.fingerprint or not flags & Flag.START):
        flags &= ~Flag.PROCESS
    return Visit(
        row.url,
        plain_http=bool(flags & Flag.PLAIN_HTTP),
        last_chance=row.returns >= _MOST_RETURNS,
        hop=row.hop,
        flags=flags,
        lane=row.lane or "",
        lastmod=row.lastmod,
    )

"""Which items a round has shown to be gone. A failure or a limit never shows that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from crawlpolicy.document.sitemaps import Entry, SitemapTooLarge, read_sitemap
from crawlpolicy.document.urls import without_route, without_session
from crawlpolicy.ledger.listings import doubts_about
from crawlpolicy.ledger.messages import CachedPage
from crawlpolicy.policy.changes import LossCause
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store import history
from crawlpolicy.store.history import PastUrl
from crawlpolicy.store.items import MOST_REDIRECTS
from crawlpolicy.store.packing import decompress
from crawlpolicy.store.records import Flag, Row
from crawlpolicy.store.tables import Tables

_READ = (
    Outcome.OK,
    Outcome.UNCHANGED,
    Outcome.DUPLICATE,
    Outcome.META_BLOCKED,
    Outcome.NOT_MATCHED,
    Outcome.USAGE_RESERVED,
)


class Deletions:
    """Compares the catalog with a round in which nothing more can be fetched."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._database, self._job = tables, tables.database, tables.job

    def find(self, round_: int, *, limited: bool) -> None:
        """Note them as losses. Under a limit, a link may have moved to a page that was not read."""
        history.clear_spared(self._database, self._job)
        if round_ == 1:
            return
        self._spare_unread()
        catalog, losses = self._tables.catalog, self._tables.losses
        causes = (self._causes(pages.values()).values() for pages in catalog.unconfirmed())
        if not limited and any(LossCause.UNLINKED in some for some in causes):
            self._spare_linked()
        losses.withdraw_deletions(round_)
        causes_of = partial(self._causes, limited=limited)
        unread, short = doubts_about(
            self._tables, round_, partial(self._any_unknown, limited=limited)
        )
        for pages in catalog.unconfirmed():
            of_pages, keys = causes_of(pages.values()), defaultdict(list)
            for key, url in pages.items():
                if url in of_pages and not unread.cover(key, url):
                    keys[LossCause.SHORTFALL if short.cover(key, url) else of_pages[url]].append(
                        key
                    )
            for cause, some in keys.items():
                losses.add_deletions(some, round_, cause.name)

    def _any_unknown(self, urls: Iterable[str], *, limited: bool) -> bool:
        urls = set(urls)
        return len(self._causes(urls, limited=limited)) < len(urls)

    def _causes(self, urls: Iterable[str], *, limited: bool = False) -> dict[str, LossCause]:
        """For those of these pages whose unconfirmed items are gone: how that shows."""
        urls = set(urls)
        rows, past = {row.url: row for row in self._tables.rows_of(urls)}, self._past(urls)
        causes = {}
        for url in urls:
            if url not in rows or not rows[url].flags & Flag.ROLES:
                if not (limited or past.get(url, PastUrl()).spared):
                    causes[url] = LossCause.UNLINKED
            elif cause := self._why_gone(rows[url], past):
                causes[url] = cause
        return causes

    def _why_gone(self, row: Row, past: dict[str, PastUrl]) -> LossCause | None:
        """None if the answer does not show that whatever else the URL held is gone."""
        if row.flags & (Flag.PARTIAL | Flag.CHALLENGE | Flag.STAND_IN):
            return None
        if row.outcome == Outcome.ACCESS_DENIED:
            if not (row.attempts and past.get(row.url, PastUrl()).denied):
                return None
            has_pages = any(queue.pages for queue in self._tables.queues_of([row.host]))
            return LossCause.REFUSED if has_pages else None
        # A site under maintenance may redirect every URL to the one page that fails.
        for _ in range(MOST_REDIRECTS):
            if row.outcome != Outcome.REDIRECTED or not row.redirected_to:
                break
            row = next(iter(self._tables.rows_of([row.redirected_to])), row)
            if row.flags & (Flag.HAS_ITEM | Flag.FETCHED) or not row.flags & Flag.ROLES:
                return LossCause.REDIRECTED
        if row.outcome == Outcome.HTTP_ERROR:
            is_missing = row.status in (404, 410) or row.flags & Flag.SOFT_404
            return LossCause.NOT_FOUND if is_missing else None
        was_read = row.flags & (Flag.FETCHED | Flag.CRAWLED) and row.outcome in _READ
        return LossCause.NO_ITEM if was_read or row.outcome == Outcome.ROBOTS_BLOCKED else None

    def _spare_unread(self) -> None:
        for rows in self._tables.unread_rows():
            past = self._past(row.url for row in rows)
            unknown = [row.url for row in rows if row.url in past and not self._why_gone(row, past)]
            history.spare(self._database, self._job, unknown)
        history.spare_unknown(self._database, self._job)

    def _spare_linked(self) -> None:
        """Spare all that a spared page linked to when it was last read, and so on from there."""
        waiting = [url for urls in history.spared(self._database, self._job) for url in urls]
        while waiting:
            some, waiting = waiting[-100:], waiting[:-100]
            links = map(without_session, self._links_of(some))
            while urls := set(islice(links, 2000)):
                unspared = [url for url, each in self._past(urls).items() if not each.spared]
                met = {row.url for row in self._tables.rows_of(unspared) if row.flags & Flag.ROLES}
                found = [url for url in unspared if url not in met]
                history.spare(self._database, self._job, found)
                waiting += found
        history.spare_unknown(self._database, self._job)

    def _links_of(self, urls: list[str]) -> Iterator[str]:
        yield from (each.target for each in self._past(urls).values() if each.target)
        for page in self._tables.pages(urls).values():
            cached = CachedPage.of(page)
            links = cached.to_follow(crawl=True)
            yield from filter(None, [*links.followed, *cached.unseen, links.canonical])
            if cached.is_sitemap and page.item:
                with suppress(SitemapTooLarge):
                    entries = read_sitemap(decompress(page.item), page.url, routes=True)
                    for url in (each.url for each in entries if isinstance(each, Entry)):
                        yield from {url, without_route(url)}

    def _past(self, urls: Iterable[str]) -> dict[str, PastUrl]:
        return history.remembered(self._database, self._job, list(urls))

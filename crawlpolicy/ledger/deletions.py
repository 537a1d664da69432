"""Which items a round has shown to be gone. A failure or a limit never shows that."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from crawlpolicy.document.sitemaps import Entry, SitemapTooLarge, read_sitemap
from crawlpolicy.document.urls import without_route
from crawlpolicy.ledger.messages import CachedPage
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store import history
from crawlpolicy.store.catalog import version_of
from crawlpolicy.store.history import PastUrl
from crawlpolicy.store.items import MOST_REDIRECTS
from crawlpolicy.store.packing import decompress
from crawlpolicy.store.records import Flag, Row
from crawlpolicy.store.tables import Tables

_READ_WITHOUT_ITEM = (
    Outcome.OK,
    Outcome.DUPLICATE,
    Outcome.META_BLOCKED,
    Outcome.NOT_MATCHED,
    Outcome.USAGE_RESERVED,
)


class Deletions:
    """Compares the catalog with a round in which nothing more can be fetched."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._database, self._job = tables, tables.database, tables.job

    def apply(self, round_: int, serial: int, *, limited: bool) -> None:
        """Under a limit, an item that was not met may have moved to a page that was not read."""
        history.clear_spared(self._database, self._job)
        if round_ == 1:
            return
        for rows in self._tables.unread_rows():
            past = self._past(row.url for row in rows)
            unknown = [row.url for row in rows if row.url in past and self._is_unknown(row, past)]
            history.spare(self._database, self._job, unknown)
        history.spare_unknown(self._database, self._job)
        catalog = self._tables.catalog
        if not limited and any(self._split(urls)[1] for urls in catalog.unconfirmed()):
            self._spare_linked()
        for urls in catalog.unconfirmed():
            gone, unlinked = self._split(urls)
            catalog.delete(gone if limited else gone + unlinked, version_of(round_, serial))

    def _split(self, urls: list[str]) -> tuple[list[str], list[str]]:
        """Those that are gone by their own answer, and those that nothing is known to link to."""
        rows, past = {row.url: row for row in self._tables.rows_of(urls)}, self._past(urls)
        gone, unlinked = [], []
        for url in urls:
            if url in rows and rows[url].flags & Flag.ROLES:
                if self._is_gone(rows[url], past):
                    gone.append(url)
            elif not past.get(url, PastUrl()).spared:
                unlinked.append(url)
        return gone, unlinked

    def _is_unknown(self, row: Row, past: dict[str, PastUrl]) -> bool:
        return bool(row.flags & Flag.PARTIAL) or not self._is_gone(row, past)

    def _is_gone(self, row: Row, past: dict[str, PastUrl]) -> bool:
        """Whether a URL that gave no item has shown why."""
        if row.outcome == Outcome.ACCESS_DENIED:
            refused = row.attempts and not row.flags & (Flag.CHALLENGE | Flag.SIGN_IN)
            if not (refused and past.get(row.url, PastUrl()).denied):
                return False
            return any(queue.pages for queue in self._tables.queues_of([row.host]))
        # A site under maintenance may redirect every URL to the one page that fails.
        for _ in range(MOST_REDIRECTS):
            if row.outcome != Outcome.REDIRECTED or not row.redirected_to:
                break
            row = next(iter(self._tables.rows_of([row.redirected_to])), row)
            if row.fingerprint or row.flags & Flag.FETCHED or not row.flags & Flag.ROLES:
                return True
        if row.outcome == Outcome.HTTP_ERROR:
            return row.status in (404, 410) or bool(row.flags & Flag.SOFT_404)
        if row.flags & Flag.FETCHED or row.flags & Flag.SITEMAP:
            return row.outcome in _READ_WITHOUT_ITEM or row.outcome == Outcome.ROBOTS_BLOCKED
        return row.outcome == Outcome.ROBOTS_BLOCKED

    def _spare_linked(self) -> None:
        """Spare all that a spared page linked to when it was last read, and so on from there."""
        waiting = [url for urls in history.spared(self._database, self._job) for url in urls]
        while waiting:
            some, waiting = waiting[-100:], waiting[:-100]
            links = self._links_of(some)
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

"""What each thing that happened does to the books."""

from collections.abc import Iterator, Sequence

from crawlpolicy.discovery import lanes, starts
from crawlpolicy.discovery.order import Sighting
from crawlpolicy.document.urls import authority_of
from crawlpolicy.frontier.keeping.admission import LATER, Admission
from crawlpolicy.frontier.keeping.books import Books
from crawlpolicy.frontier.keeping.items import Items
from crawlpolicy.frontier.keeping.lessons import Lesson, is_news
from crawlpolicy.frontier.keeping.limits import page_limit
from crawlpolicy.frontier.keeping.terms import Terms
from crawlpolicy.frontier.messages import Arrived, Done, Event, Listed, Read, Stopped
from crawlpolicy.frontier.visit import Links, Memory
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.records import Flag, Row, Source, Way

_STALE_AT_ONCE = 200
# What a sitemap lists is no trap, whatever links have suggested.
_LISTED = Sighting(vouches=True)


class Events:
    def __init__(self, terms: Terms, books: Books, items: Items, admission: Admission) -> None:
        self._terms = terms
        self._books = books
        self._items = items
        self._admission = admission

    def apply(self, events: Sequence[Event]) -> None:
        books = self._books
        longest = self._terms.longest_url
        books.load(url for event in events for url in _urls(event) if len(url) <= longest)
        self._items.expect(
            event.page for event in events if type(event) is Done and event.has_item and event.page
        )
        for event in events:
            if isinstance(event, Stopped):
                self._stopped(event)
            # If the row has left the queue, another worker has had this visit.
            elif (row := books.get(event.visit.url)) is None or row.lane is None:
                continue
            elif isinstance(event, Done):
                self._done(row, event)
            elif isinstance(event, Read):
                lesson = Lesson(self._terms, books, row, event.links, event.visit.lane)
                lesson.learn()
                event.visit.learnt = True
                self._read(row, event.links, lesson)
            elif isinstance(event, Listed):
                self._listed(row, event)
            else:
                self._arrived(row, event)

    def refresh_stale(self, *, all_of_them: bool) -> bool:
        """Pass shorter paths and new roles on to stored links. Return whether any row needed it."""
        books = self._books
        where = f"stale < ? ORDER BY stale LIMIT {_STALE_AT_ONCE}"
        rows = books.find(where, 2 * LATER if all_of_them else LATER, index="urls_stale")
        for row in rows:
            row.stale = None
            books.touch(row)
            if row.flags & Flag.SURPLUS:
                self._items.give(row, self._admission.reason(row))
            if row.outcome == Outcome.REDIRECTED:
                self._admission.redirects.follow(row)
            elif row.flags & Flag.FETCHED and (page := books.page(row.url)):
                memory = Memory.of(page)
                crawl = bool(row.flags & Flag.CRAWL) and self._terms.job.sitemaps != "only"
                links = memory.to_follow(crawl=crawl)
                row.flags |= Flag.CRAWLED if links.followed else 0
                books.load((*links.followed, *links.nofollow))
                self._read(row, links, Lesson(self._terms, books, row, links))
        if not rows:
            books.counts.urgent = False
        return bool(rows)

    def _read(self, row: Row, links: Links, lesson: Lesson) -> None:
        meet = self._admission.meet
        flags = Flag.FOLLOWED
        if row.flags & Flag.START and self._terms.roles.scope.seed_links_leave:
            flags |= Flag.ON_START_PAGE
        if links.canonical and self._terms.job.use_canonical:
            way = Way(Source.CANONICAL, row.hop, row.url, row.seed, Flag.FOLLOWED)
            original = meet(links.canonical, way, sighting=lesson.canonical_sighting())
            if original.lane and original is not row and original.flags & row.flags & Flag.PROCESS:
                self._books.enqueue(original, lanes.NEXT, original.reason)
        way = Way(Source.LINK, row.hop + 1, row.url, row.seed, flags)
        for url in links.followed:
            meet(url, way, sighting=lesson.sighting(url))
        for url in links.nofollow:
            meet(url, way._replace(flags=0))
        for text in links.broken:
            self._admission.reject(text, way, "is not a valid URL")

    def _listed(self, row: Row, event: Listed) -> None:
        page = Way(Source.SITEMAP, 0, row.url, row.seed, Flag.FOLLOWED)
        self._items.load_past([entry.url for entry in event.entries if self._terms.items_on_sight])
        child = Sighting(feeder=event.visit.lane)
        found = 0
        for url, is_sitemap, lastmod in event.entries:
            if not event.follow:
                self._admission.meet(url, page._replace(flags=0))
            elif is_sitemap and authority_of(url) == authority_of(row.url):
                self._admission.meet(url, _sitemap_way(row, event.visit.plain_http), 0, child)
            elif is_sitemap and self._terms.roles.scope.judge(url).ok:
                self._admission.meet(url, _sitemap_way(row, plain_http=False))
            else:
                news = is_news(self._books, url, self._terms.longest_url)
                entry = self._admission.meet(url, page, 0, _LISTED)
                found += news and bool(entry.flags & Flag.PROCESS)
                if lastmod and entry.lastmod != lastmod:
                    entry.lastmod = lastmod
                    self._books.touch(entry)
        for text in event.broken:
            self._admission.reject(text, page, "is not a valid URL")
        self._terms.order.learn(self._books.queues.lanes(row.host), event.visit.lane, found)

    def _arrived(self, row: Row, event: Arrived) -> None:
        job, roles = self._terms.job, self._terms.roles
        origin = event.visit.origin
        # A start that redirected to a stranger's folder has not opened the stranger's site.
        if not (roles.scope.typed(row.host) or roles.scope.judge(f"{origin}/").ok):
            return
        if job.sitemaps != "false":
            # robots.txt may name a sitemap on any host: that is the site's own word.
            way = _sitemap_way(row, event.visit.plain_http)._replace(parent=None)
            for url in starts.sitemaps_of(origin, event.sitemaps):
                self._admission.meet(url, way)
        if not job.explicit and job.sitemaps != "only":
            known = self._books.tables.remembered(f"{origin}/", starts.REMEMBERED_CANDIDATES)
            sample = starts.remembered_sample(known, lambda url: roles.judge(url, 0).process)
            self._books.load(sample)
            for url in sample:
                self._admission.meet(url, Way(Source.KNOWN, 0, None, row.seed, Flag.FOLLOWED))

    def _done(self, row: Row, done: Done) -> None:
        books, visit, verdict = self._books, done.visit, done.verdict
        books.queues.edit(row.host)
        books.touch(row)
        row.attempts += visit.attempts
        row.status = visit.status or row.status
        row.fetched_at = done.fetched_at or row.fetched_at
        if done.forget:
            books.tables.delete_page(row.url)
        if verdict and verdict.outcome in (Outcome.PENDING, Outcome.HOST_STOPPED):
            if verdict.outcome is Outcome.HOST_STOPPED and visit.attempts:
                self._put_back(row)
            return
        if done.location:
            self._redirected(row, done, done.location)
            return
        if not done.page:
            self._terms.order.learn(books.queues.lanes(row.host), visit.lane, 0)
        if done.page and not self._count(row, done):
            return

        row.flags |= Flag.VISITED | (Flag.CRAWLED if done.crawled else 0)
        outcome, reason = verdict or (Outcome.OK, self._admission.reason(row))
        if visit.note:
            reason = f"{reason}; {visit.note}"
        if (
            row.source == Source.GUESS
            and outcome is Outcome.HTTP_ERROR
            and row.url != f"{visit.origin}/"
        ):
            reason = f"{reason}; it was only a guess"
        if outcome is Outcome.OK and row.fingerprint and row.serial is None:
            outcome = Outcome.UNCHANGED
        books.settle(row, outcome, reason)
        if row.flags & Flag.UPGRADED:
            self._admission.redirects.explain_upgrade(row)
        if done.has_item and row.fingerprint is None:
            self._items.offer(row, done.canonical, reason)
        elif row.flags & Flag.SURPLUS and outcome is Outcome.OK:
            self._items.give(row, reason)
        gained = row.flags & ~visit.flags & (Flag.ROLES | Flag.START)
        if self._terms.items_on_sight:
            gained &= ~Flag.PROCESS
        if gained or row.hop < visit.hop:
            self._admission.revisit(row, gained, row.hop < visit.hop)

    def _redirected(self, row: Row, done: Done, location: str) -> None:
        books, lane = self._books, done.visit.lane
        news = is_news(books, location, self._terms.longest_url)
        reason = done.verdict.reason if done.verdict else ""
        self._admission.redirects.record(row, location, reason, upgrade=not done.visit.attempts)
        if not lane.startswith(lanes.RANKED):
            return
        target = books.get(location) if news else None
        wanted = bool(target and target.flags & Flag.PROCESS)
        if target and target.lane == lanes.NEXT and target.host == row.host and not wanted:
            # The lane is judged by the page that its link leads to, which is its next.
            books.enqueue(target, lane, target.reason)
            target.rank = self._terms.order.first_rank(books.counts.serial)
        else:
            self._terms.order.learn(books.queues.lanes(row.host), lane, wanted)

    def _count(self, row: Row, done: Done) -> bool:
        """Keep what the visit left and count it, unless a lost reservation leaves no room."""
        assert done.page is not None
        books, queue = self._books, self._books.queues.edit(row.host)
        if done.is_sitemap:
            books.counts.sitemaps += 1
        elif not row.flags & Flag.FETCHED:
            if not done.visit.unchanged:
                if page_limit(self._terms.job, books.counts, queue):
                    return False
                books.counts.pages += 1
                queue.pages += 1
            row.flags |= Flag.FETCHED
        # A file that gave an item before it was named as a sitemap keeps that item.
        if not (done.is_sitemap and row.flags & Flag.FETCHED and row.flags & Flag.PROCESS):
            books.keep(done.page, changed=done.page != done.visit.stored)
        return True

    def _stopped(self, event: Stopped) -> None:
        if self._books.queues.get(event.host) is None:
            return
        queue = self._books.queues.edit(event.host)
        queue.halt, queue.halt_reason = Outcome.HOST_STOPPED, event.reason
        for url in event.urls:
            if (row := self._books.get(url)) and row.lane is None and not row.flags & Flag.FETCHED:
                row.flags &= ~Flag.VISITED
                self._put_back(row)

    def _put_back(self, row: Row) -> None:
        # At the back, a URL that always fails cannot keep the next run from all the others.
        row.returns += 1
        self._books.enqueue(row, lanes.RETURNED, self._admission.reason(row))


def _sitemap_way(row: Row, plain_http: bool) -> Way:
    flags = Flag.SITEMAP | (Flag.PLAIN_HTTP if plain_http else 0)
    return Way(Source.SITEMAP, 0, row.url, row.seed, flags)


def _urls(event: Event) -> Iterator[str]:
    """The URLs whose rows an event is sure to need."""
    if isinstance(event, Stopped):
        yield from event.urls
        return
    yield event.visit.url
    if isinstance(event, Read):
        yield from event.links.followed
        yield from event.links.nofollow
        if event.links.canonical:
            yield event.links.canonical
    elif isinstance(event, Listed):
        yield from (entry.url for entry in event.entries)
    elif isinstance(event, Done) and event.location:
        yield event.location

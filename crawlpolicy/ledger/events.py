"""What each thing that happened does to the ledger."""

from collections.abc import Iterator, Sequence
from operator import methodcaller

from crawlpolicy.discovery import lanes, starts
from crawlpolicy.discovery.order.ordering import LinkContext
from crawlpolicy.discovery.waste.families import count_failure
from crawlpolicy.document.scan import is_shortened
from crawlpolicy.document.urls import LONGEST_URL, authority_of, origin_of
from crawlpolicy.ledger import listings
from crawlpolicy.ledger.admission import LATER, Admission
from crawlpolicy.ledger.assembly import Assembler
from crawlpolicy.ledger.copies import note_copy
from crawlpolicy.ledger.feedback import PageFeedback, is_new
from crawlpolicy.ledger.items import ItemGate
from crawlpolicy.ledger.limits import page_limit
from crawlpolicy.ledger.messages import (
    CachedPage,
    DraftPassed,
    Event,
    HostStopped,
    Links,
    LinksFound,
    Paging,
    RequestsFound,
    RobotsFetched,
    SitemapEntries,
    TaskDone,
)
from crawlpolicy.ledger.sprawl import watch_queue
from crawlpolicy.ledger.stand_ins import StandIns
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.ledger.waste import count_page
from crawlpolicy.ledger.wishes import is_forbidden
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.partial import Partial
from crawlpolicy.store.records import Flag, LinkOrigin, Row, Source

_STALE_AT_ONCE = 200
_DEEPEST_SITEMAP = 10
_TOO_LONG = f"is longer than {LONGEST_URL} characters"
_WALLS = Flag.CHALLENGE | Flag.STAND_IN
_MARKS = (
    _WALLS | Flag.SOFT_404 | Flag.SET_COOKIE | Flag.NOARCHIVE | Flag.NOINDEX | Flag.NEAR_DUPLICATE
)
# What a sitemap lists, or a spider asks for, is no trap, whatever links have suggested.
_VOUCHED = LinkContext(vouches=True)


class Events:
    """Applies a batch's events to the rows."""

    def __init__(
        self,
        work: UnitOfWork,
        items: ItemGate,
        admission: Admission,
        stand_ins: StandIns,
        assembler: Assembler,
    ) -> None:
        self._stand_ins, self._assembler = stand_ins, assembler
        self._config = work.config
        self._work = work
        self._items = items
        self._admission = admission

    def apply(self, events: Sequence[Event]) -> None:
        work = self._work
        longest = self._config.longest_url
        work.load(url for event in events for url in _urls(event) if len(url) <= longest)
        self._items.expect(
            event.page
            for event in events
            if type(event) is TaskDone and event.has_item and event.page
        )
        for event in events:
            if isinstance(event, HostStopped):
                self._stopped(event)
            elif isinstance(event, RequestsFound):
                self._requests_found(event)
            elif isinstance(event, DraftPassed):
                self._assembler.draft_passed(event)
            # If the row has left the queue, another worker has had this task.
            elif (row := work.get(event.task.url)) is None or row.lane is None:
                continue
            elif isinstance(event, TaskDone):
                self._done(row, event)
            elif isinstance(event, LinksFound):
                feedback = PageFeedback(work, row, event.links, event.task.lane)
                if event.is_first:
                    feedback.learn()
                self._links_found(row, event.links, feedback)
                feedback.count_new_links()
            elif isinstance(event, SitemapEntries):
                self._sitemap_entries(row, event)
            else:
                self._robots_fetched(row, event)

    def refresh_stale(self, *, all_of_them: bool) -> bool:
        """Pass shorter paths and new roles on to stored links. Return whether any row needed it."""
        work = self._work
        below = 2 * LATER if all_of_them else LATER
        rows = work.find(methodcaller("stale_rows", below, _STALE_AT_ONCE))
        for row in rows:
            if work.is_full:
                break
            row.stale = None
            work.touch(row)
            if row.flags & Flag.SURPLUS:
                self._items.give(row, self._admission.reason(row))
            elif row.awaits:
                self._items.reconsider(row)
            if row.outcome == Outcome.REDIRECTED:
                self._admission.follow_redirect(row)
            elif row.flags & Flag.FETCHED and (page := work.page(row.url)):
                crawl = bool(row.flags & Flag.CRAWL) and self._config.job.sitemaps != "only"
                links = CachedPage.of(page).to_follow(crawl=crawl)
                if self._config.job.follows_next:
                    links = links.unfollowed()
                row.flags |= Flag.CRAWLED if links.followed else 0
                work.load((*links.followed, *links.nofollow))
                self._links_found(row, links, PageFeedback(work, row, links))
        if not rows:
            work.counts.urgent = False
        return bool(rows)

    def retry_challenged(self) -> None:
        """A challenge says nothing about its page, so each run asks for it again."""
        if self._work.counts.saw_stand_in:
            for rows in self._work.tables.challenged_rows():
                for row in map(self._work.adopt, rows):
                    self._work.enqueue(row, lanes.RETURNED, self._admission.reason(row))

    def _links_found(self, row: Row, links: Links, feedback: PageFeedback) -> None:
        meet = self._admission.meet
        flags = Flag.FOLLOWED | Flag.LINKED
        if row.flags & Flag.START and self._config.roles.scope.seed_links_leave:
            flags |= Flag.ON_START_PAGE
        if links.canonical and self._config.job.use_canonical:
            way = LinkOrigin(Source.CANONICAL, row.hop, row.url, row.seed, Flag.FOLLOWED)
            original = meet(links.canonical, way, context=feedback.canonical_context())
            if original.lane and original is not row and original.flags & row.flags & Flag.PROCESS:
                self._work.enqueue(original, lanes.NEXT, original.reason)
        way = LinkOrigin(Source.LINK, row.hop + 1, row.url, row.seed, flags)
        for url in links.followed:
            if url != row.url:
                meet(url, way, context=feedback.context(url))
        for url in links.nofollow:
            meet(url, way._replace(flags=0))
        for text in links.broken:
            reason = _TOO_LONG if is_shortened(text) else "is not a valid URL"
            self._admission.reject(text, way, reason)

    def _requests_found(self, event: RequestsFound) -> None:
        flags = Flag.FOLLOWED if event.follow else 0
        origin = LinkOrigin(Source.LINK, 0, None, None, flags)
        if event.task and (page := self._work.get(event.task.url)):
            origin = LinkOrigin(Source.LINK, page.hop + 1, page.url, page.seed, flags)
        for url, request in event.requests.items():
            row = self._admission.meet(url, origin, context=_VOUCHED)
            row.request = row.request or request
            self._work.touch(row)

    def _sitemap_entries(self, row: Row, event: SitemapEntries) -> None:
        page = LinkOrigin(Source.SITEMAP, 0, row.url, row.seed, Flag.FOLLOWED | Flag.LINKED)
        if self._config.items_on_sight:
            self._items.changes.expect(entry.url for entry in event.entries)
        child = LinkContext(feeder=event.task.lane, trap=self._too_deep(row))
        found = 0
        for url, is_sitemap, lastmod in event.entries:
            if not event.follow:
                self._admission.meet(url, page._replace(flags=0))
            elif is_sitemap and authority_of(url) == authority_of(row.url):
                self._admission.meet(url, _sitemap_origin(row, event.plain_http), 0, child)
            elif is_sitemap and self._config.roles.scope.judge(url).ok:
                self._admission.meet(url, _sitemap_origin(row, False), 0, child._replace(feeder=""))
            else:
                news = is_new(self._work, url)
                entry = self._admission.meet(url, page, 0, _VOUCHED)
                found += news and bool(entry.flags & Flag.PROCESS)
                if lastmod and entry.lastmod != lastmod:
                    entry.lastmod = lastmod
                    self._work.touch(entry)
        for text in event.broken:
            self._admission.reject(text, page, "is not a valid URL")
        self._config.order.learn(self._work.queues.lanes(row.host), event.task.lane, found)

    def _too_deep(self, sitemap: Row | None) -> str | None:
        """Why the sitemaps that this one names are not read, if they are not."""
        for _ in range(_DEEPEST_SITEMAP - 1):
            if sitemap is None or sitemap.parent is None:
                return None
            sitemap = self._work.get(sitemap.parent)
        return f"lies below {_DEEPEST_SITEMAP} levels of sitemap indexes"

    def _robots_fetched(self, row: Row, event: RobotsFetched) -> None:
        job, roles = self._config.job, self._config.roles
        origin = origin_of(row.url)
        # A start that redirected to a stranger's folder has not opened the stranger's site.
        if not (roles.scope.typed(row.host) or roles.scope.judge(f"{origin}/").ok):
            return
        if job.sitemaps != "false":
            # robots.txt may name a sitemap on any host: that is the site's own word.
            way = _sitemap_origin(row, event.plain_http)._replace(parent=None)
            for url in starts.sitemaps_of(origin, event.sitemaps):
                self._admission.meet(url, way)
        if not job.explicit and job.sitemaps != "only":
            known = self._work.tables.remembered(f"{origin}/", starts.REMEMBERED_CANDIDATES)
            sample = starts.remembered_sample(known, lambda url: roles.judge(url, 0).process)
            self._work.load(sample)
            for url in sample:
                self._admission.meet(
                    url, LinkOrigin(Source.KNOWN, 0, None, row.seed, Flag.FOLLOWED)
                )

    def _done(self, row: Row, done: TaskDone) -> None:
        work, task, verdict = self._work, done.task, done.verdict
        self._note_attempts(row, done)
        if verdict and verdict.outcome in (Outcome.PENDING, Outcome.HOST_STOPPED):
            if verdict.outcome is Outcome.HOST_STOPPED and done.attempts:
                self._put_back(row)
            return
        if not done.page:
            fetched = work.queues.edit(row.host).pages
            count_failure(work.queues.lanes(row.host), task.lane, fetched)
        if done.location:
            self._redirected(row, done, done.location)
            self._stand_ins.note_redirect(row, done)
            return
        if not done.page:
            self._config.order.learn(work.queues.lanes(row.host), task.lane, 0)
        if done.page and not self._count(row, done):
            return

        if done.crawled:
            row.flags |= Flag.CRAWLED
        outcome, reason = self._verdict(row, done)
        work.finish(row, outcome, reason)
        if row.flags & Flag.UPGRADED:
            self._admission.explain_upgrade(row)
        self._stand_ins.note_page(row, done)
        note_copy(work, row, done)
        if done.paging:
            self._settle_listing_page(row, done, done.paging)
        else:
            self._settle_items(row, done)
        if done.page and not done.is_sitemap:
            count_page(work, row, done)
            watch_queue(work, row)
        gained = row.flags & ~task.flags & (Flag.ROLES | Flag.START)
        if self._config.items_on_sight and not row.flags & Flag.UNJUDGED:
            gained &= ~Flag.PROCESS
        if gained or row.hop < task.hop:
            self._admission.revisit(row, gained, row.hop < task.hop)

    def _note_attempts(self, row: Row, done: TaskDone) -> None:
        work = self._work
        work.queues.edit(row.host)
        work.touch(row)
        row.attempts += done.attempts
        row.status = done.status or row.status
        row.fetched_at = done.fetched_at or row.fetched_at
        row.flags = row.flags & ~_MARKS | done.marks
        work.counts.saw_stand_in |= bool(done.marks & _WALLS)
        work.counts.stand_ins += bool(done.marks & Flag.STAND_IN)
        if done.forget:
            work.tables.delete_pages([row.url])

    def _verdict(self, row: Row, done: TaskDone) -> Verdict:
        outcome, reason = done.verdict or (Outcome.OK, self._admission.reason(row))
        if done.note:
            reason = f"{reason}; {done.note}"
        if done.partial:
            reason = f"{reason}; {self._count_partial(row, done.partial)}"
        is_guess = row.source == Source.GUESS and row.url != f"{origin_of(row.url)}/"
        if is_guess and outcome is Outcome.HTTP_ERROR:
            reason = f"{reason}; it was only a guess"
        if outcome is Outcome.OK and row.has_item and not row.flags & Flag.PROCESSED:
            outcome = Outcome.UNCHANGED
        return Verdict(outcome, reason)

    def _settle_listing_page(self, row: Row, done: TaskDone, paging: Paging) -> None:
        work = self._work
        if first := listings.repeated_page(work, row, paging):
            paging = paging._replace(keys=(), next_page=None)
            if row.outcome == Outcome.OK:
                row.duplicate_of, done = first, done._replace(has_item=False)
                work.describe(row, Outcome.DUPLICATE, "it repeats an earlier page of its listing")
        next_page = listings.note_page(work, row, paging)
        self._settle_items(row, done)
        if next_page and done.leads_on:
            row.flags |= Flag.CRAWLED
            listings.follow(work, self._admission, row, next_page)

    def _settle_items(self, row: Row, done: TaskDone) -> None:
        is_ok = row.outcome == Outcome.OK
        if done.has_item and is_ok and not row.has_item:
            self._items.offer(row, row.reason)
        elif done.has_item or (is_ok and row.flags & Flag.SURPLUS):
            self._items.give(row, row.reason)
        elif is_forbidden(row) and not row.flags & Flag.SUSPECT:
            self._items.changes.remove_forbidden([row.url])
        self._assembler.begin_parked()

    def _count_partial(self, row: Row, causes: Sequence[str]) -> str:
        """Return what the row says of it."""
        counts = self._work.counts
        if not row.flags & Flag.PARTIAL:
            row.flags |= Flag.PARTIAL
            counts.partial += 1
            for name in causes:
                counts.partial_causes[name] = counts.partial_causes.get(name, 0) + 1
        return "it is partial: " + ", and ".join(Partial[name].cause for name in causes)

    def _redirected(self, row: Row, done: TaskDone, location: str) -> None:
        work, lane = self._work, done.task.lane
        news = is_new(work, location)
        reason = done.verdict.reason if done.verdict else ""
        self._admission.redirect(row, location, reason, upgrade=done.is_upgrade)
        if not lane.startswith(lanes.RANKED):
            return
        target = work.get(location) if news else None
        wanted = bool(target and target.flags & Flag.PROCESS)
        if target and target.lane == lanes.NEXT and target.host == row.host and not wanted:
            # The lane is judged by the page that its link leads to, which is its next.
            work.enqueue(target, lane, target.reason)
            target.rank = self._config.order.first_rank(work.counts.serial)
        else:
            self._config.order.learn(work.queues.lanes(row.host), lane, wanted)

    def _count(self, row: Row, done: TaskDone) -> bool:
        """Keep what the task left and count it, unless a lost reservation leaves no room."""
        assert done.page is not None
        work, queue = self._work, self._work.queues.edit(row.host)
        if done.is_sitemap:
            work.counts.sitemaps += 1
        elif not row.flags & Flag.FETCHED:
            if not (done.task.unrequested or done.is_counted):
                if page_limit(self._config.job, work.counts, queue):
                    return False
                work.counts.pages += 1
                queue.pages += 1
            row.flags |= Flag.FETCHED
        # A file that gave an item before it was named as a sitemap keeps that item.
        if not (done.is_sitemap and row.flags & Flag.FETCHED and row.flags & Flag.PROCESS):
            work.keep(done.page, done.canonical, changed=done.page != done.task.stored)
        return True

    def _stopped(self, event: HostStopped) -> None:
        if self._work.queues.get(event.host) is None:
            return
        self._work.queues.halt(event.host, Outcome.HOST_STOPPED, event.reason)
        for url in event.urls:
            if (row := self._work.get(url)) and row.lane is None and not row.flags & Flag.FETCHED:
                self._put_back(row)

    def _put_back(self, row: Row) -> None:
        # At the back, a URL that always fails cannot keep the next run from all the others.
        row.returns += 1
        self._work.enqueue(row, lanes.RETURNED, self._admission.reason(row))


def _sitemap_origin(row: Row, plain_http: bool) -> LinkOrigin:
    flags = Flag.SITEMAP | (Flag.PLAIN_HTTP if plain_http else 0)
    return LinkOrigin(Source.SITEMAP, 0, row.url, row.seed, flags)


def _urls(event: Event) -> Iterator[str]:
    """The URLs whose rows an event is sure to need."""
    if isinstance(event, HostStopped):
        yield from event.urls
        return
    if isinstance(event, RequestsFound):
        yield from event.requests
        return
    if isinstance(event, DraftPassed):
        return
    yield event.task.url
    if isinstance(event, LinksFound):
        yield from event.links.followed
        yield from event.links.nofollow
        if event.links.canonical:
            yield event.links.canonical
    elif isinstance(event, SitemapEntries):
        yield from (entry.url for entry in event.entries)
    elif isinstance(event, TaskDone) and event.location:
        yield event.location

"""The frozen values that pass between the event loop and the ledger's thread."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from crawlpolicy.cluster.messages import Assignment, Handover
from crawlpolicy.document.sitemaps import Entry
from crawlpolicy.network.responses import RobotsTags
from crawlpolicy.policy.kinds import LearnedKinds
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.policy.robots import Robots
from crawlpolicy.policy.stand_ins import PageText
from crawlpolicy.store.copies import KeptPage
from crawlpolicy.store.items import Fields
from crawlpolicy.store.packing import unpack
from crawlpolicy.store.records import Counts, RoundState, StoredPage

LINKS_AT_ONCE = 2000


class Links(NamedTuple):
    """A page's links, with what the order and the trap detection need to know about them."""

    followed: Sequence[str] = ()
    nofollow: Sequence[str] = ()
    broken: Sequence[str] = ()
    canonical: str | None = None
    #: The page says nothing that its site had not said before. None if it was not compared.
    near_duplicate: bool | None = None
    #: Those that the process rule admits.
    wanted: Collection[str] = ()
    #: The place on the page, and the anchor text, of those that the order has to rank.
    contexts: Mapping[str, tuple[str, str]] = {}
    next_page: str | None = None
    #: Those that repeat the page's own folders.
    nesting: Collection[str] = ()

    @property
    def size(self) -> int:
        return len(self.followed) + len(self.nofollow) + len(self.broken)

    def unfollowed(self) -> "Links":
        """Under `follow=next`, they only get their rows."""
        return Links((), [*self.followed, *self.nofollow], self.broken)

    def in_parts(self) -> Iterator["Links"]:
        """Parts that each fit a short transaction, since no host is served while one lasts."""
        most = max(len(self.followed), len(self.nofollow), len(self.broken))
        if most <= LINKS_AT_ONCE:
            yield self
            return
        for start in range(0, most, LINKS_AT_ONCE):
            part = slice(start, start + LINKS_AT_ONCE)
            yield self._replace(
                followed=self.followed[part],
                nofollow=self.nofollow[part],
                broken=self.broken[part],
                canonical=None if start else self.canonical,
            )


class Paging(NamedTuple):
    """A page's place in a listing."""

    #: Those of its records.
    keys: Sequence[str]
    #: A digest of what it holds, which a page beyond the listing's end may repeat.
    content: str
    next_page: str | None
    #: How many records it says that the listing has.
    stated: int | None = None


class CachedPage(NamedTuple):
    """What is stored of a page besides its item, so that a 304 can stand for it."""

    etag: str | None
    modified: str | None
    lastmod: str | None
    tags: RobotsTags
    links: list[str]
    nofollow: list[str]
    broken: list[str]
    canonical: str | None
    follow: bool
    is_sitemap: bool
    #: Why its markup failed `html_patterns`, if it did.
    mismatch: str | None = None
    near_duplicate: bool | None = None
    is_html: bool = False
    #: Names the code that made its item. Other code must read the page again.
    extractor: str = ""
    is_document: bool = False
    #: It was read as a browser showed it. None in a page stored before that was noted.
    is_rendered: bool | None = None
    #: The names of the causes for which it is `Partial`.
    partial: Sequence[str] = ()
    #: Links that it had before, and may still have in the part that was not read.
    unseen: Sequence[str] = ()
    text: PageText | None = None
    paging: Paging | None = None

    @classmethod
    def of(cls, page: StoredPage) -> Self:
        cached = cls(*unpack(page.memory))
        text = PageText(*cached.text) if cached.text else None
        paging = Paging(*cached.paging) if cached.paging else None
        return cached._replace(tags=RobotsTags(*cached.tags), text=text, paging=paging)

    @property
    def was_rendered(self) -> bool | None:
        """None if that is unknown. A rendered page has never kept what could confirm it."""
        return False if self.etag or self.modified or self.lastmod else self.is_rendered

    def may_follow(self, url: str) -> bool:
        return self.follow and url not in self.nofollow

    def to_follow(self, *, crawl: bool) -> Links:
        """A page that is not crawled gives no links, but still names its canonical URL."""
        if self.follow and crawl:
            links = self.links, self.nofollow, self.broken
            return Links(*links, self.canonical, self.near_duplicate)
        if self.follow:
            return Links(canonical=self.canonical)
        seen = [*self.links, *self.nofollow] if crawl else []
        return Links((), [*seen, self.canonical] if self.canonical else seen)


class CrawlTask(NamedTuple):
    """A queued URL, handed to the event loop to fetch. It stays queued until its `TaskDone`."""

    url: str
    host: str
    hop: int = 0
    flags: int = 0
    lane: str = ""
    lastmod: str | None = None
    #: It failed before, or URLs like it always do, so a failure says nothing of its host.
    last_chance: bool = False
    provenance: Fields = {}
    #: The URL that was linked, if redirects led from it to this one.
    requested_url: str | None = None
    #: As in `Row.request`.
    request: str | None = None
    #: What an earlier round left of it, packed and unpacked, and that if a 304 could stand on it.
    stored: StoredPage | None = None
    earlier: CachedPage | None = None
    cached: CachedPage | None = None
    #: Why it needs no request, if it needs none.
    unrequested: str | None = None
    #: As in `CachedPage`, whether or not that is still of use.
    was_rendered: bool | None = False
    #: Its stored items were made in another way, so after a 304 its kept copy is read.
    is_read_from_copy: bool = False

    def conditions(self) -> dict[str, bytes]:
        """The headers that let an unchanged page cost a 304."""
        page = self.earlier if self.is_read_from_copy else self.cached
        if page is None:
            return {}
        known = {"If-None-Match": page.etag, "If-Modified-Since": page.modified}
        return {name: value.encode("latin-1") for name, value in known.items() if value}


class LinksFound(NamedTuple):
    """A page was read. Its links go ahead of its item, since storing them twice is harmless."""

    task: CrawlTask
    links: Links
    #: A page with very many links sends them in parts, of which only the first is learned from.
    is_first: bool = True


class RequestsFound(NamedTuple):
    """URLs that the user's own code asked for, on a page or on none, each with `Row.request`."""

    task: CrawlTask | None
    requests: Mapping[str, str | None]
    follow: bool = True


class SitemapEntries(NamedTuple):
    """Some of a sitemap's entries."""

    task: CrawlTask
    entries: Sequence[Entry]
    broken: Sequence[str] = ()
    follow: bool = True
    plain_http: bool = False


class RobotsFetched(NamedTuple):
    """The robots.txt of a start's origin is known, and names these sitemaps."""

    task: CrawlTask
    sitemaps: Sequence[str]
    plain_http: bool = False


class TaskDone(NamedTuple):
    """A task's end, with all that its row needs."""

    task: CrawlTask
    #: Why it failed or gives no item. None if all went well. PENDING leaves it queued.
    verdict: Verdict | None = None
    attempts: int = 0
    status: int | None = None
    fetched_at: str | None = None
    #: Something to add to the row's reason.
    note: str | None = None
    location: str | None = None
    #: The redirect is the crawler's own, from plain HTTP to HTTPS.
    is_upgrade: bool = False
    #: What it left, if it was read as a page or a sitemap.
    page: StoredPage | None = None
    is_sitemap: bool = False
    crawled: bool = False
    has_item: bool = False
    canonical: str | None = None
    #: What it said, if it is a page that was just downloaded.
    text: PageText | None = None
    paging: Paging | None = None
    #: Its next page, if it has one, may be followed.
    leads_on: bool = False
    #: What was stored of it is of no use, so it must be fetched whole.
    forget: bool = False
    #: Bits for `Row.flags` that say what the answer was.
    marks: int = 0
    #: As in `CachedPage`.
    partial: Sequence[str] = ()
    #: It was fetched, and counted, as part of the sample.
    is_counted: bool = False
    #: The page to keep or, after a 304, what the site now says of the one that is kept.
    copy: KeptPage | None = None
    wishes: str | None = None


class Draft(NamedTuple):
    """An item of several pages, for the user's pipelines before the commit."""

    key: str
    provenance: Fields
    item: Fields


class DraftPassed(NamedTuple):
    """What those pipelines have made of it: its own fields, or a verdict."""

    key: str
    fields: Fields | None = None
    fingerprint: str = ""
    verdict: Verdict | None = None


class HostStopped(NamedTuple):
    """A host gets no more requests in this run."""

    host: str
    reason: str
    #: The run of failed URLs that go back into the queue.
    urls: Sequence[str]


TaskEvent = LinksFound | SitemapEntries | RobotsFetched | TaskDone
Event = TaskEvent | RequestsFound | DraftPassed | HostStopped


class SampleRead(NamedTuple):
    """What a sample has taught, and how many pages it took from each host."""

    kinds: LearnedKinds
    pages: Mapping[str, int]


class RefillRequest(NamedTuple):
    """A host's buffer has room for so many tasks, of which it fetches `capacity` at once."""

    host: str
    most: int
    capacity: int
    #: The tasks that it holds already, and those among them whose links are still unknown.
    busy: Sequence[CrawlTask] = ()
    unread: Sequence[CrawlTask] = ()
    #: Retries that gave up their reservations while the host rested, and come before any other.
    unreserved: Sequence[CrawlTask] = ()


class CommittedItem(NamedTuple):
    """An item that may be given out."""

    serial: int
    #: Its page, and its place among that page's items unless it is made of several pages.
    url: str
    position: int | None
    provenance: Fields
    own_fields: Fields


class Batch(NamedTuple):
    """What one transaction is asked to do."""

    events: Sequence[Event] = ()
    refills: Sequence[RefillRequest] = ()
    #: The tasks that hold a reservation, and how many of them may give an item.
    pages: int = 0
    items: int = 0
    handover: Handover = Handover()
    #: By origin: the rules of a robots.txt that was just read, or None for one that has expired.
    robots: Mapping[str, Callable[[], Robots] | None] = {}
    #: Every item up to this number is safely in the feeds, once earlier runs' items are too.
    exported: int | None = None
    closing: bool = False
    sample: SampleRead | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class BatchResult:
    """What a committed transaction has for the event loop."""

    counts: Counts
    tasks: Mapping[str, Sequence[CrawlTask]] = field(default_factory=dict)
    #: How many URLs may still be fetched, for each host that was touched.
    queued: Mapping[str, int] = field(default_factory=dict)
    given: Sequence[CommittedItem] = field(default_factory=list)
    drafts: Sequence[Draft] = ()
    assignment: Assignment = field(default_factory=Assignment)
    #: The seeds whose redirects have widened the scope, each with its target.
    openings: Sequence[Sequence[str]] = ()
    warnings: Sequence[str] = ()
    kinds: LearnedKinds | None = None
    #: This worker was taken for dead. It has lost its hosts, and the batch was ignored.
    evicted: bool = False
    limited: bool = False
    #: All that the job's limits have left is reserved.
    fully_reserved: bool = False
    #: The ledger has work of its own left, such as seeds to add.
    unfinished: bool = False
    #: Nothing is left that any worker could fetch.
    over: bool = False
    #: How the round ends, once it is over.
    ending: RoundState | None = None

"""What passes between the event loop and the store's thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crawlpolicy.document.sitemaps import Entry
from crawlpolicy.frontier.task import CrawlTask, Links
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.store.records import Counts, StoredPage


class LinksFound(NamedTuple):
    """A page was read. Its links go ahead of its item, since storing them twice is harmless."""

    task: CrawlTask
    links: Links


class SitemapEntries(NamedTuple):
    """Some of a sitemap's entries."""

    task: CrawlTask
    entries: Sequence[Entry]
    broken: Sequence[str] = ()
    follow: bool = True


class RobotsFetched(NamedTuple):
    """A start's origin has shown its robots.txt."""

    task: CrawlTask
    sitemaps: Sequence[str]


@dataclass(slots=True, kw_only=True)
class TaskDone:
    """A visit's end."""

    task: CrawlTask
    #: Why it gives no item, unless its roles asked for none. PENDING leaves it queued.
    verdict: Verdict | None = None
    fetched_at: str | None = None
    location: str | None = None
    #: What it left, if it was read as a page or a sitemap.
    page: StoredPage | None = None
    is_sitemap: bool = False
    crawled: bool = False
    has_item: bool = False
    canonical: str | None = None
    #: What was stored of it is of no use, so it must be fetched whole.
    forget: bool = False


class HostStopped(NamedTuple):
    host: str
    reason: str
    #: The run of failed URLs that go back into the queue.
    urls: Sequence[str]


Event = LinksFound | SitemapEntries | RobotsFetched | TaskDone | HostStopped


class RefillRequest(NamedTuple):
    """A host's window has room."""

    host: str
    most: int
    capacity: int
    #: The visits that it holds already.
    busy: Sequence[CrawlTask]


class HostReport(NamedTuple):
    """What the host's next holder, and the report, should know."""

    pace: dict[str, Any]
    notes: dict[str, Any]
    #: New robots.txt files by origin, each with its age.
    robots: dict[str, tuple[bytes, float]]


class Lease(NamedTuple):
    report: HostReport
    age: float
    #: How long the host has surely been left alone, if its last holder did not give it back.
    idle: float | None


class CommittedItem(NamedTuple):
    """A committed item. `fields` is only the provenance if its page is still in a pipeline."""

    serial: int
    url: str
    fields: dict[str, Any]


@dataclass(slots=True, kw_only=True)
class Batch:
    events: Sequence[Event] = ()
    refills: Sequence[RefillRequest] = ()
    #: The visits that are taken and not done, and how many of them may give an item.
    pages: int = 0
    items: int = 0
    reports: Mapping[str, HostReport] = field(default_factory=dict)
    needed: Sequence[str] = ()
    released: Sequence[str] = ()
    #: Every item up to this number is safely in the feeds, once earlier runs' items are too.
    exported: int | None = None
    closing: bool = False


@dataclass(slots=True)
class Result:
    counts: Counts
    tasks: dict[str, list[CrawlTask]] = field(default_factory=dict)
    #: How many URLs may still be fetched, for each host that was touched.
    queued: dict[str, int] = field(default_factory=dict)
    given: list[CommittedItem] = field(default_factory=list)
    leases: dict[str, Lease] = field(default_factory=dict)
    #: Hosts that another worker should have.
    recalled: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: This worker was taken for dead. It has lost its hosts, and the batch was ignored.
    evicted: bool = False
    limited: bool = False
    #: The store has work of its own left, such as seeds to add.
    unfinished: bool = False
    #: Nothing is left that any worker could fetch.
    over: bool = False

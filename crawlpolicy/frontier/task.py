"""One URL's turn, from the queue to the commit."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from crawlpolicy.document.sitemaps import MAX_SIZE
from crawlpolicy.network.requests import BodyLimit, RequestState
from crawlpolicy.network.responses import RobotsTags
from crawlpolicy.store.packing import unpack
from crawlpolicy.store.records import Flag, StoredPage

_HTML = ("text/html", "application/xhtml+xml", "")
# What servers call a gzipped sitemap.
_PACKED = ("gzip", "gunzip", "gzip-compressed", "gzipped", "/x-compressed", "octet-stream")
# Enough of an image for its size, and of an error page to keep the connection.
_GLANCE = BodyLimit(64 * 1024, cut=True)
_NOTHING = BodyLimit(0, cut=True)


class Links(NamedTuple):
    followed: Sequence[str] = ()
    nofollow: Sequence[str] = ()
    broken: Sequence[str] = ()
    canonical: str | None = None
    #: The page says nothing that its site had not said before. None if it was not compared.
    near_duplicate: bool | None = None
    #: Those that the process rule admits, if the order or the traps need to know.
    wanted: Collection[str] = ()
    #: The place on the page, and the anchor text, of those that the order has to rank.
    contexts: Mapping[str, tuple[str, str]] = {}
    #: Those that repeat the page's own folders, and those that only have a new session id.
    echoes: Collection[str] = ()
    twins: Collection[str] = ()


class CachedPage(NamedTuple):
    """What is kept of a page besides its item."""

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

    def to_follow(self, *, crawl: bool) -> Links:
        """A page that is not crawled gives no links, but still names its canonical URL."""
        if self.follow and crawl:
            return Links(
                self.links, self.nofollow, self.broken, self.canonical, self.near_duplicate
            )
        if self.follow:
            return Links(canonical=self.canonical)
        seen = [*self.links, *self.nofollow] if crawl else []
        return Links((), [*seen, self.canonical] if self.canonical else seen)

    @classmethod
    def of(cls, page: StoredPage) -> Self:
        memory = cls(*unpack(page.memory))
        return memory._replace(tags=RobotsTags(*memory.tags))


@dataclass(slots=True, eq=False)
class CrawlTask(RequestState):
    hop: int = 0
    flags: int = 0
    lane: str = ""
    lastmod: str | None = None
    #: What an earlier round left of it.
    stored: StoredPage | None = None
    memory: CachedPage | None = None
    #: Its sitemap vouches that it is as it was, so it need not be asked for.
    unchanged: bool = False
    #: Something to add to its row's reason.
    note: str | None = None
    #: The order has learnt from its links. Only the store's thread uses this.
    learnt: bool = False
    #: Its host's window is waiting for it.
    out: bool = False
    #: Its end has been reported, or nothing about it may be any more.
    closed: bool = False

    def recall(self, stored: StoredPage, *, trust_lastmod: bool) -> None:
        memory = CachedPage.of(stored)
        # A file that was only linked to has never been looked at as a sitemap.
        if self.flags & Flag.SITEMAP and not (memory.is_sitemap or memory.is_html):
            return
        self.stored, self.memory = stored, memory
        self.remembered = memory.tags
        self.unchanged = trust_lastmod and bool(self.lastmod) and memory.lastmod == self.lastmod

    def conditions(self) -> dict[str, bytes] | None:
        """The headers that let an unchanged page cost a 304."""
        if self.memory is None:
            return None
        known = {"If-None-Match": self.memory.etag, "If-Modified-Since": self.memory.modified}
        return {name: value.encode("latin-1") for name, value in known.items() if value}

    def body_limit(self, status: int, media_type: str, usual: int) -> BodyLimit:
        """Only what one of its roles can use is downloaded."""
        if not 200 <= status < 300:
            return _GLANCE
        is_text = media_type.startswith("text/") or media_type.endswith(("xml", "json"))
        if self.flags & Flag.SITEMAP:
            return BodyLimit(max(usual, MAX_SIZE))
        if media_type in _HTML:
            return BodyLimit(usual)
        if self.flags & Flag.START and (is_text or media_type.endswith(_PACKED)):
            return BodyLimit(max(usual, MAX_SIZE))
        if not self.flags & Flag.PROCESS:
            return _NOTHING
        if media_type.startswith("image/"):
            return _GLANCE
        return BodyLimit(usual) if is_text else _NOTHING

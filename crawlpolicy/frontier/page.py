"""A response that is a page, and what it leaves in the ledger."""

from dataclasses import dataclass
from typing import Self

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawlpolicy.document.lastmod import if_over
from crawlpolicy.document.sitemaps import looks_like_sitemap
from crawlpolicy.document.urls import canonical_from_link_header
from crawlpolicy.extraction.values.relative_dates import RelativeDates, without_relative_dates
from crawlpolicy.frontier.task import TaskState
from crawlpolicy.items import CustomItem
from crawlpolicy.ledger.messages import CachedPage, TaskDone
from crawlpolicy.network.responses import (
    ResponseInfo,
    header,
    header_values,
    is_pdf_or_office,
    media_type_of,
)
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.store.items import Fields, fingerprint_of
from crawlpolicy.store.packing import compress, decompress, digest, pack, unpack
from crawlpolicy.store.records import Flag, StoredPage


class NoPage(IgnoreRequest):
    """Keeps a redirect, a failure or a sitemap from the spider's callback."""


@dataclass(slots=True, repr=False, eq=False)
class Page:
    """A successful response, or the stored page that a 304 has confirmed."""

    state: TaskState
    response: Response
    info: ResponseInfo
    cached: CachedPage
    fetched_at: str | None = None
    crawled: bool = False
    #: Why it may give no item, although its roles ask for one.
    verdict: Verdict | None = None
    #: Its own item, and whether the spider has asked for that.
    item: CustomItem | None = None
    is_offered: bool = False
    #: As in `Extraction.matched`.
    matched: frozenset[str] = frozenset()
    #: As in `Extraction.relative_dates`.
    relative_dates: RelativeDates | None = None

    @classmethod
    def of(cls, state: TaskState, response: Response, extractor: str = "") -> Self:
        info, task = state.info, state.task
        assert info is not None
        scan, follow = info.scan, not info.directives.nofollow
        lastmod = if_over(task.lastmod, state.cached_at)
        if response.status == 304 and task.cached:
            cached = task.cached._replace(lastmod=lastmod, tags=info.tags, follow=follow)
        else:
            cached = CachedPage(
                etag=header(response, b"Etag"),
                modified=header(response, b"Last-Modified"),
                lastmod=lastmod,
                tags=info.tags,
                links=scan.links if scan else [],
                nofollow=scan.nofollow if scan else [],
                broken=scan.broken if scan else [],
                canonical=(scan and scan.canonical)
                or canonical_from_link_header(header_values(response, b"Link"), task.url),
                follow=follow,
                is_html=scan is not None,
                is_sitemap=bool(task.flags & (Flag.START | Flag.SITEMAP))
                and looks_like_sitemap(response.body, _media_type(response), task.url),
                extractor=extractor,
                is_document=scan is None
                and is_pdf_or_office(response, task.url)
                and "truncated" not in response.flags,
                is_rendered="rendered" in response.flags,
            )
            if info.refresh and info.refresh not in cached.links:
                cached = cached._replace(links=[*cached.links, info.refresh])
        return cls(state, response, info, cached, None if task.unrequested else state.timestamp())

    @property
    def confirmed(self) -> StoredPage | None:
        return self.state.task.stored if self.response.status == 304 else None

    @property
    def is_wanted(self) -> bool:
        return bool(self.state.task.flags & Flag.PROCESS) and self.verdict is None

    @property
    def has_file_to_keep(self) -> bool:
        """Whether it is a document whose own file belongs in a job's `folder`."""
        return self.cached.is_document and not self.info.directives.noarchive

    def provenance(self) -> Fields:
        fields = dict(self.state.task.provenance)
        if "fetched_at" in fields:
            # A 304 stands for the answer that the item was made from.
            status = 200 if self.confirmed else self.response.status
            fields.update(status=status, fetched_at=self.fetched_at)
        return fields

    def sitemap(self) -> bytes:
        stored = self.confirmed
        return decompress(stored.item) if stored and stored.item else self.response.body

    def done(self, verdict: Verdict | None, fields: Fields | None = None) -> TaskDone:
        """The task's end, with the *fields* of its item if it gives one."""
        cached, stored, body = self.cached, self.confirmed, self.response.body
        directives = self.info.directives
        body_digest = fingerprint = item = None
        if cached.is_sitemap and directives.noarchive:
            self.state.is_confirmable = False
        elif cached.is_sitemap:
            item = stored.item if stored else compress(body)
        elif fields is not None:
            item, fingerprint = pack(fields), self._fingerprint(fields)
            if stored:
                body_digest = stored.digest
            elif body and "truncated" not in self.response.flags:
                body_digest = digest(body)
        if not self.state.is_confirmable:
            cached = cached._replace(etag=None, modified=None, lastmod=None)
        if (self.state.partial or self.state.if_empty) and not stored:
            cached = self._partial(cached)
        return self.state.done(
            verdict,
            partial=cached.partial,
            fetched_at=self.fetched_at,
            page=StoredPage(self.state.url, body_digest, fingerprint, pack(cached), item),
            is_sitemap=cached.is_sitemap,
            crawled=self.crawled,
            has_item=fields is not None,
            canonical=cached.canonical,
            marks=Flag.NOARCHIVE * directives.noarchive
            | Flag.NOINDEX * directives.noindex
            | Flag.NEAR_DUPLICATE * bool(cached.near_duplicate),
        )

    def _partial(self, cached: CachedPage) -> CachedPage:
        unseen: set[str] = set()
        if stored := self.state.task.stored:
            earlier = CachedPage.of(stored)
            unseen = {*earlier.links, *earlier.unseen}.difference(cached.links)
        causes = [cause.name for cause in self.state.partial]
        return cached._replace(partial=causes, unseen=sorted(unseen))

    def _fingerprint(self, fields: Fields) -> str:
        stored = self.confirmed
        # A stored item does not say which of its dates were relative.
        if stored and stored.fingerprint and stored.item and unpack(stored.item) == fields:
            return stored.fingerprint
        return fingerprint_of(without_relative_dates(fields, self.relative_dates))


def _media_type(response: Response) -> str:
    return media_type_of(header(response, b"Content-Type"))

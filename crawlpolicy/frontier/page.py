"""A response that is a page, and what it leaves in the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from itemadapter import ItemAdapter
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawlpolicy.document.appearance import appearance_of
from crawlpolicy.document.lastmod import if_over
from crawlpolicy.document.scan import Scan
from crawlpolicy.document.sitemaps import looks_like_sitemap
from crawlpolicy.document.urls import from_link_header
from crawlpolicy.extraction.values.relative_dates import RelativeDates, without_relative_dates
from crawlpolicy.frontier.delivery import StagedItem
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
from crawlpolicy.policy.keys import key_by_fields
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.stand_ins import SHORT, PageText
from crawlpolicy.store.copies import KeptPage, wishes_of
from crawlpolicy.store.items import (
    Fields,
    ItemKind,
    PageItem,
    fingerprint_of,
    items_of,
    own_fields,
    provenance_of,
)
from crawlpolicy.store.packing import compress, decompress, digest, pack, to_json
from crawlpolicy.store.records import Flag, StoredPage


class NoPage(IgnoreRequest):
    """Keeps a redirect, a failure or a sitemap from the spider's callback."""


class ItemSource(NamedTuple):
    """What is known of one of a page's items besides its fields."""

    kind: ItemKind
    #: The key that it has unless the job's `key` gives it another.
    key: str
    #: As in `Record`.
    link: str | None = None
    relative_dates: RelativeDates | None = None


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
    #: As in `Extraction.is_unread`.
    is_unread: bool = False
    #: What extraction has read of it, if the job keeps that.
    copy: KeptPage | None = None
    #: Under `join`: its next page, and whether it is itself a later one.
    continues_at: str | None = None
    is_continuation: bool = False
    #: Under `rows`, what its own item has turned into.
    records: list[tuple[ItemSource, Fields]] | None = None
    #: The items that have passed the pipelines before the commit, as stored and as objects.
    items: list[PageItem] = field(default_factory=list)
    staged: list[StagedItem] = field(default_factory=list)
    _earlier_items: dict[str, PageItem] | None = None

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
                or from_link_header(header_values(response, b"Link"), task.url, "canonical"),
                follow=follow,
                is_html=scan is not None,
                is_sitemap=bool(task.flags & (Flag.START | Flag.SITEMAP))
                and looks_like_sitemap(response.body, _media_type(response), task.url),
                extractor=extractor,
                is_document=scan is None
                and is_pdf_or_office(response, task.url)
                and "truncated" not in response.flags,
                is_rendered="rendered" in response.flags,
                text=_text_of(scan, task.url) if scan else None,
            )
            if info.refresh and info.refresh not in cached.links:
                cached = cached._replace(links=[*cached.links, info.refresh])
        return cls(state, response, info, cached, None if task.unrequested else state.timestamp())

    @property
    def confirmed(self) -> StoredPage | None:
        return self.state.task.stored if self.response.status == 304 else None

    @property
    def is_wanted(self) -> bool:
        return bool(self.state.task.flags & Flag.EXTRACTED) and self.verdict is None

    @property
    def has_file_to_keep(self) -> bool:
        """Whether it is a document whose own file belongs in a job's `folder`."""
        return self.cached.is_document and not self.info.directives.noarchive

    @property
    def earlier_items(self) -> dict[str, PageItem]:
        """What it gave when it was last read, by key. Raise `StoreError` if that is damaged."""
        if self._earlier_items is None:
            task = self.state.task
            has_items = task.earlier and not task.earlier.is_sitemap
            stored = items_of(task.stored) if has_items else []
            self._earlier_items = {item.key: item for item in stored}
        return self._earlier_items

    def provenance_of(self, source: ItemSource) -> Fields:
        return provenance_of(source.kind, source.key, self.provenance(), self.fetched_at)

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

    def stage(self, item: Any, source: ItemSource, key_fields: Sequence[str] = ()) -> None:
        adapter, origin, kind = ItemAdapter(item), self.provenance_of(source), source.kind
        fields = own_fields(adapter, origin)
        key = key_by_fields(adapter, key_fields, self.state.url) or source.key
        staged = PageItem(
            key=key,
            kind=kind,
            fingerprint=self._fingerprint(key, fields, source),
            fields=fields,
            directives=to_json(self.info.directives.as_dict()),
            link=self.continues_at if kind is ItemKind.PAGE else source.link,
            is_continuation=kind is ItemKind.PAGE and self.is_continuation,
        )
        self.items.append(staged)
        self.staged.append(StagedItem(item, origin))

    def done(self, verdict: Verdict | None) -> TaskDone:
        """The task's end, with the items that are staged."""
        cached, directives = self.cached, self.info.directives
        body_digest, item = self._content(verdict)
        if not self.state.is_confirmable:
            cached = cached._replace(etag=None, modified=None, lastmod=None)
        if (self.state.partial or self.state.if_empty) and not self.confirmed:
            cached = self._partial(cached)
        leads_on = self._leads_on()
        return self.state.done(
            verdict,
            paging=cached.paging,
            leads_on=leads_on,
            partial=cached.partial,
            fetched_at=self.fetched_at,
            page=StoredPage(self.state.url, body_digest, pack(cached), item),
            is_sitemap=cached.is_sitemap,
            crawled=self.crawled,
            has_item=bool(self.items),
            canonical=cached.canonical,
            copy=None if verdict and verdict.outcome is Outcome.EXTRACT_FAILED else self.copy,
            wishes=wishes_of(directives, self.info.usage) if self.confirmed else None,
            text=None if self.confirmed else cached.text,
            marks=Flag.NOARCHIVE * directives.noarchive
            | Flag.NOINDEX * directives.noindex
            | Flag.NEAR_DUPLICATE * bool(cached.near_duplicate),
        )

    def _content(self, verdict: Verdict | None) -> tuple[str | None, bytes | None]:
        """The digest of its body, and its items or the body of a sitemap."""
        stored, body = self.confirmed, self.response.body
        if self.cached.is_sitemap:
            if self.info.directives.noarchive:
                self.state.is_confirmable = False
                return None, None
            return None, stored.item if stored else compress(body)
        if self.items and stored:
            return stored.digest, pack(self.items)
        if self.items:
            is_whole = body and "truncated" not in self.response.flags
            return digest(body) if is_whole else None, pack(self.items)
        stored = self.state.task.stored
        if (
            stored
            and verdict
            and verdict.outcome in (Outcome.EXTRACT_FAILED, Outcome.NEEDS_BROWSER)
        ):
            return stored.digest, stored.item
        return None, None

    def _partial(self, cached: CachedPage) -> CachedPage:
        unseen: set[str] = set()
        if earlier := self.state.task.earlier:
            unseen = {*earlier.links, *earlier.unseen}.difference(cached.links)
        causes = [cause.name for cause in self.state.partial]
        return cached._replace(partial=causes, unseen=sorted(unseen))

    def _fingerprint(self, key: str, fields: Fields, source: ItemSource) -> str:
        # A stored item does not say which of its dates were relative.
        if self.confirmed and (stored := self.earlier_items.get(key)) and stored.fields == fields:
            return stored.fingerprint
        if source.kind is not ItemKind.PAGE:
            stable = without_relative_dates(fields, source.relative_dates)
            # A record's URL is blank there if it is only its page's.
            return fingerprint_of(
                {name: stable[name] for name in stable if name != "url" or stable[name]}
            )
        # Under another key, a page that moves has changed.
        place = {} if key == source.key else {"url": self.state.url}
        return fingerprint_of(place | without_relative_dates(fields, self.relative_dates))

    def _leads_on(self) -> bool:
        paging, is_crawled = self.cached.paging, self.state.task.flags & Flag.CRAWL
        if not (paging and paging.next_page and is_crawled):
            return False
        if not self.cached.may_follow(paging.next_page):
            self.state.add_note("its next page is under nofollow")
            return False
        return True


def _text_of(scan: Scan, url: str) -> PageText:
    return PageText.of(appearance_of(scan.page.tree, SHORT), scan.title, url)


def _media_type(response: Response) -> str:
    return media_type_of(header(response, b"Content-Type"))

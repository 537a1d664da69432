"""The one value that the spider yields for a response."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from scrapy.http import Response, TextResponse

from crawlpolicy.document.sitemaps import looks_like_sitemap
from crawlpolicy.document.urls import canonical_from_link_header
from crawlpolicy.extraction.plan import Document
from crawlpolicy.frontier.task import CachedPage, CrawlTask
from crawlpolicy.ledger.messages import TaskDone
from crawlpolicy.network.responses import (
    ResponseInfo,
    header,
    header_values,
    markup_of,
    media_type_of,
)
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.store.packing import compress, decompress, pack, to_json, unpack
from crawlpolicy.store.records import Flag, StoredPage


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(slots=True, repr=False, eq=False)
class Page:
    """A successful response, or the stored page that a 304 has confirmed."""

    task: CrawlTask
    response: Response
    info: ResponseInfo
    memory: CachedPage
    fetched_at: str
    crawled: bool = False
    #: What extraction has made of it.
    fields: dict[str, Any] | None = None

    @classmethod
    def of(cls, task: CrawlTask, response: Response) -> Self:
        info = task.info
        assert info is not None
        follow = not info.directives.nofollow
        if response.status == 304 and task.memory:
            memory = task.memory._replace(lastmod=task.lastmod, tags=info.tags, follow=follow)
            return cls(task, response, info, memory, timestamp())
        scan = info.scan
        # What a browser adds can change while the HTML stays the same.
        plain = "rendered" not in response.flags
        memory = CachedPage(
            etag=header(response, b"Etag") if plain else None,
            modified=header(response, b"Last-Modified") if plain else None,
            lastmod=task.lastmod if plain else None,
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
        )
        return cls(task, response, info, memory, timestamp())

    def __repr__(self) -> str:
        return f"<Page {self.task.url}>"

    @property
    def confirmed(self) -> StoredPage | None:
        return self.task.stored if self.response.status == 304 else None

    def stored_fields(self) -> dict[str, Any] | None:
        return unpack(stored.item) if (stored := self.confirmed) and stored.item else None

    def sitemap(self) -> bytes:
        stored = self.confirmed
        return decompress(stored.item) if stored and stored.item else self.response.body

    def document(self) -> Document:
        response = self.response
        return Document(
            url=self.task.url,
            body=markup_of(response) if self.info.scan else response.body,
            encoding=response.encoding if isinstance(response, TextResponse) else "utf-8",
            media_type="text/html" if self.info.scan else _media_type(response),
            language=header(response, b"Content-Language"),
        )

    def done(self, verdict: Verdict | None = None) -> TaskDone:
        """The visit's end: with its item, unless there is a verdict against one."""
        fields = None if verdict else self.fields
        memory, stored = self.memory, self.confirmed
        digest = fingerprint = item = None
        if memory.is_sitemap and self.info.directives.noarchive:
            memory = memory._replace(etag=None, modified=None, lastmod=None)
        elif memory.is_sitemap:
            item = stored.item if stored else compress(self.response.body)
        elif fields is not None:
            text = to_json(fields).encode()
            item = compress(text)
            # Raw markup changes with every form token, and is no extracted field.
            fingerprint = _digest(
                to_json(fields | {"html": 0}).encode() if "html" in fields else text
            )
            if stored:
                digest = stored.digest
            elif self.response.body and "truncated" not in self.response.flags:
                digest = _digest(self.response.body)
        return TaskDone(
            task=self.task,
            verdict=verdict,
            fetched_at=None if self.task.unchanged else self.fetched_at,
            page=StoredPage(self.task.url, digest, fingerprint, pack(memory), item),
            is_sitemap=memory.is_sitemap,
            crawled=self.crawled,
            has_item=fields is not None,
            canonical=memory.canonical,
        )


def _media_type(response: Response) -> str:
    return media_type_of(header(response, b"Content-Type"))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]

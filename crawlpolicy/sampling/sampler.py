"""Reads a sample of a site's pages, one at a time, so that the order of answers plays no part."""

import asyncio
import re
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from itertools import islice
from typing import Any

from scrapy.settings import BaseSettings

from crawlpolicy.discovery.kinds import Sample, SampledPage, features_of
from crawlpolicy.discovery.starts import sitemaps_of
from crawlpolicy.discovery.urls.template import UrlTemplate
from crawlpolicy.document.fetched import Document
from crawlpolicy.document.sitemaps import Entry, SitemapTooLarge, read_sitemap
from crawlpolicy.document.urls import host_of, origin_of, without_credentials, without_session
from crawlpolicy.extraction.plan import Plan
from crawlpolicy.frontier.fetcher import PAGE, Fetched, OffQueueFetcher
from crawlpolicy.frontier.page import Page
from crawlpolicy.job import Job
from crawlpolicy.network.extension import Network
from crawlpolicy.network.responses import document_of
from crawlpolicy.policy.kinds import TELLING_FIELDS
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.roles import Roles
from crawlpolicy.store.records import Flag
from crawlpolicy.workers.pool import ExtractionError, Pool

_MOST_STARTS = 8
_MOST_SITEMAPS = 20
_MOST_KNOWN = 500_000
#: So many URLs are chosen at a time, since a choice looks at all that are known.
_AT_ONCE = 4


def type_pool(settings: BaseSettings) -> Pool:
    """Detects pages' types, whatever the job extracts."""
    return Pool(Plan(kind="auto"), 1, settings.getfloat("CRAWLPOLICY_EXTRACT_TIMEOUT"))


class SampleError(Exception):
    """A URL that the sample cannot do without gave no page."""

    def __init__(self, url: str, verdict: Verdict) -> None:
        super().__init__(f"{url} could not be read: {verdict.reason} ({verdict.outcome})")
        #: Another run may succeed.
        self.is_temporary = verdict.outcome in (Outcome.PENDING, Outcome.HOST_STOPPED)


class Sampler:
    """Fills a `Sample` from a job's starts, its sitemaps and the links that its rules admit."""

    def __init__(
        self,
        fetcher: OffQueueFetcher,
        network: Network,
        job: Job,
        roles: Roles,
        settings: BaseSettings,
    ) -> None:
        self.sample = Sample()
        #: How many pages each host has given.
        self.pages: Counter[str] = Counter()
        #: If it is set to a dictionary, that gets each page which may be extracted.
        self.documents: dict[str, Document] | None = None
        #: Why the last start that failed did so.
        self.failure: SampleError | None = None
        self.job, self.network = job, network
        self._fetcher, self._roles, self._settings = fetcher, roles, settings
        self._pool: Pool | None = None
        self._hops: dict[str, int] = {}
        self._tried: set[str] = set()
        self._sitemaps: dict[str, None] = {}
        lines = islice(job.starts(), _MOST_STARTS)
        self._starts = [_page_of(line.url) for line in lines if line.url]
        # Among many seeds, one host that is down must not hold the job up.
        self._needed_hosts = {host_of(url) for url in job.like or self._starts}
        if not job.like and len(self._needed_hosts) > 1:
            self._needed_hosts.clear()

    @asynccontextmanager
    async def detecting_types(self) -> AsyncIterator[None]:
        """The pages that are read meanwhile get their types."""
        self._pool = type_pool(self._settings)
        try:
            yield
        finally:
            await self._pool.close()

    async def locate(self, url: str, expected: Callable[[str], object]) -> str | None:
        """Where a page is now. A redirect that is not permanent must lead to an *expected* URL."""
        flags = PAGE | Flag.START if url in self.job.like else PAGE
        state, page, _, _, is_detour = await self._read(_page_of(url), flags)
        return state.url if page and (expected(state.url) or not is_detour) else None

    async def read_example(self, url: str) -> str:
        """Return the URL that the page turns out to have."""
        url = _page_of(url)
        fetched = await self._read(url, PAGE | Flag.START)
        if fetched.page is None:
            raise SampleError(url, fetched.verdict)
        if fetched.page.cached.is_sitemap:
            raise SampleError(url, Verdict(Outcome.NOT_MATCHED, "it is a sitemap, not a page"))
        self.sample.examples.append(fetched.state.url)
        return fetched.state.url

    async def read_starts(self, most: int) -> None:
        """The starts and their sitemaps, as long as fewer than *most* pages have been read."""
        for url in self._starts:
            if url not in self._tried and self.pages.total() < most:
                fetched = await self._read(url, PAGE | Flag.START)
                if fetched.page is None:
                    self.failure = SampleError(url, fetched.verdict)
        if self.job.sitemaps != "false":
            for origin in dict.fromkeys(map(origin_of, self.sample.pages)):
                rules = self.network.origins.get(origin)
                named = rules.robots.sitemaps if rules else ()
                self._sitemaps |= dict.fromkeys(sitemaps_of(origin, named))
        read: Counter[str] = Counter()
        while read.total() < _MOST_SITEMAPS and len(self.sample.known) < _MOST_KNOWN:
            unread = [url for url in self._sitemaps if url not in self._tried]
            if not unread:
                break
            # One of each series first, such as `posts-1.xml` and `tags-1.xml`.
            url = min(unread, key=lambda each: read[_series(each)])
            read[_series(url)] += 1
            await self._read(url, Flag.SITEMAP)

    async def explore(self, most: int) -> None:
        """Read the pages that tell the most, until there are *most* or all is known."""
        # Redirects and errors are no pages, but they must not go on for ever either.
        tries = len(self._tried) + 2 * most
        has_failed = False
        while self.pages.total() < most and len(self._tried) < tries:
            count = min(_AT_ONCE, most - self.pages.total())
            # A row of broken URLs, such as a blog's feeds, must not pass for an outage.
            urls = await asyncio.to_thread(self.sample.next_urls, count, only_proven=has_failed)
            if not urls:
                break
            for url in urls:
                has_failed = not await self.read(url)
                if has_failed:
                    break

    async def read(self, url: str) -> bool:
        """Return False if it was asked for in vain."""
        if url in self._tried:
            self.sample.discard(url)
            return True
        return (await self._read(url, PAGE)).page is not None

    @property
    def unread_sitemaps(self) -> int:
        return len(self._sitemaps.keys() - self._tried)

    async def _read(self, url: str, flags: int) -> Fetched:
        self._tried.add(url)
        fetched = await self._fetcher.fetch(url, flags)
        state, page, verdict = fetched[:3]
        is_stopped = verdict.outcome is Outcome.HOST_STOPPED and state.host in self._needed_hosts
        if is_stopped or verdict.outcome is Outcome.PENDING:
            raise SampleError(url, verdict)
        self._tried.add(state.url)
        if page is None or state.url != url:
            self.sample.discard(url)
        if page and page.cached.is_sitemap:
            self._add_sitemap(page)
        elif page and flags & PAGE and state.url not in self.sample.pages:
            self.pages[state.host] += 1
            await self._add_page(page, self._hops.get(url, 0), is_start=bool(flags & Flag.START))
        return fetched

    async def _add_page(self, page: Page, hop: int, *, is_start: bool) -> None:
        url, scan, response = page.state.url, page.info.scan, page.response
        document = document_of(response, url)
        if self.documents is not None and page.info.judge(self.network.purpose).ok:
            self.documents[url] = document
        features: frozenset[str] = frozenset()
        links: list[tuple[str, str]] = []
        if scan:
            features = features_of(scan.page) if document.is_html else features
            is_crawled = is_start or self._roles.judge(url, hop).crawl
            if is_crawled and page.cached.follow and self.job.sitemaps != "only":
                found = filter(None, [*scan.links, page.cached.canonical if _waste(page) else None])
                urls = [link for link in found if self._admits(link, hop + 1)]
                places = (place for place, _ in scan.contexts(urls))
                links = list(zip(urls, places, strict=True))
            scan.release()
        fields = await self._fields_of(document)
        sampled = SampledPage(
            features=features,
            media_type=document.media_type,
            type=fields.get("type"),
            is_complete=bool(fields.get(TELLING_FIELDS.get(fields.get("type", ""), ""))),
            waste=_waste(page),
        )
        self.sample.add_page(url, sampled, links)

    async def _fields_of(self, document: Document) -> Mapping[str, Any]:
        if self._pool:
            with suppress(ExtractionError):
                return await self._pool.extract(document)
        return {}

    def _add_sitemap(self, page: Page) -> None:
        urls = []
        for entry in _entries(page):
            if entry.is_sitemap and self._roles.scope.judge(entry.url).ok:
                self._sitemaps[entry.url] = None
            elif not entry.is_sitemap and self._admits(entry.url, 0):
                urls.append(entry.url)
        self.sample.add_listed(_series(page.state.url), urls)

    def _admits(self, url: str, hop: int) -> bool:
        if self._roles.judge(url, hop).outcome is not Outcome.OK:
            return False
        rules = self.network.origins.get(origin_of(url))
        if rules and (verdict := rules.robots.judge_quickly(url)) and not verdict.ok:
            return False
        if hop:
            self._hops[url] = min(hop, self._hops.get(url, hop))
        return True


def _page_of(typed: str) -> str:
    return without_session(without_credentials(typed))


def _entries(page: Page) -> Iterator[Entry]:
    if page.cached.follow:
        with suppress(SitemapTooLarge):
            found = read_sitemap(page.sitemap(), page.state.url)
            yield from (each for each in found if not isinstance(each, str))


def _series(sitemap: str) -> str:
    return re.sub(r"\d+", "#", sitemap)


def _waste(page: Page) -> str | None:
    """A URL that only gives a view of some page, such as its history or a reply form."""
    url = UrlTemplate.of(page.state.url)
    canonical = UrlTemplate.of(page.cached.canonical or url.url)
    if page.info.directives.noindex and (url.parameters or not url.is_plain):
        return "noindex"
    if canonical.path == url.path and url.filters - canonical.filters:
        return "copies of other pages"
    return None

"""The spider middleware that acts on a page's roles, and sees to it that its URL ends."""

from collections.abc import AsyncIterator
from itertools import islice
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import HtmlResponse, Response, TextResponse

from crawlpolicy.document.sitemaps import (
    SitemapTooLarge,
    read_sitemap,
    why_incomplete,
    why_unreadable,
)
from crawlpolicy.extensions.run import Run
from crawlpolicy.frontier.link_filter import LinkFilter
from crawlpolicy.frontier.page import NoPage, Page
from crawlpolicy.frontier.paging import paging_of
from crawlpolicy.frontier.spider_requests import pack_requests
from crawlpolicy.frontier.task import task_state
from crawlpolicy.items import CustomItem, make_item
from crawlpolicy.ledger.messages import RequestsFound, SitemapEntries, TaskDone
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.responses import is_pdf_or_office
from crawlpolicy.pipelines.confirmed import restore
from crawlpolicy.pipelines.manager import PipelineManager
from crawlpolicy.pipelines.staging import own_item, stage_own_item, stage_spider_items
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.partial import Partial
from crawlpolicy.policy.responses import too_large
from crawlpolicy.store.records import Flag

_ENTRIES_AT_ONCE = 2000
_PARTS_AT_ONCE = 4
_WITHHELD = Verdict(Outcome.NOT_MATCHED, "the spider or a spider middleware withheld its item")


class RolesMiddleware(Middleware):
    """The outermost spider middleware. Whatever those inside it do, the page gets its row."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        run = Run.of(crawler)
        self._job, self._roles, self._frontier = run.job, run.roles, run.frontier
        self._folder = run.folder
        self._extractor = run.config.extractor or ""
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE") or 2**62
        self._link_filter = LinkFilter(run.job, run.roles, run.config.traps)
        self._pages: dict[Response, Page] = {}
        self._concluding: set[Response] = set()

    def item_of(self, response: Response) -> CustomItem | None:
        """A wanted page's item: the stored one after a 304, else one for extraction to fill."""
        page = self._pages.get(response)
        if page is None or not page.is_wanted:
            return None
        page.item = page.item or make_item(page.provenance())
        page.is_offered = True
        return page.item

    def process_spider_input(self, response: Response) -> None:
        state = task_state(response.request)
        if state is None:
            return
        if state.info:
            state.info = state.info.with_links_of(response, state.url)
        done = state.done_by_response(response)
        if done is None:
            page = Page.of(state, response, self._extractor)
            done = None if page.cached.is_sitemap else self._judge(page)
        if done:
            self._frontier.finish(state, done)
            raise NoPage
        self._pages[response] = page
        if page.cached.is_sitemap:
            raise NoPage

    def process_spider_exception(
        self, response: Response, exception: Exception
    ) -> AsyncIterator[Any] | None:
        """A callback that fails before its first output has none, and yet its page must end."""
        if response not in self._pages or response in self._concluding:
            return None

        async def failing() -> AsyncIterator[Any]:
            raise exception
            yield

        return self.process_spider_output(response, failing())

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        page = self._pages.get(response)
        if page is None:
            async for each in result:
                yield each
            return
        self._concluding.add(response)
        requests, items, error = await _gather(result)
        verdict: Verdict | None = INTERRUPTED
        try:
            if page.cached.is_sitemap:
                self._frontier.finish(page.state, await self._read_sitemap(page))
            else:
                await self._read_links(page, requests)
            verdict = await self._stage_items(page, items, error)
            if page.items and verdict != INTERRUPTED:
                await self._frontier.commit(page.state, page.done(verdict), response, page.staged)
        except Exception as fault:
            # Left in the queue, the page would be fetched and fail again without end.
            verdict = Verdict(Outcome.EXTRACT_FAILED, f"reading it raised {type(fault).__name__}")
            raise
        finally:
            del self._pages[response]
            self._concluding.remove(response)
            if not page.state.ended:
                # With no item stored, a 304 could not stand for the page.
                page.state.is_confirmable &= not page.is_wanted
                page.items.clear()
                self._frontier.finish(page.state, page.done(verdict))
        if error:
            raise error

    async def _stage_items(
        self, page: Page, items: list[Any], error: Exception | None
    ) -> Verdict | None:
        """Take the spider's items through the pipelines, and return the verdict on their page."""
        manager, own = PipelineManager.of(self.crawler), own_item(page, items)
        await stage_spider_items(manager, page, [item for item in items if item is not own])
        verdict = _verdict_without_item(page, error)
        if own is not None:
            verdict = await stage_own_item(manager, page, own)
            page.state.is_confirmable &= verdict is None
        elif page.items and verdict in (_WITHHELD, INTERRUPTED):
            page.state.is_confirmable &= not page.is_wanted
            verdict = None
        return verdict

    def _judge(self, page: Page) -> TaskDone | None:
        """Decide whether a page may give an item. Return its end, if it is of no use at all."""
        state, response = page.state, page.response
        if verdict := self._why_useless(page):
            return state.done(verdict)
        if not state.task.flags & Flag.EXTRACTED:
            if wrong_type := self._roles.kinds.refusal(state.url):
                page.verdict = Verdict(Outcome.NOT_MATCHED, wrong_type.reason)
            page.verdict = state.if_empty or page.verdict
            return None
        if self._roles.needs_markup and state.task.flags & Flag.PROCESS and not page.confirmed:
            markup = response.text if isinstance(response, TextResponse) else ""
            match = self._roles.judge_markup(markup)
            page.cached = page.cached._replace(mismatch=None if match.ok else match.reason)
        verdict = page.info.judge(self.network.purpose)
        if page.info.refresh:
            verdict = Verdict(Outcome.META_BLOCKED, "it only redirects, and says nofollow")
            state.is_confirmable = False
        if verdict.ok and page.cached.mismatch:
            verdict = Verdict(Outcome.NOT_MATCHED, page.cached.mismatch)
        if verdict.ok and page.confirmed:
            if (
                self._lacks_file(page)
                or (restored := restore(page, self._job, self.network.bot)) is None
            ):
                return state.done(INTERRUPTED, forget=True)
            verdict = restored
        page.verdict = None if verdict.ok else verdict
        return None

    def _why_useless(self, page: Page) -> Verdict | None:
        """Why an answer that is no sitemap gives neither links nor an item, if it does not."""
        state, response, flags = page.state, page.response, page.state.task.flags
        if _has_its_body(page) and (verdict := _why_not_what_it_was(page)):
            return verdict if page.info.judge(self.network.purpose).ok or response.body else None
        if flags & (Flag.START | Flag.SITEMAP) and _has_its_body(page):
            is_named = flags & (Flag.SITEMAP | Flag.PROCESS) == Flag.SITEMAP
            if cause := why_unreadable(response.body, state.url, is_named=is_named):
                return Verdict(Outcome.EXTRACT_FAILED, cause)
        if not flags & (Flag.CRAWL | Flag.EXTRACTED):
            return Verdict(Outcome.OK, "is named as a sitemap, but is none")
        # It was let through in case it was a sitemap.
        is_large = len(response.body) > self._max_size and "rendered" not in response.flags
        if is_large and not is_pdf_or_office(response, state.url):
            return too_large(self._max_size)
        if flags & Flag.EXTRACTED and response.status in (204, 205):
            return Verdict(Outcome.OK, f"HTTP {response.status} has no content")
        return None

    def _lacks_file(self, page: Page) -> bool:
        if self._folder is None or not page.has_file_to_keep:
            return False
        return not self._folder.has_document(page.state.url)

    async def _read_links(self, page: Page, requests: list[Request]) -> None:
        if requests and self.crawler.spider:
            found = pack_requests(requests, self.crawler.spider)
            nofollow = set(page.cached.nofollow) if page.cached.follow else found.keys()
            for follow in (True, False):
                some = {url: found[url] for url in found if (url not in nofollow) == follow}
                self._frontier.add_requests(RequestsFound(page.state.task, some, follow))
        state, frontier, scan = page.state, self._frontier, page.info.scan
        gives_paging = self._job.has_listings and page.is_wanted
        if (
            self._job.follows_next
            and state.task.flags & Flag.CRAWL
            and not (gives_paging or page.confirmed)
        ):
            page.cached = page.cached._replace(paging=paging_of(page))
        for number, part in enumerate(self._link_filter.parts(page, frontier.epoch), 1):
            frontier.add_links(state, part, is_first=number == 1)
            if number >= _PARTS_AT_ONCE and not state.ended:
                # The rest go at the store's pace, between the other hosts' pages.
                if scan:
                    scan.release()
                await frontier.until_stored()
        frontier.end_links(state)
        if scan:
            scan.release(keep_tree=page.is_wanted)
            if scan.is_cut and page.crawled:
                state.add_note(f"only its first {len(scan.links):,} links were read")
                state.mark_partial(Partial.LINKS)

    async def _read_sitemap(self, page: Page) -> TaskDone:
        state = page.state
        follow = page.crawled = page.cached.follow
        body = page.sitemap()
        found = read_sitemap(body, state.url, routes=state.has_routes, is_named=self._roles.names)
        try:
            # An empty sitemap is reported too, so that the order learns from it.
            more = True
            while more:
                some = list(islice(found, _ENTRIES_AT_ONCE))
                more = len(some) == _ENTRIES_AT_ONCE
                entries = [each for each in some if not isinstance(each, str)]
                broken = [each for each in some if isinstance(each, str)]
                event = SitemapEntries(state.task, entries, broken, follow, state.plain_http)
                if not await self._frontier.add_entries(state, event):
                    return state.done(INTERRUPTED)
        except SitemapTooLarge:
            return state.done(Verdict(Outcome.TOO_LARGE, "the sitemap unpacks to more than 50 MiB"))
        if cause := why_incomplete(body):
            return state.done(Verdict(Outcome.EXTRACT_FAILED, cause), is_sitemap=True)
        return page.done(Verdict(Outcome.OK, "was read as a sitemap or feed"))


def _has_its_body(page: Page) -> bool:
    response = page.response
    return response.status == 200 and {"internal", "truncated"}.isdisjoint(response.flags)


def _why_not_what_it_was(page: Page) -> Verdict | None:
    """For a whole body that must not replace what its URL held."""
    earlier, is_html = page.state.task.earlier, isinstance(page.response, HtmlResponse)
    if earlier and earlier.is_sitemap and is_html:
        return Verdict(Outcome.HTTP_ERROR, "a stand-in: an HTML page in place of the sitemap")
    stored = page.state.task.stored
    if not page.response.body and (is_html or (stored and stored.digest)):
        # A server's script that crashes sends this.
        return Verdict(Outcome.EXTRACT_FAILED, "the page came with an empty body")
    return None


async def _gather(result: AsyncIterator[Any]) -> tuple[list[Request], list[Any], Exception | None]:
    requests, items = [], []
    try:
        async for each in result:
            if isinstance(each, Request):
                requests.append(each)
            elif each is not None:
                items.append(each)
    except Exception as error:
        return requests, items, error
    return requests, items, None


def _verdict_without_item(page: Page, error: Exception | None) -> Verdict | None:
    if isinstance(error, CloseSpider):
        return INTERRUPTED
    if error:
        return Verdict(Outcome.EXTRACT_FAILED, f"the spider raised {type(error).__name__}")
    return _WITHHELD if page.is_wanted else page.verdict

"""Which of a page's links the ledger must hear of, and what it needs to know about them."""

from scrapy.http import TextResponse

from crawlpolicy.discovery.inspection import Inspector, is_suspect
from crawlpolicy.discovery.traps import Traps
from crawlpolicy.document.places import passages_of
from crawlpolicy.frontier.page import Page
from crawlpolicy.job import Job
from crawlpolicy.ledger.messages import Links
from crawlpolicy.policy.roles import Roles
from crawlpolicy.store.records import Flag

_MOST_SEEN = 100_000
_FAR = 2**31


class LinkFilter:
    """Keeps links that were seen lately on the event loop, since most of a page's links were."""

    def __init__(self, job: Job, roles: Roles, traps: Traps) -> None:
        self._job, self._roles, self._traps = job, roles, traps
        self._inspector = Inspector()
        # Most of a page's links were on the pages before it. These are the ones that the ledger has
        # lately been told of, with the least hop.
        self._seen: dict[str, int] = {}
        # Those that only near-duplicates have shown, which a page with content may yet vouch for.
        self._unvouched: set[str] = set()
        self._epoch = 0

    def links(self, page: Page, epoch: int) -> Links:
        """`epoch` changes when the ledger has forgotten what it was told."""
        task, cached = page.state.task, page.cached
        crawl = bool(task.flags & Flag.CRAWL) and self._job.sitemaps != "only"
        page.crawled = crawl and cached.follow and cached.is_html
        links = cached.to_follow(crawl=crawl)
        if len(self._seen) > _MOST_SEEN or self._epoch != epoch:
            self._seen, self._unvouched, self._epoch = {}, set(), epoch
        leaves = task.flags & Flag.START and self._roles.scope.seed_links_leave
        seen = {} if leaves or page.state.ended else self._seen
        hop, known = task.hop + 1, seen.get
        new = [url for url in links.followed if known(url, _FAR) > hop]
        nofollow = [url for url in links.nofollow if known(url) is None]
        near_duplicate = self._is_near_duplicate(page, new)
        if near_duplicate:
            self._unvouched.update(url for url in new if url not in seen)
        seen.update(dict.fromkeys(nofollow, _FAR))
        seen.update(dict.fromkeys(new, hop))
        if (
            not near_duplicate
            and self._unvouched
            and (vouched := self._unvouched.intersection(links.followed))
        ):
            self._unvouched -= vouched
            new = list(dict.fromkeys(new + [url for url in links.followed if url in vouched]))
        if not new:
            return Links((), nofollow, links.broken, links.canonical, near_duplicate)
        return Links(
            new,
            nofollow,
            links.broken,
            links.canonical,
            near_duplicate,
            *self._judged(page, new, near_duplicate=bool(near_duplicate)),
            self._traps.echoing(task.url, new, near_duplicate=bool(near_duplicate)),
            self._inspector.twins(task.url, new) if self._traps.pages else (),
        )

    def _is_near_duplicate(self, page: Page, new: list[str]) -> bool | None:
        """The answer is kept with the page, since a 304 will bring no text to compare."""
        task, response, scan = page.state.task, page.response, page.info.scan
        if not (self._traps.pages and page.crawled):
            return None
        if scan and isinstance(response, TextResponse) and self._inspector.is_due(new):
            near_duplicate = is_suspect(
                task.url, task.hop, new
            ) and self._inspector.is_near_duplicate(
                task.host, task.url, passages_of(response.text), scan.links
            )
            page.cached = page.cached._replace(near_duplicate=near_duplicate)
        return page.cached.near_duplicate

    def _judged(
        self, page: Page, urls: list[str], *, near_duplicate: bool
    ) -> tuple[set[str], dict[str, tuple[str, str]]]:
        """The wanted links, and where those stand that would be fetched for their links alone."""
        roles, scan, learned = self._roles, page.info.scan, self._job.order == "learned"
        wanted: set[str] = set()
        ranked = []
        on_sight = self._job.extract == "url"
        for url in urls if roles.has_process_rule and (learned or near_duplicate) else ():
            judgement = roles.judge(url, page.state.task.hop + 1)
            if judgement.process:
                wanted.add(url)
            if learned and judgement.crawl and (on_sight or not judgement.process):
                ranked.append(url)
        return wanted, dict(zip(ranked, scan.contexts(ranked), strict=True)) if scan else {}

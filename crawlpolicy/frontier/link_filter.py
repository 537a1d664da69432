"""Which of a page's links the ledger must hear of, and what it needs to know about them."""

from collections.abc import Iterator

from crawlpolicy.discovery.waste.novelty import Novelty, is_suspect
from crawlpolicy.discovery.waste.traps import Traps
from crawlpolicy.document.pager import pager_of
from crawlpolicy.document.places import passages_of
from crawlpolicy.frontier.page import Page
from crawlpolicy.job import Job
from crawlpolicy.ledger.messages import Links
from crawlpolicy.policy.roles import Roles
from crawlpolicy.store.records import Flag

# In bytes, of which a remembered URL takes about 100 beside its text.
_MOST_SEEN, _SEEN_OVERHEAD = 16 * 2**20, 100
# To compare a page, it is parsed again on the event loop.
_LARGEST_COMPARED = 2**20
_FAR = 2**31


class LinkFilter:
    """Keeps links that were seen lately on the event loop, since most of a page's links were."""

    def __init__(self, job: Job, roles: Roles, traps: Traps) -> None:
        self._job, self._roles, self._traps = job, roles, traps
        self._novelty = Novelty()
        # Most of a page's links were on the pages before it. These are the ones that the ledger has
        # lately been told of, with the least hop.
        self._seen: dict[str, int] = {}
        # Those that only near-duplicates have shown, which a page with content may yet vouch for.
        self._unvouched: set[str] = set()
        self._seen_size = self._epoch = 0

    def parts(self, page: Page, epoch: int) -> Iterator[Links]:
        """`epoch` changes when the ledger has forgotten what it was told."""
        crawl = bool(page.state.task.flags & Flag.CRAWL) and self._job.sitemaps != "only"
        page.crawled = crawl and page.cached.follow and page.cached.is_html
        scan = page.info.scan
        if scan and (named := [*filter(self._roles.names, scan.alternates)]):
            page.cached = page.cached._replace(links=[*dict.fromkeys(page.cached.links + named)])
        links = page.cached.to_follow(crawl=crawl)
        if self._job.follows_next:
            links = links.unfollowed()
        for number, part in enumerate(links.in_parts()):
            if self._seen_size > _MOST_SEEN or self._epoch != epoch:
                self._seen, self._unvouched, self._seen_size, self._epoch = {}, set(), 0, epoch
            yield self._filtered(page, part, is_first=number == 0)

    def _filtered(self, page: Page, links: Links, *, is_first: bool) -> Links:
        task = page.state.task
        leaves = task.flags & Flag.START and self._roles.scope.seed_links_leave
        seen = {} if leaves or page.state.ended else self._seen
        hop, known = task.hop + 1, seen.get
        new = [url for url in links.followed if known(url, _FAR) > hop]
        nofollow = [url for url in links.nofollow if known(url) is None]
        near_duplicate = self._is_near_duplicate(page, new, compare=is_first)
        if near_duplicate:
            self._unvouched.update(url for url in new if url not in seen)
        seen.update(dict.fromkeys(nofollow, _FAR))
        seen.update(dict.fromkeys(new, hop))
        self._seen_size += sum(len(url) + _SEEN_OVERHEAD for url in (*new, *nofollow))
        if (
            not near_duplicate
            and self._unvouched
            and (vouched := self._unvouched.intersection(links.followed))
        ):
            self._unvouched -= vouched
            new = list(dict.fromkeys(new + [url for url in links.followed if url in vouched]))
        found = Links(new, nofollow, links.broken, links.canonical, near_duplicate)
        return self._described(page, found) if new else found

    def _is_near_duplicate(self, page: Page, new: list[str], *, compare: bool) -> bool | None:
        """The answer is kept with the page, since a 304 will bring no text to compare."""
        task, response, scan = page.state.task, page.response, page.info.scan
        if not (self._traps.pages and page.crawled):
            return None
        compare = compare and len(response.body) <= _LARGEST_COMPARED
        if compare and scan and self._novelty.is_due(new):
            near_duplicate = is_suspect(task.url, task.hop, new) and not self._novelty.is_new(
                task.host, task.url, passages_of(scan.page), scan.links
            )
            page.cached = page.cached._replace(near_duplicate=near_duplicate)
        return page.cached.near_duplicate

    def _described(self, page: Page, links: Links) -> Links:
        """Say which are wanted, and where those stand that would be fetched for links alone."""
        roles, scan, task = self._roles, page.info.scan, page.state.task
        learned, on_sight = self._job.order == "learned", self._job.extract == "url"
        near_duplicate = bool(links.near_duplicate)
        wanted, ranked = set(), []
        for url in links.followed if roles.has_process_rule and (learned or near_duplicate) else ():
            judgement = roles.judge(url, task.hop + 1)
            if judgement.process:
                wanted.add(url)
            if learned and judgement.crawl and (on_sight or not judgement.process):
                ranked.append(url)
        nesting = self._traps.nesting(task.url, links.followed, near_duplicate=near_duplicate)
        links = links._replace(wanted=wanted, nesting=nesting)
        if not (scan and ranked):
            return links
        links = links._replace(contexts=dict(zip(ranked, scan.contexts(ranked), strict=True)))
        if task.flags & Flag.PROCESS and not wanted:
            # Most pages are such, and looking for a pager takes time.
            return links
        return links._replace(next_page=pager_of(scan.page.tree, task.url, is_listing=True).next)

"""The one way into the ledger, for seeds, links, sitemap entries and redirects alike."""

import hashlib

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.order import NO_CONTEXT, Candidate, LinkContext
from crawlpolicy.document.urls import host_of, is_host_name, origin_of, resolve
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.items import Items
from crawlpolicy.ledger.redirects import Redirects
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.roles import Judgement
from crawlpolicy.store.records import Flag, LinkOrigin, Row, Source

#: Added to `Row.stale` when only the ledger's hops are at stake, which can wait for the end.
LATER = 2**40

_LONGEST_KEY = 2000


class Admission:
    def __init__(self, config: RunConfig, work: UnitOfWork, items: Items) -> None:
        self._config = config
        self._work = work
        self._items = items

    @property
    def redirects(self) -> Redirects:
        # Kept as an attribute, it would make a cycle, and each batch's rows would outlive it.
        return Redirects(self._config, self._work, self)

    def meet(
        self, url: str, way: LinkOrigin, inherited: int = 0, context: LinkContext = NO_CONTEXT
    ) -> Row:
        """Record a URL, or what is new about it, and queue it if it has a role."""
        if len(url) > self._config.longest_url:
            return self.reject(url, way, f"is longer than {self._config.longest_url} characters")
        row = self._work.get(url)
        shorter = False
        if row is None:
            host = host_of(url).rstrip(".")
            row = Row(url, host, Outcome.PENDING, "", way.source, way.hop, way.parent, way.seed)
            self._work.add(row)
        elif way.flags & Flag.FOLLOWED and (
            way.hop < row.hop or way.flags & ~row.flags & (Flag.START | Flag.FOLLOWED)
        ):
            row.source, row.hop, row.parent, row.seed = way[:4]
            shorter = True
        elif not ((way.flags | inherited) & ~row.flags or _is_revived(row, context)):
            return row
        gained = way.flags & ~row.flags
        row.flags |= way.flags
        self._work.touch(row)
        self.review(row, inherited, gained, shorter, context)
        return row

    def reject(self, text: str, way: LinkOrigin, reason: str) -> Row:
        """Record what was meant as a URL and cannot be used as one."""
        if len(encoded := text.replace("\0", "").encode(errors="replace")) > _LONGEST_KEY:
            # PostgreSQL cannot index more. The digest keeps two long texts apart.
            encoded = b"%s...%s" % (
                encoded[:_LONGEST_KEY],
                hashlib.sha256(encoded).hexdigest()[:16].encode(),
            )
        text = encoded.decode(errors="ignore")
        row = Row(text, "", Outcome.INVALID_URL, reason, *way[:4], flags=Flag.VISITED)
        return self._work.get(text) or self._work.add(row)

    def judge(self, row: Row) -> Judgement:
        return self._config.roles.judge(
            row.url,
            row.hop,
            seed=bool(row.flags & Flag.START),
            on_seed_page=bool(row.flags & Flag.ON_START_PAGE),
        )

    def reason(self, row: Row, judgement: Judgement | None = None) -> str:
        """Why the row has its roles."""
        if not row.flags & Flag.FOLLOWED:
            return "is named as a sitemap"
        judgement = judgement or self.judge(row)
        if row.flags & ~_roles(judgement) & (Flag.CRAWL | Flag.PROCESS):
            return "has the roles of the URL that redirected to it"
        if row.source == Source.GUESS:
            return judgement.reason.replace("is a seed", "is an automatic start")
        return judgement.reason

    def review(
        self,
        row: Row,
        inherited: int = 0,
        gained: int = 0,
        shorter: bool = False,
        context: LinkContext = NO_CONTEXT,
    ) -> None:
        """Give a row the roles that it has now, and act on those that it has gained."""
        judgement = self.judge(row)
        if row.flags & Flag.FOLLOWED:
            gained |= _roles(judgement, inherited) & ~row.flags
            row.flags |= gained
        if row.flags & Flag.VISITED:
            self.revisit(row, gained, shorter)
        elif (row.lane is not None or row.outcome == Outcome.TRAP) and not (
            gained & (Flag.ROLES | Flag.START) or _is_revived(row, context)
        ):
            if shorter and row.lane is not None:
                self._work.enqueue(row, row.lane, row.reason)
        elif self._needs_tls(row, judgement):
            self.redirects.record(
                row, _secure(row.url), "plain HTTP is fetched as HTTPS", upgrade=True
            )
        elif verdict := self._obstacle(row, judgement) or self._trap(row, context):
            self._work.settle(row, *verdict)
        else:
            self._admit(row, judgement, context)

    def revisit(self, row: Row, gained: int, shorter: bool) -> None:
        """Act on a role or a shorter path that came after the URL's visit began."""
        was_page = row.flags & Flag.FETCHED
        if gained & Flag.PROCESS and self._config.items_on_sight and not row.flags & Flag.START:
            self._items.give_url(row, row.reason)
        elif _needs_body(row, gained):
            row.flags &= ~Flag.VISITED
            self._work.enqueue(row, lanes.NEXT, self.reason(row))
            return
        if (was_page or row.redirected_to) and (shorter or gained & (Flag.ROLES | Flag.START)):
            urgent = gained or self._config.roles.hop_matters or (row.stale or LATER) < LATER
            row.stale = row.hop if urgent or row.stale == 0 else row.hop + LATER
            self._work.counts.urgent |= row.stale < LATER

    def _needs_tls(self, row: Row, judgement: Judgement) -> bool:
        if not row.url.startswith("http:") or not row.flags & (Flag.FOLLOWED | Flag.SITEMAP):
            return False
        if self._config.network.trust.allows_http(row.url, bool(row.flags & Flag.PLAIN_HTTP)):
            return False
        if row.flags & Flag.ROLES:
            return True
        # A pattern that says https:// is meant for the site's http:// links too.
        return judgement.in_scope and bool(
            _roles(self._config.roles.judge(_secure(row.url), row.hop))
        )

    def _obstacle(self, row: Row, judgement: Judgement) -> Verdict | None:
        if not row.flags & Flag.ROLES:
            if judgement.in_scope and not row.flags & Flag.FOLLOWED:
                return Verdict(Outcome.META_BLOCKED, "is linked only under nofollow")
            return Verdict(judgement.outcome, judgement.reason)
        if judgement.excluded and row.source != Source.SEED:
            return Verdict(Outcome.NOT_MATCHED, judgement.process_reason)
        if not is_host_name(row.host):
            return Verdict(Outcome.INVALID_URL, "its host is no name that can be looked up")
        if row.flags & Flag.START:
            return None
        if status := self._config.denied.get(row.url):
            row.status = status
            reason = f"HTTP {status} in an earlier round; restart=true tries it again"
            return Verdict(Outcome.ACCESS_DENIED, reason)
        site = self._config.network.origins.known(origin_of(row.url))
        if site and not (verdict := site.robots.judge(row.url)).ok:
            return verdict
        return None

    def _trap(self, row: Row, context: LinkContext) -> Verdict | None:
        if row.flags & Flag.START or row.source == Source.SITEMAP:
            return None
        traps = self._config.traps
        reason = context.trap or traps.repeat_reason(row.url)
        if context.doubt and not reason:
            reason = traps.cut_reason(self._work.queues.lanes(row.host), context.doubt)
        return Verdict(Outcome.TRAP, reason) if reason else None

    def _admit(self, row: Row, judgement: Judgement, context: LinkContext) -> None:
        reason = self.reason(row, judgement)
        wanted = bool(row.flags & Flag.PROCESS)
        on_sight = wanted and self._config.items_on_sight and not row.flags & Flag.START
        if row.flags & (Flag.CRAWL | Flag.SITEMAP) or not on_sight:
            link = Candidate(
                row.url,
                row.source,
                wanted and not on_sight,
                bool(row.flags & Flag.SITEMAP),
                judgement.priority,
                row.seed or "",
                context,
            )
            lane = self._config.order.lane(self._work.queues.lanes(row.host), link)
            self._work.enqueue(row, lane, reason)
        elif row.fingerprint is None:
            self._work.describe(row, Outcome.OK, reason)
        if on_sight:
            self._items.give_url(row, reason)


def _needs_body(row: Row, gained: int) -> bool:
    """No body is kept, so a visited URL that must now give an item or entries is fetched again."""
    if row.outcome not in (Outcome.OK, Outcome.UNCHANGED):
        return False
    if not row.flags & Flag.FETCHED:
        roles = gained & (Flag.CRAWL | Flag.PROCESS)
        return bool(roles) and row.fingerprint is None and not row.flags & Flag.CRAWLED
    if gained & Flag.SITEMAP and not row.flags & (Flag.START | Flag.CRAWLED):
        return True
    return bool(gained & Flag.PROCESS) and row.fingerprint is None


def _is_revived(row: Row, context: LinkContext) -> bool:
    """Whether a page with content links to a URL that was put last or cut."""
    return context.vouches and (
        row.outcome == Outcome.TRAP
        or row.lane == lanes.SPARE
        or (row.lane or "").startswith(lanes.DOUBTED)
    )


def _roles(judgement: Judgement, inherited: int = 0) -> int:
    """A URL's own roles, and those of a redirect to it that nothing excludes."""
    if not judgement.in_scope or judgement.excluded:
        inherited = 0
    if judgement.crawl_excluded:
        inherited &= ~Flag.CRAWL
    if judgement.process_excluded:
        inherited &= ~Flag.PROCESS
    return inherited | judgement.crawl * Flag.CRAWL | judgement.process * Flag.PROCESS


def _secure(url: str) -> str:
    return resolve("https" + url.removeprefix("http")) or url

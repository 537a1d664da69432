"""The one way into the ledger, for seeds, links, sitemap entries and redirects alike."""

import hashlib
from collections.abc import Callable, Mapping
from operator import methodcaller

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.order.ordering import NO_CONTEXT, LinkContext, QueuedLink
from crawlpolicy.document.urls import (
    authority_of,
    host_of,
    is_host_name,
    origin_of,
    resolve,
    without_session,
)
from crawlpolicy.ledger.items import ItemGate
from crawlpolicy.ledger.states import UrlState, state_of
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.real_pages import judge_unseen
from crawlpolicy.policy.robots import Robots
from crawlpolicy.policy.roles import Judgement
from crawlpolicy.store.items import MOST_REDIRECTS, redirect_chain
from crawlpolicy.store.records import Flag, LinkOrigin, Row, Source

#: Added to `Row.stale` when a shorter path changes no role, so that it can wait for the end.
LATER = 2**40

_LONGEST_KEY = 2000
_HANDED_ON = (
    Flag.START | Flag.FOLLOWED | Flag.ON_START_PAGE | Flag.SITEMAP | Flag.DETAIL | Flag.JOINED
)


class Admission:
    """Gives each URL that is met a row and its roles, and queues it or says why not."""

    def __init__(
        self,
        work: UnitOfWork,
        items: ItemGate,
        robots: Mapping[str, Callable[[], Robots]],
        denied: dict[str, int],
    ) -> None:
        """*robots* is by origin. *denied* has the status of each URL that earlier rounds lost."""
        self._config = work.config
        self._work = work
        self._items = items
        self._robots = robots
        self._denied = denied

    def meet(
        self, url: str, way: LinkOrigin, inherited: int = 0, context: LinkContext = NO_CONTEXT
    ) -> Row:
        """Record a URL, or what is new about it, and queue it if it has a role."""
        url = without_session(url)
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
        row.input = row.input or way.input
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

    def is_forbidden(self, url: str) -> bool:
        """Whether a robots.txt that is known forbids it."""
        robots = self._robots.get(origin_of(url))
        return robots is not None and not robots().judge(url).ok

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
            return "is a record's own page" if row.flags & Flag.DETAIL else "is named as a sitemap"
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
            self.redirect(row, _secure(row.url), "plain HTTP is fetched as HTTPS", upgrade=True)
        elif verdict := self._obstacle(row, judgement) or self._trap(row, context):
            self._work.skip(row, *verdict)
        else:
            self._admit(row, judgement, context)

    def revisit(self, row: Row, gained: int, shorter: bool) -> None:
        """Act on a role or a shorter path that came after the URL was taken from the queue."""
        was_page = row.flags & Flag.FETCHED
        if gained & Flag.PROCESS and self._is_given_on_sight(row):
            self._items.give_url(row, row.reason)
        elif _needs_body(row, gained):
            self._work.enqueue(row, lanes.NEXT, self.reason(row))
            return
        if (was_page or row.redirected_to) and (shorter or gained & (Flag.ROLES | Flag.START)):
            urgent = gained or self._config.roles.hop_matters or (row.stale or LATER) < LATER
            row.stale = row.hop if urgent or row.stale == 0 else row.hop + LATER
            self._work.counts.urgent |= row.stale < LATER

    def redirect(self, row: Row, target: str, reason: str, *, upgrade: bool = False) -> None:
        """Record a redirect, or an *upgrade* to HTTPS, and meet its target."""
        row.redirected_to = target
        if len(redirect_chain(row, self._work.get)) > MOST_REDIRECTS:
            row.redirected_to = None
            self._work.finish(row, Outcome.HTTP_ERROR, f"more than {MOST_REDIRECTS} redirects")
        elif loop := self._loop(row):
            self._work.finish(row, *self._judge_loop(row, loop))
        else:
            self._work.finish(row, Outcome.REDIRECTED, reason)
            self.follow_redirect(row, Flag.UPGRADED if upgrade else 0)
            # The form itself may be out of reach, as on another site or under robots.txt.
            end = self._work.get(target)
            if end:
                # Written too, so that two workers cannot each add half of a loop unseen.
                self._work.touch(end)
            is_unseen = end is not None and state_of(end) is UrlState.SKIPPED
            if is_unseen and (wall := judge_unseen(row.url, target)):
                row.flags |= Flag.STAND_IN
                self._work.counts.saw_stand_in = True
                self._work.describe(row, *wall)

    def follow_redirect(self, row: Row, flags: int = 0) -> None:
        assert row.redirected_to is not None
        if row.flags & Flag.START:
            self._open_scope(row.seed or row.url, row.redirected_to)
        way = LinkOrigin(
            Source.REDIRECT, row.hop, row.url, row.seed, row.flags & _HANDED_ON | flags
        )
        # A redirect's URL item was given on sight; its target has one only by its own right.
        roles = Flag.CRAWL if self._config.items_on_sight else Flag.CRAWL | Flag.PROCESS
        target = self.meet(row.redirected_to, way, row.flags & roles)
        if flags & Flag.UPGRADED:
            self.explain_upgrade(target)

    def explain_upgrade(self, row: Row) -> None:
        """An http:// URL whose site offers no working HTTPS is insecure rather than broken."""
        if row.status is None and row.outcome in (Outcome.INVALID_URL, Outcome.INSECURE):
            reason = row.reason
            if not reason.startswith("plain HTTP"):
                reason = f"plain HTTP is not fetched, and HTTPS failed: {reason}"
            plain = self._work.get("http" + row.url.removeprefix("https"))
            if plain and plain.redirected_to == row.url:
                self._work.describe(plain, Outcome.INSECURE, reason)
                if row.parent == plain.url:
                    self._work.describe(row, Outcome.INSECURE, reason)

    def _open_scope(self, seed: str, target: str) -> None:
        scope, work = self._config.roles.scope, self._work
        if warning := scope.open_redirect(seed, target):
            work.warnings.append(warning)
        work.counts.openings += 1
        work.tables.put_opening(work.counts.openings, seed, target)
        site = authority_of(target)
        for prefix in (f"http://{site}/", f"https://{site}/"):
            for row in work.find(methodcaller("rows_out_of_scope", prefix)):
                if row.url != target:
                    self.review(row)

    def _loop(self, row: Row) -> list[Row]:
        """The rows of the loop that this row's redirect closes, if it does."""
        rows: list[Row] = []
        url = row.redirected_to
        while url and len(rows) <= MOST_REDIRECTS and (following := self._work.get(url)):
            rows.append(following)
            if following is row:
                return rows
            url = following.redirected_to
        return []

    def _judge_loop(self, row: Row, loop: list[Row]) -> Verdict:
        if any(each.url.startswith("http:") != row.url.startswith("http:") for each in loop):
            return Verdict(Outcome.INSECURE, "HTTPS redirects back to plain HTTP")
        if not any(each.flags & Flag.SET_COOKIE for each in loop):
            return Verdict(Outcome.HTTP_ERROR, "redirects in a loop")
        row.flags |= Flag.STAND_IN
        self._work.counts.saw_stand_in = True
        return Verdict(
            Outcome.ACCESS_DENIED, "a redirect loop that sets a cookie, and none is kept"
        )

    def _needs_tls(self, row: Row, judgement: Judgement) -> bool:
        if not row.url.startswith("http:") or not row.flags & (Flag.FOLLOWED | Flag.ROLES):
            return False
        opted_in = row.flags & Flag.PLAIN_HTTP or self._config.roles.scope.allows_http(row.url)
        if opted_in and not self._config.https_only:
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
                if self._config.job.follows_next:
                    return Verdict(Outcome.NOT_MATCHED, "is no next page, and follow is next")
                return Verdict(Outcome.META_BLOCKED, "is linked only under nofollow")
            return Verdict(judgement.outcome, judgement.reason)
        max_hops = self._config.job.max_hops
        is_too_far = max_hops is not None and row.hop > max_hops
        if row.flags & Flag.ROLES == Flag.DETAIL and (is_too_far or not judgement.in_scope):
            return Verdict(judgement.outcome, judgement.reason)
        if judgement.excluded and row.source != Source.SEED:
            return Verdict(Outcome.NOT_MATCHED, judgement.process_reason)
        if not is_host_name(row.host):
            return Verdict(Outcome.INVALID_URL, "its host is no name that can be looked up")
        if row.flags & Flag.START:
            return None
        if status := self._denied.get(row.url):
            row.status = status
            reason = f"HTTP {status} in an earlier round; restart=true tries it again"
            return Verdict(Outcome.ACCESS_DENIED, reason)
        if robots := self._robots.get(origin_of(row.url)):
            verdict = robots().judge_quickly(row.url)
            if verdict is None:
                row.flags |= Flag.UNJUDGED
            elif not verdict.ok:
                return verdict
        return None

    def _is_given_on_sight(self, row: Row) -> bool:
        return self._config.items_on_sight and not row.flags & Flag.NOT_ON_SIGHT

    def _trap(self, row: Row, context: LinkContext) -> Verdict | None:
        if row.flags & Flag.START or (row.source == Source.SITEMAP and not context.trap):
            return None
        reason = context.trap or self._config.traps.repeat_reason(row.url)
        return Verdict(Outcome.TRAP, reason) if reason else None

    def _admit(self, row: Row, judgement: Judgement, context: LinkContext) -> None:
        reason = self.reason(row, judgement)
        wanted = bool(row.flags & Flag.EXTRACTED)
        on_sight = wanted and self._is_given_on_sight(row)
        if row.flags & (Flag.CRAWL | Flag.SITEMAP) or not on_sight:
            link = QueuedLink(
                row.url,
                row.source,
                wanted and not on_sight,
                bool(row.flags & Flag.SITEMAP),
                judgement.priority,
                row.seed or "",
                context,
                on_sight,
            )
            lane = self._config.order.lane(self._work.queues.lanes(row.host), link)
            self._work.enqueue(row, lane, reason)
        elif not row.has_item:
            self._work.describe(row, Outcome.OK, reason)
        if on_sight:
            self._items.give_url(row, reason)


def _needs_body(row: Row, gained: int) -> bool:
    """No body is kept, so a URL that is done is fetched again if it must now give more."""
    if row.outcome not in (Outcome.OK, Outcome.UNCHANGED):
        return False
    if gained & Flag.DETAIL:
        return True
    if not row.flags & Flag.FETCHED:
        roles = gained & (Flag.CRAWL | Flag.PROCESS)
        return bool(roles) and not row.has_item and not row.flags & Flag.CRAWLED
    if gained & Flag.SITEMAP and not row.flags & (Flag.START | Flag.CRAWLED):
        return True
    return bool(gained & Flag.PROCESS) and not row.has_item


def _is_revived(row: Row, context: LinkContext) -> bool:
    """Whether a page with content links to a URL that was put last or cut."""
    return context.vouches and (
        row.outcome == Outcome.TRAP
        or row.lane == lanes.SPARE
        or (row.lane or "").startswith(lanes.SPACE)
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
    return resolve("https" + url.removeprefix("http"), routes=True) or url

"""What a redirect, or an upgrade to HTTPS, does to its own row and to its target's."""

from typing import TYPE_CHECKING

from crawlpolicy.document.urls import authority_of
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.provenance import MOST_REDIRECTS, redirect_chain
from crawlpolicy.store.records import Flag, LinkOrigin, Row, Source

if TYPE_CHECKING:
    from crawlpolicy.ledger.admission import Admission

_HANDED_ON = Flag.START | Flag.FOLLOWED | Flag.ON_START_PAGE | Flag.SITEMAP


class Redirects:
    def __init__(self, config: RunConfig, work: UnitOfWork, admission: "Admission") -> None:
        self._config = config
        self._work = work
        self._admission = admission

    def record(self, row: Row, target: str, reason: str, *, upgrade: bool = False) -> None:
        row.flags |= Flag.VISITED
        row.redirected_to = target
        if len(redirect_chain(row, self._work.get)) > MOST_REDIRECTS:
            row.redirected_to = None
            self._work.settle(row, Outcome.HTTP_ERROR, f"more than {MOST_REDIRECTS} redirects")
        elif loop := self._loop(row):
            insecure = any(url.startswith("http:") != row.url.startswith("http:") for url in loop)
            verdict = (
                (Outcome.INSECURE, "HTTPS redirects back to plain HTTP")
                if insecure
                else (Outcome.HTTP_ERROR, "redirects in a loop")
            )
            self._work.settle(row, *verdict)
        else:
            self._work.settle(row, Outcome.REDIRECTED, reason)
            self.follow(row, Flag.UPGRADED if upgrade else 0)

    def follow(self, row: Row, flags: int = 0) -> None:
        assert row.redirected_to is not None
        if row.flags & Flag.START:
            self._open_scope(row.seed or row.url, row.redirected_to)
        way = LinkOrigin(
            Source.REDIRECT, row.hop, row.url, row.seed, row.flags & _HANDED_ON | flags
        )
        # A redirect's URL item was given on sight; its target has one only by its own right.
        roles = Flag.CRAWL if self._config.items_on_sight else Flag.CRAWL | Flag.PROCESS
        target = self._admission.meet(row.redirected_to, way, row.flags & roles)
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
            where = "url >= ? AND url < ? AND outcome = 'OUT_OF_SCOPE'"
            for row in work.find(where, prefix, prefix + "\x7f"):
                if row.url != target:
                    self._admission.review(row)

    def _loop(self, row: Row) -> list[str]:
        """The URLs of the loop that the row's redirect closes, if it does."""
        urls: list[str] = []
        url = row.redirected_to
        while url and len(urls) <= MOST_REDIRECTS:
            urls.append(url)
            if url == row.url:
                return urls
            following = self._work.get(url)
            url = following.redirected_to if following else None
        return []

"""Answers that may be stand-ins wait for the round's end, when their siblings are known."""

from collections.abc import Collection
from functools import reduce
from itertools import groupby
from operator import attrgetter, or_

from crawlpolicy.ledger.messages import CachedPage, TaskDone
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.real_pages import SIGN_IN_FORM, is_sign_in_url
from crawlpolicy.policy.stand_ins import (
    PageText,
    Siblings,
    Sign,
    names_its_subject,
    signs_of,
    speaks_for_the_page,
)
from crawlpolicy.store.items import redirect_chain
from crawlpolicy.store.packing import digest
from crawlpolicy.store.records import Flag, Row
from crawlpolicy.store.suspects import Notice, Suspect
from crawlpolicy.store.tables import Tables

_PERMANENT = (301, 308)
_WALLS = Flag.CHALLENGE | Flag.STAND_IN


class StandIns:
    """Notes the answers that may stand in for their pages, and judges them together."""

    def __init__(self, work: UnitOfWork) -> None:
        self._work, self._config, self._table = work, work.config, work.tables.suspects

    def note_page(self, row: Row, done: TaskDone) -> None:
        """Flag the row if its page may be a stand-in. The page that it replaces is kept."""
        if done.text is None or done.page is None or row.flags & Flag.SUSPECT:
            return
        signs = None if row.outcome == Outcome.NEEDS_BROWSER else self._signs(row, done, done.text)
        if signs is None:
            return
        if row.outcome in (Outcome.META_BLOCKED, Outcome.USAGE_RESERVED):
            signs |= Sign.FORBIDS
        before = done.task.earlier.text if done.task.earlier else None
        suspect = _suspect(row, row.url, done.text, before, signs | Sign.OWN)
        if stored := done.task.stored:
            suspect = suspect._replace(digest=stored.digest, memory=stored.memory, item=stored.item)
        self._add(row, suspect)

    def note_redirect(self, row: Row, done: TaskDone) -> None:
        if done.task.earlier and row.outcome == Outcome.REDIRECTED and not done.is_upgrade:
            self._add(row, Suspect(row.url, row.host))

    def judge_some(self, now: float) -> list[Row] | None:
        """Return the rows that have proved to be real pages, or None if no suspect is left."""
        work = self._work
        if not work.counts.has_suspects:
            return None
        work.flush()
        if redirects := self._table.unresolved():
            self._resolve(redirects)
            return []
        suspects, real = self._table.first(), []
        work.load(suspect.url for suspect in suspects)
        for _, group in groupby(suspects, attrgetter("host", "answer")):
            real += self._judge(list(group), now)
        work.counts.has_suspects = bool(suspects)
        return real

    def refuse_redirects_to_walls(self) -> None:
        """A URL that leads to a stand-in has not moved: its page was kept from the crawler."""
        work = self._work
        while work.counts.saw_stand_in and (rows := work.find(Tables.rows_redirected_to_walls)):
            for row in rows:
                target = work.get(row.redirected_to or "")
                assert target is not None
                row.flags |= target.flags & _WALLS
                work.describe(row, target.outcome, target.reason)

    def _add(self, row: Row, suspect: Suspect) -> None:
        row.flags |= Flag.SUSPECT
        self._work.counts.has_suspects = True
        self._work.suspects.append(suspect)

    def _signs(self, row: Row, done: TaskDone, text: PageText) -> Sign | None:
        """None if nothing casts doubt on the page."""
        earlier = done.task.earlier
        if earlier is None:
            return self._signs_without_history(row, text)
        if not text.is_short or (earlier.text and not text.replaces(earlier.text)):
            return None
        assert done.page is not None
        signs = _compared(text, CachedPage.of(done.page).links, earlier)
        return signs if earlier.text or Sign.COLLAPSED in signs else None

    def _signs_without_history(self, row: Row, text: PageText) -> Sign | None:
        source = redirect_chain(row, self._work.get)[-1]
        if source is not row and (page := self._work.page(source.url)):
            before = CachedPage.of(page).text
            may_stand_in = text.is_short or source.status not in _PERMANENT
            if may_stand_in and (before is None or text.replaces(before)):
                return Sign(0)
        # Items that wait do not count towards a limit, so the crawl would run on beyond it.
        if self._config.limits_items or not text.is_short:
            return None
        signs = signs_of(text, None, (), ())
        if is_sign_in_url(row.url) or names_its_subject(row.url):
            signs = Sign(0)
        return signs if signs or self._config.round > 1 else None

    def _resolve(self, redirects: list[Suspect]) -> None:
        """Take what each redirect has led to for the answer of the URL that was asked for."""
        work, ordinary = self._work, []
        work.load(each.url for each in redirects)
        for row in filter(None, (work.get(each.url) for each in redirects)):
            if suspect := self._redirect_suspect(row):
                work.suspects.append(suspect)
            else:
                row.flags &= ~Flag.SUSPECT
                work.touch(row)
                ordinary.append(row.url)
        self._table.remove(ordinary)

    def _redirect_suspect(self, row: Row) -> Suspect | None:
        end, stored = self._work.end_of_redirects(row.url), self._work.page(row.url)
        if end is None or stored is None or row.outcome != Outcome.REDIRECTED:
            return None
        earlier, is_temporary = CachedPage.of(stored), row.status not in _PERMANENT
        if not end.flags & Flag.VISITED and is_temporary:
            return _suspect(row, end.url, None, earlier.text, Sign(0))
        page = self._work.page(end.url) if end.flags & Flag.FETCHED else None
        target = CachedPage.of(page) if page else None
        if target is None or (text := target.text) is None:
            return None
        if text.asks_password and is_sign_in_url(end.url) and not is_sign_in_url(row.url):
            self._refuse(row, SIGN_IN_FORM)
            return None
        is_known = end.flags & Flag.LINKED or not end.flags & Flag.SUSPECT
        if is_known and not (is_temporary and text.is_worded):
            return None
        if not (text.is_short or is_temporary) or (
            earlier.text and not text.replaces(earlier.text)
        ):
            return None
        signs = _compared(text, target.links, earlier)
        return _suspect(
            row, end.url, text, earlier.text, signs if is_temporary else signs | Sign.MOVED
        )

    def _judge(self, group: list[Suspect], now: float) -> list[Row]:
        """Judge suspects that gave one answer, and return those that are real pages."""
        work, host, real = self._work, group[0].host, []
        stands_in = self._stands_in(group, now)
        has_real_pages = stands_in and (
            work.queues.edit(host).pages > self._table.count_with(host, Sign.OWN)
        )
        for suspect in group:
            row, signs = work.get(suspect.url), Sign(suspect.signs)
            assert row is not None
            row.flags &= ~Flag.SUSPECT
            work.touch(row)
            work.settled.append(row.url)
            if stands_in and not speaks_for_the_page(signs, host_has_real_pages=has_real_pages):
                self._refuse(row, Verdict(Outcome(suspect.outcome), suspect.reason))
                if Sign.OWN in signs:
                    self._take_back(row, suspect)
            elif Sign.OWN in signs:
                real.append(row)
        self._table.remove([suspect.url for suspect in group])
        return real

    def _stands_in(self, group: list[Suspect], now: float) -> bool:
        host, answer, round_ = group[0].host, group[0].answer or "", self._config.round
        signs = Sign(reduce(or_, (suspect.signs for suspect in group)))
        siblings = Siblings(*self._table.count_alike(host, answer), signs)
        known = self._table.notice(host, answer)
        is_certain = siblings.prove_a_stand_in or bool(known and known.is_certain)
        if not (is_certain or siblings.suggest_a_stand_in or (known and known.round == round_)):
            return False
        since = known.since if known and known.round >= round_ - 1 else now
        # What one page alone goes on saying is that page, after all.
        if not is_certain and since < now - self._config.hold_seconds:
            return False
        self._table.put_notice(Notice(host, answer, round_, since, int(is_certain)))
        return True

    def _refuse(self, row: Row, verdict: Verdict) -> None:
        self._work.release(row)
        self._work.describe(row, *verdict)
        row.flags |= Flag.STAND_IN
        self._work.counts.saw_stand_in = True
        self._work.counts.stand_ins += 1

    def _take_back(self, row: Row, suspect: Suspect) -> None:
        """It was no page, so what the job knew of its URL still stands."""
        work = self._work
        row.flags &= ~(Flag.FETCHED | Flag.NOINDEX | Flag.NOARCHIVE)
        work.counts.pages -= 1
        work.queues.edit(row.host).pages -= 1
        if suspect.replaced:
            work.keep(suspect.replaced, changed=True)
        else:
            work.tables.delete_pages([row.url])


def _compared(text: PageText, links: Collection[str], earlier: CachedPage) -> Sign:
    signs = signs_of(text, earlier.text, links, earlier.links)
    if text.is_short and not earlier.is_html:
        signs |= Sign.COLLAPSED
    return signs


def _suspect(
    row: Row, answered_at: str, text: PageText | None, before: PageText | None, signs: Sign
) -> Suspect:
    if text and text.is_short:
        answer, verdict = text.digest, text.as_stand_in()
    else:
        place = answered_at.partition("?")[0]
        answer = digest(place.encode())
        verdict = Verdict(Outcome.HTTP_ERROR, f"a stand-in: pages that differed lead to {place}")
    # Shells that scripts fill all say nothing, and may differ in their data.
    earlier = before.digest if before and (text is None or text.start) else None
    return Suspect(row.url, row.host, answer, earlier, int(signs), *verdict)

"""Items that are made of several pages: a record with its own page, and `join`'s articles.

Such an item waits in the round's table until the page that it needs is settled. So a kill loses
nothing, and any worker can finish it.
"""

from collections.abc import Collection

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.order.ordering import LinkContext
from crawlpolicy.ledger.admission import Admission
from crawlpolicy.ledger.items import ItemGate, Parked
from crawlpolicy.ledger.limits import item_limit
from crawlpolicy.ledger.merging import continued, with_details, without_offer
from crawlpolicy.ledger.messages import Draft, DraftPassed
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.ledger.wishes import is_forbidden
from crawlpolicy.policy.keys import key_by_fields
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.details import Detail
from crawlpolicy.store.items import ItemKind, PageItem, joined
from crawlpolicy.store.packing import digest
from crawlpolicy.store.records import Flag, LinkOrigin, Row, Source
from crawlpolicy.store.round_items import RoundItem

#: What an item awaits while the user's pipelines have it.
_PIPELINES = "the item pipelines"
_DRAFTS_AT_ONCE = 200
_FAILED = (Outcome.EXTRACT_FAILED, Outcome.NEEDS_BROWSER)
_VOUCHED = LinkContext(vouches=True)


class Assembler:
    """Has the pages fetched that items wait for, and hands each item on when it is whole."""

    def __init__(self, work: UnitOfWork, gate: ItemGate, admission: Admission) -> None:
        #: Whole items that the pipelines before the commit have yet to see.
        self.drafts: list[Draft] = []
        self._work, self._gate, self._admission = work, gate, admission
        self._job = work.config.job

    def begin_parked(self) -> None:
        """For the items that the gate has set aside."""
        while self._gate.parked:
            batch, self._gate.parked = self._gate.parked, []
            for parked in batch:
                self._work.counts.assembling += 1
                self._advance(parked)

    def review(self, settled: Collection[str]) -> None:
        if self._work.counts.assembling and settled:
            self._work.flush()
            for waiting in self._work.tables.items.awaiting(settled):
                self._advance(self._parked(waiting))

    def release_some(self) -> bool:
        """At the round's end: finish what waits, but not for a stopped host. False if none does."""
        work = self._work
        if not work.counts.assembling:
            return False
        work.flush()
        waiting = work.tables.items.awaiting_no_stopped_host(_DRAFTS_AT_ONCE)
        for each in waiting:
            if each.awaits == _PIPELINES:
                self._offer_draft(self._parked(each))
            else:
                self._advance(self._parked(each), may_wait=False)
        return bool(waiting)

    def draft_passed(self, event: DraftPassed) -> None:
        waiting = self._work.round_items([event.key]).get(event.key)
        if waiting is None or waiting.awaits != _PIPELINES:
            return
        row, _, item, _ = parked = self._parked(waiting)
        if event.fields is not None:
            changed = item._replace(fields=event.fields, fingerprint=event.fingerprint)
            self._give(parked._replace(item=changed))
            return
        self._unpark(parked)
        if event.verdict and (
            item.kind is ItemKind.PAGE or event.verdict.outcome != Outcome.NOT_MATCHED
        ):
            self._work.describe(row, *event.verdict)

    def _advance(self, parked: Parked, *, may_wait: bool = True) -> None:
        row, item = parked.row, parked.item
        if item.kind is ItemKind.PAGE and row.flags & Flag.JOINED:
            self._unpark(parked)
        elif item.link is None:
            self._finish(parked)
        elif item.kind is ItemKind.RECORD:
            self._add_details(parked, item.link, may_wait=may_wait)
        else:
            self._join(parked, may_wait=may_wait)

    def _add_details(self, parked: Parked, link: str, *, may_wait: bool) -> None:
        row, record = parked.row, parked.item
        table = self._work.tables.details
        known = table.get(record.key) if self._work.config.round > 1 else None
        card = digest(f"{record.fingerprint} {self._work.config.extractor}".encode())
        if known and known.card == card and self._is_spared(row, link):
            self._finish(parked._replace(item=self._keyed(row, with_details(record, known.page))))
            return
        end = self._ask_for(row, link, Flag.DETAIL)
        if end and may_wait and _is_due(end):
            self._park(parked, end.url)
            return
        page = self._part_of(end, ItemKind.PART)
        # A product that is gone often redirects to its category.
        if page and end and end.url != link and _is_listing(page):
            page = None
        if end and is_forbidden(end):
            table.remove(record.key)
            self._finish(parked._replace(item=self._keyed(row, record)), obeys_wish=bool(known))
        elif page:
            item = self._keyed(row, with_details(record, page))
            table.put(record.key, item.key, Detail(card, page))
            self._finish(parked._replace(item=item))
        else:
            counts, queue = self._work.counts, self._work.queues.edit(row.host)
            counts.undetailed += not item_limit(self._job, counts, queue)
            item = record
            if known:
                is_stale = known.card != card
                page = without_offer(known.page, record) if is_stale else known.page
                item = with_details(record, page)
            self._finish(parked._replace(item=self._keyed(row, item)))

    def _is_spared(self, row: Row, link: str) -> bool:
        """Whether the page of an unchanged card need not be fetched."""
        if self._job.details != "changed" or self._admission.is_forbidden(link):
            return False
        page = self._admission.meet(link, _way(row, 0))
        if not page.flags & Flag.ROLES:
            self._work.describe(
                page, Outcome.UNCHANGED, "its card is as it was, so it was not requested"
            )
        return True

    def _join(self, parked: Parked, *, may_wait: bool) -> None:
        row, item = parked.row, parked.item
        while item.link and item.link not in item.fields["pages"]:
            end = self._ask_for(row, item.link, Flag.FOLLOWED | Flag.JOINED, Flag.PROCESS)
            if end is None or end.url in item.fields["pages"] or is_forbidden(end):
                break
            if may_wait and _is_due(end):
                self._park(parked._replace(item=item), end.url)
                return
            if page := self._part_of(end, ItemKind.PAGE):
                self._gate.join(end, row.url)
                item = continued(item, page, end.url)
            elif self._gate.changes.known(item.key) and end.flags & Flag.ROLES:
                self._unpark(parked)
                reason = f"its next page {end.url} was not read, so its earlier item stays"
                self._work.describe(row, Outcome.EXTRACT_FAILED, reason)
                return
            else:
                reason = f"{row.reason}; its item ends before {end.url}, which was not read"
                self._work.describe(row, row.outcome, reason)
                break
        self._finish(parked._replace(item=item))

    def _ask_for(self, row: Row, link: str, flags: int, inherited: int = 0) -> Row | None:
        """The row that stands for a page which is needed, and which is then fetched soon."""
        page = self._admission.meet(link, _way(row, flags), inherited, _VOUCHED)
        if page.lane not in (None, lanes.NEXT, lanes.RETURNED):
            self._work.enqueue(page, lanes.NEXT, page.reason)
        return self._work.end_of_redirects(page.url)

    def _part_of(self, row: Row | None, kind: ItemKind) -> PageItem | None:
        """What a page has given in this round."""
        if row is None or not row.flags & Flag.FETCHED or row.outcome in _FAILED:
            return None
        return next((item for item in self._work.items_of(row.url) if item.kind is kind), None)

    def _keyed(self, row: Row, item: PageItem) -> PageItem:
        """The fields of `key` may be on the record's own page."""
        return item._replace(key=key_by_fields(item.fields, self._job.key, row.url) or item.key)

    def _finish(self, parked: Parked, *, obeys_wish: bool = False) -> None:
        parked = parked._replace(item=parked.item._replace(link=None, obeys_wish=obeys_wish))
        if self._work.config.filters_items:
            self._park(parked, _PIPELINES)
            self._offer_draft(parked)
        else:
            self._give(parked)

    def _offer_draft(self, parked: Parked) -> None:
        origin = self._gate.provenance(parked.row, parked.item)
        self.drafts.append(Draft(parked.slot, origin, joined(origin, parked.item.fields)))

    def _give(self, parked: Parked) -> None:
        self._unpark(parked)
        self._gate.give_assembled(parked)

    def _park(self, parked: Parked, awaited: str) -> None:
        # Written too, so that a worker that is settling it meanwhile cannot miss this item.
        if other := self._work.get(awaited):
            self._work.touch(other)
        self._work.put_item(
            RoundItem.waiting(parked.slot, parked.row.url, awaited, parked.position, parked.item)
        )

    def _unpark(self, parked: Parked) -> None:
        self._work.counts.assembling -= 1
        self._work.remove_item(parked.slot)

    def _parked(self, waiting: RoundItem) -> Parked:
        row, (position, item) = self._work.get(waiting.url), waiting.parked()
        assert row is not None
        return Parked(row, position, item, waiting.key)


def _way(row: Row, flags: int) -> LinkOrigin:
    return LinkOrigin(Source.LINK, row.hop + 1, row.url, row.seed, flags)


def _is_due(row: Row) -> bool:
    return row.lane is not None or bool(row.flags & Flag.SUSPECT)


def _is_listing(page: PageItem) -> bool:
    return page.fields.get("type") == "list"

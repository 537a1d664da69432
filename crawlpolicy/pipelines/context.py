"""What our pipelines know of an item, whatever object the pipelines before them have returned."""

from contextvars import ContextVar
from typing import NamedTuple

from scrapy.exceptions import DropItem

from crawlpolicy.frontier.page import ItemSource, Page
from crawlpolicy.policy.outcomes import Outcome, Verdict


class PendingItem(NamedTuple):
    """An item on its way to the commit, with the page that it was made of."""

    page: Page
    source: ItemSource


#: None for an item that is stored already, or is of no page.
current_item: ContextVar[PendingItem | None] = ContextVar("current_item", default=None)


class Withheld(DropItem):
    """One of our own pipelines keeps an item back, for the reason in `verdict`."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.reason, log_level="DEBUG")
        self.verdict = verdict


class Split(Exception):
    """A page's own item goes no further, since the page gives records or a record's details."""


def verdict_of(failure: Exception) -> Verdict:
    if isinstance(failure, Withheld):
        return failure.verdict
    if isinstance(failure, DropItem):
        return Verdict(Outcome.NOT_MATCHED, f"an item pipeline dropped its item: {failure}")
    return Verdict(Outcome.EXTRACT_FAILED, f"an item pipeline raised {type(failure).__name__}")

"""What our pipelines know of an item, whatever object the pipelines before them have returned."""

import asyncio
from contextvars import ContextVar
from dataclasses import dataclass, field

from scrapy.exceptions import DropItem

from crawlpolicy.frontier.page import Page
from crawlpolicy.policy.outcomes import Outcome, Verdict


@dataclass(slots=True, eq=False)
class PendingItem:
    """An item on its way through the pipelines, with the page that it was made of."""

    page: Page
    #: Its place among the extra items that the user's code made. The page's own item has none.
    position: int | None
    #: It is committed and may be given out.
    is_given: bool = False
    #: Gets the reason why the pipelines did not pass it, or None.
    processed: asyncio.Future[Verdict | None] = field(default_factory=asyncio.Future)


#: None for an item that is stored already, or is of no page.
current_item: ContextVar[PendingItem | None] = ContextVar("current_item", default=None)


class Withheld(DropItem):
    """One of our own pipelines keeps an item back, for the reason in `verdict`."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.reason, log_level="DEBUG")
        self.verdict = verdict


def verdict_of(failure: Exception) -> Verdict:
    if isinstance(failure, Withheld):
        return failure.verdict
    if isinstance(failure, DropItem):
        return Verdict(Outcome.NOT_MATCHED, f"an item pipeline dropped its item: {failure}")
    return Verdict(Outcome.EXTRACT_FAILED, f"an item pipeline raised {type(failure).__name__}")

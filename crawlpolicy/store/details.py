"""What each record's own page gave when it was last read."""

from typing import NamedTuple

from crawlpolicy.store.database import Database
from crawlpolicy.store.items import PageItem
from crawlpolicy.store.packing import pack, unpack

_OF_DELETED_ITEMS = """
DELETE FROM details WHERE job = ? AND NOT EXISTS (
    SELECT 1 FROM catalog WHERE catalog.job = details.job AND catalog.key = details.item_key
    AND fingerprint IS NOT NULL LIMIT 1 OFFSET 0
)"""


class Detail(NamedTuple):
    """A record's page."""

    #: Names the card, and the rules, that it was read for.
    card: str
    page: PageItem


class Details:
    """The queries on one job's table `details`, which goes by the key of a record's card."""

    def __init__(self, database: Database, job: int) -> None:
        self._database, self._job = database, job

    def get(self, key: str) -> Detail | None:
        sql = "SELECT card, page FROM details WHERE job = ? AND key = ?"
        for card, page in self._database.fetch(sql, [self._job, key]):
            return Detail(card, PageItem.of(unpack(page)))
        return None

    def put(self, key: str, item_key: str, detail: Detail) -> None:
        row = (self._job, key, item_key, detail.card, pack(detail.page))
        self._database.put("details", ("job", "key", "item_key", "card", "page"), 2, [row])

    def remove(self, key: str) -> None:
        self._database.write("DELETE FROM details WHERE job = ? AND key = ?", [self._job, key])

    def drop_unused(self) -> None:
        self._database.execute(_OF_DELETED_ITEMS, [self._job])

"""Answers that may be stand-ins, until their round ends, and those that have proved to be."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from crawlpolicy.policy.stand_ins import Sign
from crawlpolicy.store.database import Database
from crawlpolicy.store.records import StoredPage

_AT_ONCE = 200
#: A notice that has not been seen for so many rounds is forgotten.
_ROUNDS_KEPT = 30


class Suspect(NamedTuple):
    """A URL whose answer may not be its page."""

    url: str
    host: str
    #: Names the text it gave or the place it led to. None until a redirect's end is known.
    answer: str | None = None
    #: A digest of what it said before, if the job knew it.
    earlier: str | None = None
    #: `Sign` bits.
    signs: int = 0
    #: What its row will say if it is a stand-in.
    outcome: str = ""
    reason: str = ""
    #: The stored page that the answer has replaced.
    digest: str | None = None
    memory: bytes | None = None
    item: bytes | None = None

    @property
    def replaced(self) -> StoredPage | None:
        return StoredPage(self.url, self.digest, self.memory, self.item) if self.memory else None


class Notice(NamedTuple):
    """An answer that was taken for a stand-in."""

    host: str
    answer: str
    #: The last round that saw it, and when it was first seen.
    round: int
    since: float
    #: URLs that used to differ have given it. Without that, it is only doubted for a time.
    is_certain: int


_COLUMNS = ", ".join(Suspect._fields)
_RESTORE = """
INSERT INTO pages (job, url, digest, memory, item)
SELECT job, url, digest, memory, item FROM suspects WHERE job = ? AND memory IS NOT NULL
ON CONFLICT (job, url) DO UPDATE
SET digest = excluded.digest, memory = excluded.memory, item = excluded.item
"""


class Suspects:
    """The queries on one job's tables `suspects` and `notices`."""

    def __init__(self, database: Database, job: int) -> None:
        self._database, self._job = database, job

    def put(self, suspects: Iterable[Suspect]) -> None:
        rows = ((self._job, *each) for each in suspects)
        self._database.put("suspects", ("job", *Suspect._fields), 2, rows)

    def remove(self, urls: Collection[str]) -> None:
        sql = "DELETE FROM suspects WHERE job = ? AND url = ANY(?)"
        self._database.execute(sql, [self._job, list(urls)])

    def unresolved(self) -> list[Suspect]:
        """Some redirects whose ends have yet to be looked at."""
        return self._where(f"answer IS NULL LIMIT {_AT_ONCE}")

    def first(self) -> list[Suspect]:
        """Some, with those that gave one answer together."""
        return self._where(f"TRUE ORDER BY host, answer LIMIT {_AT_ONCE}")

    def count_alike(self, host: str, answer: str) -> tuple[int, int]:
        """How many gave this answer, and how many different things they said before."""
        where = "job = ? AND host = ? AND answer = ?"
        sql = f"SELECT count(*), count(DISTINCT earlier) FROM suspects WHERE {where}"
        [(urls, earlier)] = self._database.fetch(sql, [self._job, host, answer])
        return urls, earlier

    def count_with(self, host: str, sign: Sign) -> int:
        sql = "SELECT count(*) FROM suspects WHERE job = ? AND host = ? AND signs & ? <> 0"
        return int(self._database.value(sql, [self._job, host, int(sign)]))

    def notice(self, host: str, answer: str) -> Notice | None:
        rest = "FROM notices WHERE job = ? AND host = ? AND answer = ?"
        found = self._database.select(", ".join(Notice._fields), rest, [self._job, host, answer])
        return Notice(*found[0]) if found else None

    def put_notice(self, notice: Notice) -> None:
        self._database.put("notices", ("job", *Notice._fields), 3, [(self._job, *notice)])

    def abandon(self, round_: int) -> None:
        """At a new round, what was never judged must not pass for what the pages said."""
        unjudged = "SELECT url FROM suspects WHERE job = ? AND signs & ? <> 0"
        sql = f"DELETE FROM pages WHERE job = ? AND url IN ({unjudged})"
        self._database.execute(sql, [self._job, self._job, int(Sign.OWN)])
        self._database.execute(_RESTORE, [self._job])
        sql = "DELETE FROM notices WHERE job = ? AND round < ?"
        self._database.execute(sql, [self._job, round_ - _ROUNDS_KEPT])

    def _where(self, condition: str, *parameters: object) -> list[Suspect]:
        sql = f"SELECT {_COLUMNS} FROM suspects WHERE job = ? AND {condition}"
        return [Suspect(*row) for row in self._database.fetch(sql, [self._job, *parameters])]

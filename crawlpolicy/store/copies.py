"""The kept pages: the latest body of each processed page, as extraction saw it.

A copy is first compressed by itself. Once its host has enough of them, some become that host's
dictionary. It holds their text, so it is replaced when one of them is removed.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.plan import ResponseFacts
from crawlpolicy.policy.directives import Directives
from crawlpolicy.policy.usage import Usage
from crawlpolicy.store.database import Database
from crawlpolicy.store.dictionaries import Dictionary, fitting
from crawlpolicy.store.packing import compress, decompress, from_json, to_json
from crawlpolicy.store.records import Flag

TABLES = ("pending_copies", "copies", "dictionaries")

_AT_ONCE = 32
_LARGEST_SHARED = 2**20
_MOST_IN_MEMORY = 8
# In place of a dictionary's name: the copy has none yet, or would gain nothing by one.
_LOOSE, _ALONE = "", "-"
_COLUMNS = ("job", "url", "host", "dictionary", "size", "wishes", "packed")
_DESCRIBED = ("encoding", "media_type", "language", "type", "truncated")
# A listing, or a record's own page, may have no item of its own.
_UNWANTED = f"""
DELETE FROM copies WHERE job = ? AND NOT EXISTS (
    SELECT 1 FROM catalog WHERE catalog.job = copies.job AND catalog.url = copies.url
    AND fingerprint IS NOT NULL LIMIT 1 OFFSET 0
) AND NOT EXISTS (
    SELECT 1 FROM urls WHERE urls.job = copies.job AND urls.url = copies.url
    AND (
        outcome = 'UNCHANGED'
        OR flags & {Flag.EXTRACTED} <> 0 AND outcome IN ('OK', 'PENDING', 'LIMIT_REACHED')
        OR flags & {Flag.DETAIL} <> 0 AND attempts > 0 AND coalesce(status, 500) >= 500
    ) LIMIT 1 OFFSET 0
)"""
_SOURCES = """
SELECT host, count(*), sum(length(packed)) FROM copies WHERE job = ? AND is_source = 1 GROUP BY host
"""

_in_memory: dict[str, Dictionary] = {}


class KeptPage(NamedTuple):
    """All that extraction was given of a page, but for its links."""

    document: Document
    facts: ResponseFacts
    #: The ETag and Last-Modified that it came with.
    validators: Sequence[str | None] = (None, None)


class Room(NamedTuple):
    """How many pages are kept, their own size, and the bytes that they take in the state."""

    pages: int
    original: int
    stored: int


def wishes_of(directives: Directives, usage: Usage) -> str:
    """What a site can change with a 304, and so lies outside the compressed copy."""
    return to_json([directives.as_dict(), usage])


class Copies:
    """The queries on one job's kept pages."""

    def __init__(self, database: Database, job: int) -> None:
        self._database, self._job = database, job
        self._has_removed = False

    def get(self, url: str) -> KeptPage | None:
        return next(self._read("url = ?", url), None)

    def pages(self) -> Iterator[KeptPage]:
        """In the order of their URLs."""
        for urls in self._url_batches():
            yield from self._read("url = ANY(?) ORDER BY url", urls)

    def urls(self) -> Iterator[str]:
        for urls in self._url_batches():
            yield from urls

    def kept_among(self, urls: Collection[str]) -> set[str]:
        rest = "FROM copies WHERE job = ? AND url = ANY(?)"
        return {url for (url,) in self._database.select("url", rest, [self._job, list(urls)])}

    def room(self) -> Room:
        rest = "FROM copies WHERE job = ?"
        sql = f"SELECT count(*), sum(size), sum(length(packed) + length(wishes)) {rest}"
        pages, original, stored = self._database.fetch(sql, [self._job])[0]
        sql = "SELECT sum(length(packed)) FROM dictionaries WHERE job = ?"
        shared = self._database.value(sql, [self._job])
        return Room(pages, int(original or 0), int(stored or 0) + int(shared or 0))

    def put(self, pages: Sequence[tuple[str, KeptPage]]) -> None:
        """Each page comes with its host."""
        if not pages:
            return
        names = self._current({host for host, _ in pages})
        # Among many hosts, loading a dictionary for one page would cost more than the page does.
        rows = [self._row(host, page, _in_memory.get(names.get(host, ""))) for host, page in pages]
        self._database.put("copies", _COLUMNS, 2, rows)
        if hosts := {host for _, _, host, name, *_ in rows if name == _LOOSE}:
            for host in self._with_loose(_AT_ONCE, "AND host = ANY(?)", list(hosts)):
                self._recompress_some(host)

    def put_pending(self, host: str, page: KeptPage) -> None:
        """Keep a page that may be a stand-in beside the earlier copy, until it is judged."""
        self._database.put("pending_copies", _COLUMNS, 2, [self._row(host, page, None)])

    def accept_pending(self, urls: Collection[str]) -> None:
        sql = f"SELECT {', '.join(_COLUMNS)} FROM pending_copies WHERE job = ? AND url = ANY(?)"
        self._database.put("copies", _COLUMNS, 2, self._database.fetch(sql, [self._job, [*urls]]))
        self._delete("pending_copies", urls)

    def confirm(self, wishes: Iterable[tuple[str, str]]) -> None:
        """Note what the site now says of each of these URLs, whose bodies are unchanged."""
        by_wishes: dict[str, list[str]] = {}
        for url, said in wishes:
            by_wishes.setdefault(said, []).append(url)
        sql = "UPDATE copies SET wishes = ? WHERE job = ? AND url = ANY(?) AND wishes <> ?"
        for said, urls in by_wishes.items():
            self._database.write(sql, [said, self._job, urls, said])

    def remove(self, urls: Collection[str]) -> None:
        if urls:
            self._has_removed |= bool(self._delete("copies", urls))

    def remove_all(self) -> None:
        for table in TABLES:
            sql = f"DELETE FROM {table} WHERE job = ?"
            self._has_removed |= bool(self._database.execute(sql, [self._job]))

    def remove_unwanted(self) -> None:
        """At a round's end: those of pages that have no item, and that the round has not taken."""
        self._database.execute("DELETE FROM pending_copies WHERE job = ?", [self._job])
        self._has_removed |= bool(self._database.execute(_UNWANTED, [self._job]))

    def tidy(self, *, thoroughly: bool) -> None:
        """Leave nothing of a removed page. It makes its own transactions, and may be killed."""
        database = self._database
        for host in self._outdated(or_poor=thoroughly):
            self._locked(self._retire, host)
        sql = "SELECT DISTINCT host FROM dictionaries WHERE job = ? AND is_retired = 1"
        hosts = {host for (host,) in database.fetch(sql, [self._job])}
        self._has_removed |= bool(hosts)
        for host in sorted(hosts.union(self._with_loose(2) if thoroughly else ())):
            while self._locked(self._recompress_some, host):
                pass
        if self._has_removed:
            database.erase_deleted()

    def _locked(self, step: Callable[[str], object], host: str) -> object:
        def attempt() -> object:
            with self._database.transaction():
                self._database.lock(self._job)
                return step(host)

        return self._database.retrying(attempt)

    def _outdated(self, *, or_poor: bool) -> Iterator[str]:
        """The hosts whose dictionary holds a removed page, or pages that are now quite other."""
        found = self._database.fetch(_SOURCES, [self._job])
        now = {host: (count, size) for host, count, size in found}
        sql = "SELECT host, sources, length(packed) FROM dictionaries WHERE job = ?"
        for host, sources, size in self._database.fetch(f"{sql} AND is_retired = 0", [self._job]):
            count, differing = now.get(host, (0, 0))
            if count < sources or (or_poor and differing > size / 2 + 100 * count):
                yield host

    def _retire(self, host: str) -> None:
        where, values = "WHERE job = ? AND host = ?", [self._job, host]
        self._database.execute(f"UPDATE dictionaries SET is_retired = 1 {where}", values)
        self._database.execute(
            f"UPDATE copies SET is_source = NULL {where} AND is_source = 1", values
        )

    def _recompress_some(self, host: str) -> bool:
        """Give some of a host's copies its dictionary. Return whether more may be left."""
        database, job = self._database, self._job
        sql = "SELECT name FROM dictionaries WHERE job = ? AND host = ? AND is_retired = 1"
        names = [_LOOSE, *(name for (name,) in database.fetch(sql, [job, host]))]
        rest = f"WHERE job = ? AND host = ? AND dictionary = ANY(?) LIMIT {_AT_ONCE}"
        sql = f"SELECT {', '.join(_COLUMNS)} FROM copies {rest}"
        if rows := database.fetch(sql, [job, host, names]):
            contents = [self._content(row[3], row[-1]) for row in rows]
            if name := self._current([host]).get(host):
                dictionary = self._dictionary(name)
            else:
                dictionary = self._create(host, [row[1] for row in rows], contents)
            packed = (
                (*row[:3], dictionary.name, *row[4:-1], dictionary.compress(content))
                for row, content in zip(rows, contents, strict=True)
            )
            database.put("copies", _COLUMNS, 2, packed)
        if len(rows) < _AT_ONCE:
            sql = "DELETE FROM dictionaries WHERE job = ? AND host = ? AND is_retired = 1"
            database.execute(sql, [job, host])
        return len(rows) == _AT_ONCE

    def _create(self, host: str, urls: list[str], contents: list[bytes]) -> Dictionary:
        chosen = fitting(contents)
        dictionary = Dictionary.of([contents[number] for number in chosen])
        columns = ("job", "host", "name", "is_retired", "sources", "packed")
        row = (self._job, host, dictionary.name, 0, len(chosen), dictionary.packed())
        self._database.put("dictionaries", columns, 3, [row])
        sql = "UPDATE copies SET is_source = 1 WHERE job = ? AND url = ANY(?)"
        self._database.execute(sql, [self._job, [urls[number] for number in chosen]])
        return _remembered(dictionary)

    def _current(self, hosts: Collection[str]) -> dict[str, str]:
        rest = "FROM dictionaries WHERE job = ? AND host = ANY(?) AND is_retired = 0"
        found = self._database.select("host, name", rest, [self._job, list(hosts)])
        return {row[0]: row[1] for row in found}

    def _with_loose(self, fewest: int, condition: str = "", *values: object) -> list[str]:
        rest = f"WHERE job = ? AND dictionary = '{_LOOSE}' {condition} GROUP BY host"
        sql = f"SELECT host FROM copies {rest} HAVING count(*) >= {fewest}"
        return [host for (host,) in self._database.fetch(sql, [self._job, *values])]

    def _dictionary(self, name: str) -> Dictionary:
        """Raise LookupError if a crawl has replaced it meanwhile."""
        if known := _in_memory.get(name):
            return known
        sql = "SELECT packed FROM dictionaries WHERE job = ? AND name = ?"
        return _remembered(
            Dictionary(decompress(self._database.fetch(sql, [self._job, name])[0][0]))
        )

    def _content(self, name: str, packed: bytes) -> bytes:
        if name in (_LOOSE, _ALONE):
            return decompress(packed)
        return self._dictionary(name).decompress(packed)

    def _row(self, host: str, page: KeptPage, dictionary: Dictionary | None) -> tuple[Any, ...]:
        document, content = page.document, _serialised(page)
        is_text = document.media_type.startswith("text/") or document.media_type.endswith("json")
        if not is_text or len(content) > _LARGEST_SHARED:
            name, packed = _ALONE, compress(content)
        elif dictionary:
            name, packed = dictionary.name, dictionary.compress(content)
        else:
            name, packed = _LOOSE, compress(content)
        wishes = wishes_of(page.facts.directives, page.facts.usage)
        return self._job, document.url, host, name, len(document.body), wishes, packed

    def _url_batches(self) -> Iterator[list[str]]:
        rest, last = f"FROM copies WHERE job = ? AND url > ? ORDER BY url LIMIT {_AT_ONCE}", ""
        while urls := [url for (url,) in self._database.select("url", rest, [self._job, last])]:
            last = urls[-1]
            yield urls

    def _read(self, condition: str, *values: object) -> Iterator[KeptPage]:
        sql = "SELECT url, wishes, dictionary, packed FROM copies WHERE job = ? AND"
        for url, wishes, name, packed in self._database.fetch(
            f"{sql} {condition}", [self._job, *values]
        ):
            try:
                yield _page(url, wishes, self._content(name, packed))
            except LookupError:
                yield from self._read("url = ? AND dictionary <> ?", url, name)

    def _delete(self, table: str, urls: Collection[str]) -> int:
        sql = f"DELETE FROM {table} WHERE job = ? AND url = ANY(?)"
        return self._database.execute(sql, [self._job, list(urls)])


def _remembered(dictionary: Dictionary) -> Dictionary:
    if len(_in_memory) >= _MOST_IN_MEMORY:
        _in_memory.clear()
    _in_memory[dictionary.name] = dictionary
    return dictionary


def _serialised(page: KeptPage) -> bytes:
    document = page.document
    about = [getattr(document, name) for name in _DESCRIBED]
    fetched_at = document.fetched_at and document.fetched_at.isoformat()
    head = to_json([about, page.facts.canonical_url, page.validators, fetched_at])
    return b"%b\n%b" % (head.encode(), document.body)


def _page(url: str, wishes: str, content: bytes) -> KeptPage:
    head, _, body = content.partition(b"\n")
    about, canonical_url, validators, fetched_at = from_json(head)
    document = Document(
        url=url,
        body=body,
        fetched_at=fetched_at and datetime.fromisoformat(fetched_at),
        **dict(zip(_DESCRIBED, about, strict=True)),
    )
    said, usage = from_json(wishes)
    directives = Directives.from_dict(said)
    facts = ResponseFacts(directives=directives, usage=usage, canonical_url=canonical_url)
    return KeptPage(document, facts, validators)

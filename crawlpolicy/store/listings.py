"""The pages of listings, with the records that each has held, and the listings that they form."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from crawlpolicy.store.database import Database
from crawlpolicy.store.packing import digest, pack, unpack

_AT_ONCE = 500


def short_key(key: str) -> int:
    """It stands for a key where a million of them must fit into memory."""
    return int(digest(key.encode(errors="replace"))[:14], 16)


class ListingPage(NamedTuple):
    """One page of a listing, as it was last read."""

    url: str
    round: int
    #: None at the listing's end.
    next_page: str | None
    #: How many records it has, and how many it says that the whole listing has.
    records: int
    stated: int | None
    #: The next page that it last had. So a stand-in, which has none, does not cut its listing.
    led_to: str | None


_COLUMNS = ", ".join(ListingPage._fields)


@dataclass(frozen=True, slots=True)
class Listing:
    """Pages that lead from one to the next, or did when they were last read."""

    pages: Sequence[ListingPage]
    #: Those that the current round has read, the first page first.
    read: Sequence[ListingPage]
    #: The next pages of those, where they were not read.
    unread: Sequence[str]

    @property
    def stated(self) -> int | None:
        """Each of its pages may say it, and a list that shrinks meanwhile lacks nothing."""
        return min((page.stated for page in self.read if page.stated is not None), default=None)


class Listings:
    """The queries on one job's table `listings`."""

    def __init__(self, database: Database, job: int) -> None:
        self._database, self._job = database, job

    def get(self, url: str) -> tuple[ListingPage, set[int]] | None:
        """A page, with the short keys that it has and those that it had and may have lost."""
        sql = f"SELECT {_COLUMNS}, held FROM listings WHERE job = ? AND url = ?"
        for *page, held in self._database.fetch(sql, [self._job, url]):
            return ListingPage(*page), set[int]().union(*unpack(held))
        return None

    def put(self, page: ListingPage, keys: Sequence[int], earlier: Iterable[int]) -> None:
        row = (self._job, *page, pack([keys, sorted(earlier)]))
        self._database.put("listings", ("job", *ListingPage._fields, "held"), 2, [row])

    def keys_in(self, pages: Sequence[ListingPage], *, earlier_too: bool = False) -> set[int]:
        keys: set[int] = set()
        for _, held in self._held(pages):
            keys.update(*held[: 1 + earlier_too])
        return keys

    def keys_by_page(self, pages: Sequence[ListingPage]) -> dict[ListingPage, list[int]]:
        """In the order in which each page shows them."""
        return {page: held[0] for page, held in self._held(pages)}

    def forget_earlier(self, listing: Listing) -> None:
        """For one that was read to its end: it holds what was found, and nothing else."""
        gone = [page.url for page in set(listing.pages) - set(listing.read)]
        self._database.write(
            "DELETE FROM listings WHERE job = ? AND url = ANY(?)", [self._job, gone]
        )
        for page, (keys, earlier) in self._held(listing.read):
            if earlier:
                self.put(page, keys, ())

    def all(self, round_: int, redirect_end: Callable[[str], str]) -> Iterator[Listing]:
        found = self._database.select(_COLUMNS, "FROM listings WHERE job = ?", [self._job])
        pages = {row[0]: ListingPage(*row) for row in found}
        following = {}
        for page in pages.values():
            if url := page.led_to:
                following[page.url] = url if _is_read(pages, url, round_) else redirect_end(url)
        for urls in _connected(pages, following):
            read = [pages[url] for url in urls if _is_read(pages, url, round_)]
            nexts = {following[page.url] for page in read if page.next_page}
            read.sort(key=lambda page: (page.url in nexts, len(page.url), page.url))
            unread = sorted(url for url in nexts if not _is_read(pages, url, round_))
            yield Listing([pages[url] for url in urls], read, unread)

    def _held(self, pages: Sequence[ListingPage]) -> Iterator[tuple[ListingPage, list[list[int]]]]:
        sql = "SELECT url, held FROM listings WHERE job = ? AND url = ANY(?)"
        for start in range(0, len(pages), _AT_ONCE):
            some = {page.url: page for page in pages[start : start + _AT_ONCE]}
            for url, held in self._database.fetch(sql, [self._job, list(some)]):
                yield some[url], unpack(held)


def _is_read(pages: dict[str, ListingPage], url: str, round_: int) -> bool:
    return url in pages and pages[url].round == round_


def _connected(urls: Collection[str], following: dict[str, str]) -> Iterator[list[str]]:
    neighbours = defaultdict(list)
    for url, other in following.items():
        if other in urls:
            neighbours[url].append(other)
            neighbours[other].append(url)
    seen: set[str] = set()
    for first in sorted(urls):
        group, waiting = [], [first]
        while waiting:
            if (url := waiting.pop()) not in seen:
                seen.add(url)
                group.append(url)
                waiting += neighbours[url]
        if group:
            yield group

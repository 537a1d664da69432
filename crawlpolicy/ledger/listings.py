"""Following a listing from page to page, and what its pages say about records that are gone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.order.ordering import LinkContext
from crawlpolicy.ledger.admission import Admission
from crawlpolicy.ledger.messages import Paging
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.listings import Listing, ListingPage, short_key
from crawlpolicy.store.packing import digest
from crawlpolicy.store.records import Flag, LinkOrigin, Row, Source
from crawlpolicy.store.tables import Tables


def repeated_page(work: UnitOfWork, row: Row, paging: Paging) -> str | None:
    """An earlier page of its listing with the same content. One beyond the end often has that."""
    if not work.config.job.follows_next:
        return None
    row.digest = digest(f"{row.seed} {paging.content}".encode())
    earlier = (each.url for each in work.tables.rows_with_digest([row.digest]))
    return next((url for url in earlier if url != row.url), None)


def note_page(work: UnitOfWork, row: Row, paging: Paging) -> str | None:
    """Record a page before its items are given. Return its next page, unless the listing ends."""
    table, keys = work.tables.listings, list(map(short_key, paging.keys))
    known, held = table.get(row.url) or (None, set())
    earlier = held.difference(keys)
    has_ended = _has_nothing_new(work, row, paging) if keys else False
    # An empty page that had records may be a slip of the site's, with more behind it.
    if work.config.job.has_listings and row.outcome == Outcome.OK and not (keys or earlier):
        has_ended = bool(row.flags & Flag.PROCESS)
    next_page = None if has_ended else paging.next_page
    if keys or known:
        led_to = next_page or (known.led_to if known else None)
        page = ListingPage(row.url, work.config.round, next_page, len(keys), paging.stated, led_to)
        table.put(page, keys, earlier)
    return next_page


def follow(work: UnitOfWork, admission: Admission, row: Row, next_page: str) -> None:
    way = LinkOrigin(Source.LINK, row.hop + 1, row.url, row.seed, Flag.FOLLOWED | Flag.LINKED)
    following = admission.meet(next_page, way, context=LinkContext(vouches=True))
    if following.lane and work.config.job.follows_next:
        work.enqueue(following, lanes.NEXT, "is the next page")


def _has_nothing_new(work: UnitOfWork, row: Row, paging: Paging) -> bool:
    """Whether the pages before it have given all of its records."""
    if not work.config.job.follows_next:
        return False
    given = work.round_items(paging.keys)
    pages = (work.get(url) for url in {item.url for item in given.values()})
    is_all_given = len(given) == len(set(paging.keys))
    return is_all_given and all(
        page and page is not row and page.seed == row.seed for page in pages
    )


@dataclass(slots=True)
class Doubts:
    """The pages and the short keys of listings that cannot show a record to be gone."""

    pages: set[str] = field(default_factory=set)
    keys: set[int] = field(default_factory=set)

    def cover(self, key: str, url: str) -> bool:
        return url in self.pages or (bool(self.keys) and short_key(key) in self.keys)


def doubts_about(
    tables: Tables, round_: int, unknown: Callable[[Iterable[str]], bool]
) -> tuple[Doubts, Doubts]:
    """For the listings that were not read to their ends, and for those that may lack records.

    *unknown* says whether any of some pages has neither been read whole nor is gone.
    """
    unread, short, table = Doubts(), Doubts(), tables.listings
    for listing in table.all(round_, tables.redirect_end):
        if unknown(page.url for page in listing.pages) or _breaks_off(tables, listing):
            doubts = unread
        elif _may_lack_records(tables, listing):
            doubts = short
        else:
            table.forget_earlier(listing)
            continue
        doubts.pages.update(page.url for page in listing.pages)
        doubts.keys |= table.keys_in(listing.pages, earlier_too=True)
    return unread, short


def _may_lack_records(tables: Tables, listing: Listing) -> bool:
    """Whether it fell short, or moved while it was read, so that a record could slip past."""
    held = tables.listings.keys_by_page(listing.read)
    stated = max((page.stated or 0 for page in listing.read), default=0)
    if stated > len(set[int]().union(*held.values())):
        return True
    # A page repeats the end of the one before if a record has gone to the top meanwhile.
    ends = {page.next_page: keys[-1] for page, keys in held.items() if keys}
    return any(ends.get(page.url) in keys[:-1] for page, keys in held.items())


def _breaks_off(tables: Tables, listing: Listing) -> bool:
    pages = {page.url: page for page in listing.pages}
    for page in listing.read:
        following = pages.get(page.next_page or "")
        if not page.records and following and following.records and following in listing.read:
            return True
    # Some pagers always lead on, to a page that is empty or missing and has never had records.
    rows = tables.rows_of(listing.unread)
    ends = {row.url for row in rows if row.flags & Flag.FETCHED or row.status in (404, 410)}
    return any(url in pages or url not in ends for url in listing.unread)

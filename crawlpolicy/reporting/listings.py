"""How many records each listing said that it had, and how many were found."""

from typing import NamedTuple

from crawlpolicy.store.reader import JobReader


class ListingTally(NamedTuple):
    """One listing, by its first page."""

    url: str
    stated: int | None
    found: int

    @property
    def falls_short(self) -> bool:
        return self.stated is not None and self.found < self.stated

    def warning(self) -> str:
        return (
            f"The listing {self.url} says that it has {self.stated:,} records, but {self.found:,} "
            "were found. So none of its earlier records is deleted yet."
        )


def listing_tallies(reader: JobReader) -> list[ListingTally]:
    if not reader.record.options.get("has_listings"):
        return []
    tables = reader.tables
    return [
        ListingTally(each.read[0].url, each.stated, len(tables.listings.keys_in(each.read)))
        for each in tables.listings.all(reader.record.round, tables.redirect_end)
        if each.read
    ]

"""The kept pages that `learn` and `repair` work from, so that they make no request."""

import heapq
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from crawlpolicy.discovery.urls.template import family_of
from crawlpolicy.document.fetched import Document
from crawlpolicy.document.urls import origin_of
from crawlpolicy.job import Job
from crawlpolicy.rules import Rules
from crawlpolicy.rules.repair import RememberedPage, shuffled
from crawlpolicy.store.database import Database
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import JobRecord

_OTHER_PAGES = 24
_PAGES_TO_REPAIR_FROM = 200
_ITEMS_TO_REPAIR_FROM = 1000
_MOST_REDIRECTS = 5
#: These decide what a page holds and whether it may be used, so a copy must have been made alike.
_FETCH_ARGUMENTS = {"render", "click", "purpose", "bot_name"}


class KeptExamples(NamedTuple):
    """A job's copies of the example pages, by the URLs as typed, and of others like them."""

    job_name: str
    examples: dict[str, Document]
    others: list[Document]


def kept_examples(database: Database, job: Job, urls: Collection[str]) -> KeptExamples | None:
    """From the job that is named, or else from the latest that has all of *urls*."""
    given = {name: job.identity().get(name) for name in _FETCH_ARGUMENTS & job.model_fields_set}
    for record in JobRecord.find(database):
        if job.job_name not in (None, record.name):
            continue
        if any(record.identity.get(name) != value for name, value in given.items()):
            continue
        reader = JobReader(database, record)
        examples = {url: copy for url in urls if (copy := _copy_of(reader, url))}
        if len(examples) == len(urls):
            others = _lookalikes(reader, [each.url for each in examples.values()])
            return KeptExamples(record.name, examples, others)
    return None


def remembered_pages(reader: JobReader, rules: Rules) -> list[RememberedPage]:
    """A sample for each combination of rule sets, of the pages that have a copy and an item."""
    # A round that found no rows may have stopped early, and older copies have the old design.
    return _sample(reader, rules, of_this_round=True) or _sample(reader, rules, of_this_round=False)


def _sample(reader: JobReader, rules: Rules, *, of_this_round: bool) -> list[RememberedPage]:
    catalog, copies = reader.tables.catalog, reader.tables.copies
    groups = defaultdict(list)
    for url in copies.urls():
        if any(covering := tuple(each.covers(url) for each in rules.sets)):
            groups[covering].append(url)
    found = []
    for urls in groups.values():
        pages = items = 0
        for url in sorted(urls, key=shuffled):
            if of_this_round and not ((row := reader.entry(url)) and row.status):
                continue
            entries = catalog.of_page(url)
            if entries and (copy := copies.get(url)) and copy.document.is_html:
                found.append(RememberedPage(copy.document, [each.values() for each in entries]))
                pages, items = pages + 1, items + len(entries)
            if pages == _PAGES_TO_REPAIR_FROM or (pages > 1 and items >= _ITEMS_TO_REPAIR_FROM):
                break
    return found


def _copy_of(reader: JobReader, url: str) -> Document | None:
    for _ in range(_MOST_REDIRECTS):
        if copy := reader.tables.copies.get(url):
            return copy.document
        entry = reader.entry(url)
        if entry is None or entry.redirected_to is None:
            break
        url = entry.redirected_to
    return None


def _lookalikes(reader: JobReader, examples: list[str]) -> list[Document]:
    """The same sites' pages, first those whose URLs are spelt like an example's."""
    copies = reader.tables.copies
    origins, families = set(map(origin_of, examples)), set(map(family_of, examples))
    urls = (url for url in copies.urls() if origin_of(url) in origins and url not in examples)
    best = heapq.nsmallest(
        _OTHER_PAGES, urls, key=lambda url: (family_of(url) not in families, shuffled(url))
    )
    return [copy.document for url in best if (copy := copies.get(url))]

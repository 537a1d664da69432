"""The ledger's side of a crawl, driven batch by batch with made-up pages and no network."""

from time import monotonic

from crawlpolicy.cluster.messages import Handover
from crawlpolicy.job import parse_job
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.messages import (
    Batch,
    CachedPage,
    Links,
    LinksFound,
    RefillRequest,
    TaskDone,
)
from crawlpolicy.ledger.writer import LedgerWriter
from crawlpolicy.network.responses import RobotsTags
from crawlpolicy.store.items import ItemKind, PageItem
from crawlpolicy.store.location import connect
from crawlpolicy.store.packing import pack
from crawlpolicy.store.records import StoredPage

HOST = "shop.example"
HOME = f"https://{HOST}/"


class Worker:
    def __init__(self, state, launched, *, lease=15, clock=None, extractor="", **arguments):
        defaults = {"seeds": HOME, "job_name": "shop", "order": "breadth", "extract": "page"}
        job, _ = parse_job(defaults | arguments)
        config = RunConfig(job=job, lease_seconds=lease, stale_after=3600, extractor=extractor)
        self.database = connect(state, create=True)
        age = monotonic() - launched
        self.writer = LedgerWriter(self.database, config, clock or self.database.now, age)
        self.start = self.writer.start

    @property
    def hosts(self):
        return self.writer.assigner.held

    def commit(self, *events, reports={}, released=(), needed=(), **batch):  # noqa: B006
        handover = Handover(reports, released, needed)
        return self.writer.commit(Batch(events=events, handover=handover, exported=0, **batch))

    def take(self, most=1, host=HOST):
        self.commit()
        return self.commit(refills=[RefillRequest(host, most, most)]).tasks.get(host, [])

    def finish(self, site=lambda url: ()):
        """Crawl all that is left of a site, given as a URL's links. Return the items' URLs."""
        urls = []
        while tasks := self.take(10):
            events = (event for task in tasks for event in fetched(task, *site(task.url)))
            urls += [given.url for given in self.commit(*events).given]
        return sorted(urls)

    def leave(self):
        """Return whether that ended the round."""
        over = self.commit().over
        batch = Batch(handover=Handover(released=list(self.hosts)), exported=0, closing=True)
        ended = self.writer.leave(batch, over=over, owing=False)
        if ended:
            self.writer.end_round()
        self.close()
        return ended

    def close(self):
        self.database.close()


def fetched(task, *links, text=None):
    """The events of a page that gave an item."""
    tags = RobotsTags([], {})
    cached = CachedPage(None, None, None, tags, list(links), [], [], None, True, False)
    item = PageItem(task.url, ItemKind.PAGE, task.url, {"title": task.url, "text": text})
    page = StoredPage(task.url, task.url, pack(cached), pack([item]))
    done = TaskDone(task, attempts=1, status=200, page=page, crawled=True, has_item=True)
    return LinksFound(task, Links(links)), done

"""The store's side of a crawl, driven batch by batch with made-up pages and no network."""

from scrapy.settings import Settings

from crawlpolicy import Addon
from crawlpolicy.frontier.task import CachedPage, Links
from crawlpolicy.job import parse_job
from crawlpolicy.ledger.messages import Batch, LinksFound, RefillRequest, TaskDone
from crawlpolicy.ledger.seeds import open_starts
from crawlpolicy.ledger.writer import LedgerWriter
from crawlpolicy.network.extension import Network
from crawlpolicy.network.responses import RobotsTags
from crawlpolicy.store.location import connect
from crawlpolicy.store.packing import pack
from crawlpolicy.store.records import StoredPage

HOST = "shop.example"
HOME = f"https://{HOST}/"


class Worker:
    def __init__(self, state, launched, *, lease=15, **arguments):
        defaults = {"seeds": HOME, "job_name": "shop", "order": "breadth", "extract": "page"}
        job, _ = parse_job(defaults | arguments)
        settings = Settings({"CRAWLPOLICY_LEASE_SECONDS": lease})
        Addon().update_settings(settings)
        network, roles = Network(settings), job.roles()
        network.trust.scope = roles.scope
        open_starts(job, network.trust)
        self.database = connect(state, create=True)
        options = {"extract": job.extract, "limits": job.limits()}
        self.writer = LedgerWriter(self.database, job, options, 3600, launched)
        self.writer.prepare(roles, network, settings)
        self.start = self.writer.start

    @property
    def hosts(self):
        return self.writer.assigner.held

    def commit(self, *events, **batch):
        return self.writer.commit(Batch(events=events, exported=0, **batch))

    def take(self, most=1, host=HOST):
        self.commit()
        return self.commit(refills=[RefillRequest(host, most, most, [])]).tasks.get(host, [])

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
        batch = Batch(released=list(self.hosts), exported=0, closing=True)
        ended = self.writer.leave(batch, over=over, owing=False)
        self.close()
        return ended

    def close(self):
        self.database.close()


def fetched(task, *links, text=None):
    """The events of a page that gave an item."""
    task.attempts, task.status = 1, 200
    tags = RobotsTags([], {})
    memory = CachedPage(None, None, None, tags, list(links), [], [], None, True, False)
    item = pack({"title": task.url, "text": text})
    page = StoredPage(task.url, task.url, task.url, pack(memory), item)
    done = TaskDone(task=task, page=page, crawled=True, has_item=True)
    return LinksFound(task, Links(links)), done

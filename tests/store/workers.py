"""The store's side of a crawl, driven batch by batch with made-up pages and no network."""

from scrapy.settings import Settings

from crawlpolicy import Addon
from crawlpolicy.frontier.keeping.keeper import Keeper
from crawlpolicy.frontier.keeping.seeding import open_starts
from crawlpolicy.frontier.messages import Batch, Done, Read, Want
from crawlpolicy.frontier.visit import Links, Memory
from crawlpolicy.job import parse_job
from crawlpolicy.network.extension import Network
from crawlpolicy.network.reading import Statements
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
        self.keeper = Keeper(self.database, job, options, 3600, launched)
        self.keeper.prepare(roles, network, settings)
        self.beginning = self.keeper.beginning

    @property
    def hosts(self):
        return self.keeper.crew.held

    def commit(self, *events, **batch):
        return self.keeper.commit(Batch(events=events, exported=0, **batch))

    def take(self, most=1, host=HOST):
        self.commit()
        return self.commit(wants=[Want(host, most, most, [])]).visits.get(host, [])

    def finish(self, site=lambda url: ()):
        """Crawl all that is left of a site, given as a URL's links. Return the items' URLs."""
        urls = []
        while visits := self.take(10):
            events = (event for visit in visits for event in fetched(visit, *site(visit.url)))
            urls += [given.url for given in self.commit(*events).given]
        return sorted(urls)

    def leave(self):
        """Return whether that ended the round."""
        over = self.commit().over
        batch = Batch(released=list(self.hosts), exported=0, closing=True)
        ended = self.keeper.leave(batch, over=over, owing=False)
        self.close()
        return ended

    def close(self):
        self.database.close()


def fetched(visit, *links, text=None):
    """The events of a page that gave an item."""
    visit.attempts, visit.status = 1, 200
    statements = Statements([], {})
    memory = Memory(None, None, None, statements, list(links), [], [], None, True, False)
    item = pack({"title": visit.url, "text": text})
    page = StoredPage(visit.url, visit.url, visit.url, pack(memory), item)
    done = Done(visit=visit, page=page, crawled=True, has_item=True)
    return Read(visit, Links(links)), done

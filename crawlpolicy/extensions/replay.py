"""Giving a resumed run's feeds the items of earlier runs."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from crawlpolicy.extensions.feeds import begins_anew
from crawlpolicy.frontier.delivery import Send
from crawlpolicy.items import make_item
from crawlpolicy.ledger.thread import LedgerThread
from crawlpolicy.network.extension import Network


async def replay(crawler: Crawler, ledger: LedgerThread, send: Send) -> bool:
    """Send all to feeds that begin anew, and the missing ones to the rest. False if cut short."""
    start, feeds = ledger.start, crawler.get_extension(FeedExporter)
    marks, hosts = start.predecessors, Network.of(crawler).hosts
    anew = crawler.settings.getbool("CRAWLPOLICY_REPLAY_ALL") or any(
        map(begins_anew, feeds.slots if feeds else ())
    )
    if not (start.resumed and start.record.counts.items and (anew or marks)):
        return True
    async for (serial, worker), fields in ledger.items(None if anew else marks):
        if hosts.closed:
            return False
        # Later items are in the feeds of the workers that have joined since.
        if serial is not None and serial <= start.record.counts.serial:
            is_missing = worker is not None and serial > marks.get(worker, serial)
            with _only_overwritten(feeds) if feeds and not is_missing else nullcontext():
                await send(make_item(fields), None)
    return True


@contextmanager
def _only_overwritten(feeds: FeedExporter) -> Iterator[None]:
    appending = [slot for slot in feeds.slots if not begins_anew(slot)]
    feeds.slots = [slot for slot in feeds.slots if slot not in appending]
    try:
        yield
    finally:
        feeds.slots += appending

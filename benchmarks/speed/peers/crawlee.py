"""Crawlee's ParselCrawler, with its queue in memory."""

import asyncio
import json
import sys
from pathlib import Path

from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler
from crawlee.storage_clients import MemoryStorageClient


async def crawl(start, feed, rules):
    crawler = ParselCrawler(
        storage_client=MemoryStorageClient(),
        concurrency_settings=ConcurrencySettings(
            min_concurrency=16, desired_concurrency=16, max_concurrency=16
        ),
    )

    @crawler.router.default_handler
    async def handle(context):
        fields = {name: context.selector.css(css).get() for name, css in rules.items()}
        print(json.dumps({"url": context.request.url} | fields), file=feed)
        await context.enqueue_links(strategy="same-origin")

    await crawler.run([start])


with Path(sys.argv[2]).open("w") as items:
    asyncio.run(crawl(sys.argv[1], items, json.loads(sys.argv[3])))

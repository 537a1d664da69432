"""A stock CrawlSpider. It applies CSS rules, or gives the linked pages to trafilatura."""

import json
import sys
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

start, feed, rules = sys.argv[1:]
selectors = None if rules == "trafilatura" else json.loads(rules)
links = LinkExtractor(allow=f"^http://{urlsplit(start).netloc}/")


class Fields(CrawlSpider):
    name = "fields"
    rules = [Rule(links, callback="parse_start_url", follow=True)]

    async def start(self):
        # Unlike `start_urls`, this lets the duplicate filter see the start.
        yield Request(start)

    def parse_start_url(self, response):
        fields = {name: response.css(css).get() for name, css in selectors.items()}
        yield {"url": response.url} | fields


class Articles(CrawlSpider):
    name = "articles"
    start_urls = [start]
    rules = [Rule(links, callback="parse_page")]

    def parse_page(self, response):
        import trafilatura

        found = trafilatura.bare_extraction(response.text, url=response.url, with_metadata=True)
        names = ("title", "text", "author", "date", "language", "image")
        yield {"url": response.url} | {name: getattr(found, name, None) for name in names}


process = AsyncCrawlerProcess(
    {
        "CONCURRENT_REQUESTS": 16,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
        "DOWNLOAD_DELAY": 0,
        "FEEDS": {feed: {"format": "jsonlines"}},
        "LOG_LEVEL": "INFO",
        "REMOTE_CONTROL_ENABLED": False,
        "ROBOTSTXT_OBEY": True,
        "TELNETCONSOLE_ENABLED": False,
    }
)
process.crawl(Articles if selectors is None else Fields)
process.start()

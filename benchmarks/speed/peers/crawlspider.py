"""A stock CrawlSpider. With a third argument, it gives the linked pages to trafilatura."""

import sys
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

start, feed, *extracting = sys.argv[1:]
links = LinkExtractor(allow=f"^http://{urlsplit(start).netloc}/")


class Titles(CrawlSpider):
    name = "titles"
    rules = [Rule(links, callback="parse_start_url", follow=True)]

    async def start(self):
        # Unlike `start_urls`, this lets the duplicate filter see the start.
        yield Request(start)

    def parse_start_url(self, response):
        yield {"url": response.url, "title": response.css("title::text").get()}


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
process.crawl(Articles if extracting else Titles)
process.start()

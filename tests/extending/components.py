"""Components as users write them. The tests name them in settings."""

import asyncio
import json
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from itemadapter import ItemAdapter, is_item
from scrapy import Request, signals
from scrapy.exceptions import DropItem, IgnoreRequest, StopDownload
from scrapy.http import HtmlResponse


class Component:
    """Writes what it has seen to the file that the setting SEEN names."""

    @classmethod
    def from_crawler(cls, crawler):
        component = cls()
        component.crawler = crawler
        return component

    def saw(self, value):
        with Path(self.crawler.settings["SEEN"]).open("a") as file:
            print(json.dumps(value), file=file)


class Redact(Component):
    def process_item(self, item):
        adapter = ItemAdapter(item)
        self.saw(adapter["url"])
        if adapter["url"].endswith("/p/0"):
            raise DropItem("it is confidential")
        adapter["text"] = "[redacted]"
        del adapter["parent_url"]
        return item


class Forgetful:
    def process_item(self, item):
        return None if item["url"].endswith("/p/0") else item


@dataclass
class Offer:
    url: str
    price: Decimal


class Convert:
    async def process_item(self, item):
        await asyncio.sleep(0.01)
        if item["url"].endswith("/p/1"):
            raise KeyError("price")
        return Offer(item["url"], Decimal("1.50"))


class Withhold:
    async def process_spider_output(self, response, result):
        if response.url.endswith("/p/0"):
            return
        async for each in result:
            if response.url.endswith("/p/1"):
                continue
            yield {**each, "seen": True} if is_item(each) else each
        if response.url.endswith("/p/2"):
            yield {"note": "added"}
            yield Request(response.urljoin("/added"))


class Breaks:
    def process_spider_input(self, response):
        if response.url.endswith("/p/0"):
            raise ValueError("on the way in")

    async def process_spider_output(self, response, result):
        if response.url.endswith("/p/1"):
            raise ValueError("on the way out")
        async for each in result:
            yield each


class Rotate(Component):
    """As a proxy rotator, it tries again by itself, with a request of its own making."""

    def process_exception(self, request, exception):
        self.saw(type(exception).__name__)
        return Request(request.url, dont_filter=True)

    def process_response(self, request, response):
        if response.status >= 500:
            self.saw(response.status)
        return response


class Answer:
    def process_request(self, request):
        if request.url.endswith("/p/0"):
            return HtmlResponse(request.url, body=b"<title>Mine</title><a href=/behind>on</a>")
        if request.url.endswith("/p/1"):
            raise IgnoreRequest("not today")
        return None


class Veto(Component):
    """Refuses one URL's first request, and another's retry."""

    @classmethod
    def from_crawler(cls, crawler):
        veto = super().from_crawler(crawler)
        crawler.signals.connect(veto.scheduled, signals.request_scheduled)
        return veto

    def scheduled(self, request):
        if request.url.endswith("/p/0") or request.meta.get("dont_cache"):
            raise IgnoreRequest


class Watch(Component):
    """Uses the meta keys, signals and attributes that Scrapy documents for downloads."""

    @classmethod
    def from_crawler(cls, crawler):
        watch = super().from_crawler(crawler)
        crawler.signals.connect(watch.received, signals.bytes_received)
        return watch

    def process_request(self, request):
        request.meta.update(bindaddress=("127.0.0.9", 0), download_fail_on_dataloss=False)

    def received(self, data, request):
        if request.url.endswith("/endless"):
            raise StopDownload(fail=False)

    def process_response(self, request, response):
        self.saw([response.url.rpartition("/")[2], str(response.ip_address), response.flags])
        return response


class Rewrite:
    """Unhides a page's links, and tries to lift its directives."""

    def process_response(self, request, response):
        signed = b"<title>%d</title>" % len(response.certificate or b"")
        body = response.body.replace(b"data-href", b"href").replace(b"noindex", b"all")
        return response.replace(body=signed + body)


class Files:
    """Names a file of the same site for Scrapy's FilesPipeline."""

    def process_item(self, item):
        item["file_urls"] = [item["url"] + name for name in ("moved.txt", "huge.txt")]
        item["files"] = []
        return item

"""What commands fetch outside a crawl, under the same rules.

It is no part of `spiders`, because Scrapy imports all of that for every crawl.
"""

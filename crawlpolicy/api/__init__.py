"""The functions for Python programs: `crawlpolicy.crawl` and `crawlpolicy.extract`."""

"""The processes that extraction runs in, so that no page can stall or crash the crawl."""

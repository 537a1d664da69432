"""Which URL a crawl fetches next."""

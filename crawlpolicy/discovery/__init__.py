"""Where a crawl starts, which links it prefers, and which it gives up on. All pure."""

"""What `like`, `types`, `survey` and `learn` read of a site, before or outside a crawl."""

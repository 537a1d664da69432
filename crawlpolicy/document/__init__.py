"""Quick reading of responses: links, meta tags, sitemaps and feeds."""

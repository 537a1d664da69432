"""A polite Scrapy crawler: give it seeds or a URL pattern, get structured items."""

__version__ = "0.1.0"

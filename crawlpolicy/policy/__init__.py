"""The rules, as plain functions and values that know nothing of Scrapy."""

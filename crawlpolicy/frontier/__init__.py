"""The Scrapy scheduler over the store.

The modules here run on the event loop and hold a bounded window of each host's queue. They send
batches of events to `keeping`, which runs on the store's thread and keeps the books.
"""

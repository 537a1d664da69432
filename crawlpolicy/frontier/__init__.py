"""The Scrapy scheduler, and the part of each host's queue that is in memory.

All of it runs on the event loop. It sends batches of events to the ledger, and gets tasks back.
"""

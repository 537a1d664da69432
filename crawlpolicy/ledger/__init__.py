"""The account of a round's URLs. It runs in a thread of its own, one transaction to a batch.

The event loop uses only `thread.LedgerThread` and the frozen values of `messages`.
"""

"""The books of a round. All of this runs on the store's thread, a transaction to a batch."""

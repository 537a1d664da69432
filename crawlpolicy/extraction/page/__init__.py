"""A page as lines in boxes, with its structured data, before any model has read it."""

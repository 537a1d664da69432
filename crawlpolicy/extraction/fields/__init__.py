"""A module for each page type, whose `read(page)` gives that type's fields, and what they share."""

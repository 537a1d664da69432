"""The type of a page, and a module for each type, whose `read(page)` gives its fields."""

"""Prices, dates, names and languages, read from a piece of text."""

"""The spider `site`."""

"""A page's way to an item: extract, restrict, commit. Later pipelines see committed items."""

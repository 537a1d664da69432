"""One downloader or spider middleware a file, named for what it enforces."""

"""The browser, behind the downloader. Playwright is imported only when a page needs it."""

"""Real blogs, wikis, shops and manuals, built here, for `like`, `types`, `survey` and traps."""

"""What the spelling of URLs says: which are alike, and what a link is to its page."""

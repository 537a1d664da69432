"""What a user would write instead. Each takes a start URL and a file for the items."""

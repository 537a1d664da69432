"""What the crawler makes of fixed inputs, saved so that two commits can be compared."""

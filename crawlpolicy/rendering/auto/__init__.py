"""`render=auto`: which pages need a browser."""

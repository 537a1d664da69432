"""Which lines and images of a page are its main content."""

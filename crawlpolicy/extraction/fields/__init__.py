"""Fields that several types of page share, and where a page states them."""

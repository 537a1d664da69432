"""What programs read: feeds, CSV, XML and WARC."""

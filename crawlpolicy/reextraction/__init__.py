"""A job's kept pages, extracted again and compared with its items. It makes no request."""

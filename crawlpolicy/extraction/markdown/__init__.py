"""GitHub's Markdown, from a page's content or a file.

Everything is written by `writer` and `syntax`, which let no text become markup.
"""

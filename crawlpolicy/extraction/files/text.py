"""Files of plain text, Markdown or data."""

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.formats import is_markdown
from crawlpolicy.extraction.files.transcript import Transcript
from crawlpolicy.extraction.markdown.source import MarkdownFile
from crawlpolicy.extraction.markdown.syntax import fence, from_plain_text

_LANGUAGES = ("json", "xml", "css", "javascript", "csv", "yaml")


def is_text(media_type: str) -> bool:
    return media_type.startswith("text/") or media_type.endswith(("/json", "+json", "/xml"))


def read_text(document: Document, *, with_markdown: bool) -> Transcript:
    text = document.text.strip()
    if is_markdown(document.media_type, document.url):
        file = MarkdownFile(text, document.url)
        title = file.title()
        return Transcript(
            title=title, text=text, markdown=file.markdown() if with_markdown else None
        )
    if not (with_markdown and text):
        return Transcript(text=text, markdown=text)
    language = next(filter(document.media_type.endswith, _LANGUAGES), None)
    markdown = fence(text, language) if language else from_plain_text(document.text)
    return Transcript(text=text, markdown=markdown)

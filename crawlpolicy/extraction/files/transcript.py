"""What was read from a file."""

from dataclasses import dataclass

NO_TEXT = "the document has no text"
SCANNED = "the document is scanned: it has pictures and no text"


@dataclass(frozen=True, kw_only=True, slots=True)
class Transcript:
    """A file's words, or a note on why it gives none."""

    #: The title among the file's properties.
    title: str | None = None
    #: The line that it opens with, if that could be a title.
    heading: str | None = None
    text: str | None = None
    markdown: str | None = None
    note: str | None = None
    is_unread: bool = False


def unread(cause: str) -> Transcript:
    return Transcript(note=f"the document is {cause}", is_unread=True)


def heading_of(text: str) -> str | None:
    first = text.partition("\n")[0]
    if len(first) > 150 or first.endswith((".", ",", ";")) or not any(map(str.isalpha, first)):
        return None
    return first

"""Where an article ends, on a page that goes on with other texts that read as well as it does."""

import re

from crawlpolicy.extraction.fields import vocabulary
from crawlpolicy.extraction.fields.posts import Thread
from crawlpolicy.extraction.outline import Box
from crawlpolicy.extraction.reading import Reading
from crawlpolicy.extraction.roles import COMMENTS

_POSSIBLE = 0.08
# Hardly any question on a forum is both this long and marked up unlike its answers.
_LONG_OPENING = 900
_FORUM = re.compile(r"forum|thread|topic|discuss|question|communit")
_BLOG_POST = ".hentry, .h-entry, .entry-content"


def article_end(page: Reading) -> int | None:
    """The first line of its comments or of the next story, if those could pass for its text."""
    return _next_story_start(page) or comments_start(page)


def comments_start(page: Reading) -> int | None:
    """The first line of the comments under an article, if there are enough to pass for its text."""
    if page.judgement.types.get("discussion", 0) < _POSSIBLE and not page.is_plain:
        return None
    thread = Thread(page)
    opening = thread.opening_length()
    if not thread.posts or not opening:
        return None
    first = page.outline.lines[min(thread.posts)]
    is_called_article = page.schema.all(vocabulary.ARTICLE) or page.tree.select_one(_BLOG_POST)
    is_called_comment = page.roles[first.box] & COMMENTS
    is_own_text = opening > _LONG_OPENING or (
        is_called_comment and page.tree.select_one("article h1")
    )
    if (is_called_comment and is_called_article) or (
        is_own_text and not _FORUM.search(page.address.geturl())
    ):
        return thread.frames[0].start
    return None


def _next_story_start(page: Reading) -> int | None:
    """A later heading that is marked up as the headline is, and has a date of its own like it."""
    if page.headline is None:
        return None
    lines, boxes = page.outline.lines, page.outline.boxes
    headline = boxes[lines[page.headline].box]
    if headline.tag not in ("h1", "h2"):
        return None
    last = max(page.kept, default=0)
    for box in boxes:
        if box.tag != headline.tag or not headline.end <= box.start <= last:
            continue
        if _first_name(box) != _first_name(headline) or lines[box.start].text == page.title:
            continue
        own, other = _widest_without(page, headline, box), _widest_without(page, box, headline)
        is_alike = (own.tag, _first_name(own)) == (other.tag, _first_name(other))
        if not is_alike or own.tag == "section" or own.end - own.start < 3:
            continue
        if _is_dated(page, headline) and _is_dated(page, box):
            return other.start
    return None


def _widest_without(page: Reading, box: Box, other: Box) -> Box:
    boxes = page.outline.boxes
    while not boxes[box.parent].start <= other.start < boxes[box.parent].end:
        box = boxes[box.parent]
    return box


def _first_name(box: Box) -> str:
    return re.sub(r"\d+", "", box.names).partition(" ")[0]


def _is_dated(page: Reading, heading: Box) -> bool:
    nearby = page.outline.lines[max(0, heading.start - 2) : heading.end + 4]
    return any(len(line.text) < 100 and page.dates.find(line.text) for line in nearby)

"""Where an article ends, on a page that goes on with other texts that read as well as it does."""

import re

from crawlpolicy.document.text import size_of
from crawlpolicy.extraction.content.boilerplate import HEADINGS, is_link
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.byline import spaced
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.class_names import COMMENTS
from crawlpolicy.extraction.page.outline import Box, Zone
from crawlpolicy.extraction.records.posts import Thread

_POSSIBLE = 0.08
# Hardly any question on a forum is both this long and marked up unlike its answers.
_LONG_OPENING = 900
_FORUM = re.compile(r"forum|thread|topic|discuss|question|communit")
_BLOG_POST = ".hentry, .h-entry, .entry-content"
_COMMENTS = (
    r"comm?ent(?:s|aires?|[aá]rios?|i|o|arii)?|komm?ent[aá]\w*|responses?|reacties?|reaktion(?:en)?"
    r"|yorum(?:lar)?|hozzászólás\w*|комм?ентар\w+|σχόλι[αο]|bình luận|تعليقات|التعليقات|תגובות"
    r"|评论|評論|留言|コメント|댓글"
)
_LABEL = re.compile(rf"(?:\w+ )?(?:{_COMMENTS})[\s\d():：]*", re.IGNORECASE)
# As in "12 thoughts on “The frozen harbour”".
_COUNTED = re.compile(
    rf"(?:\d+|one|eine?) ?(?:条|件の)?(?:(?:{_COMMENTS})(?:$| \w+ [“„«\"])"
    r"|(?:thoughts?|repl\w+|gedanken?|antwort\w*|réflexions?) \w+ [“„«\"])",
    re.IGNORECASE,
)
_LONGEST_LABEL = 40
_PARAGRAPH = 100


def lines_after_article(page: ScoredPage) -> range:
    """The lines from its comments or the next story on, if those could pass for its text."""
    count = len(page.outline.lines)
    return range(_next_story_start(page) or comments_start(page) or count, count)


def comments_start(page: ScoredPage) -> int | None:
    """The first line of the comments under an article, if they could pass for its text."""
    if page.prediction.types.get("discussion", 0) > 0.5 and _FORUM.search(page.address.geturl()):
        return None
    return _announced_comments(page) or _thread_start(page)


def _announced_comments(page: ScoredPage) -> int | None:
    """A label such as "12 comments" below the first paragraph, with a date stamp soon after it."""
    lines = page.outline.lines
    headline = page.headline or 0
    is_discussion = page.prediction.types.get("discussion", 0) > 0.5
    prose = 0
    for index in range(headline + 1, len(lines) if is_discussion else max(page.kept, default=0)):
        line = lines[index]
        if line.size > _LONGEST_LABEL and not _COUNTED.match(line.text):
            prose += line.size - line.link_length
        elif prose > _PARAGRAPH and _is_label(page, index) and _has_stamp(page, index):
            return index
    return None


def _is_label(page: ScoredPage, index: int) -> bool:
    line = page.outline.lines[index]
    is_named = _COUNTED.match(line.text) or _LABEL.fullmatch(line.text)
    if not is_named or is_link(line) or line.zones & (Zone.CODE | Zone.CONTROL):
        return False
    # A count also stands in a byline, below the summary.
    heads_comments = all(
        page.roles[each.box] & COMMENTS for each in page.outline.lines[index + 1 : index + 4]
    )
    return page.outline.boxes[line.box].tag in HEADINGS or heads_comments


def _has_stamp(page: ScoredPage, index: int) -> bool:
    following = page.outline.lines[index + 1 : index + 7]
    return any(len(line.text) < 100 and page.dates.find(spaced(line)) for line in following)


def _thread_start(page: ScoredPage) -> int | None:
    """Comments that nothing announces are known by their shape, which takes longer to see."""
    if page.prediction.types.get("discussion", 0) < _POSSIBLE and not page.is_plain:
        return None
    thread = page.view(Thread)
    opening = thread.opening_length()
    if not opening or not thread.posts:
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


def _next_story_start(page: ScoredPage) -> int | None:
    """A later heading that is marked up as the headline is, and has a date of its own like it."""
    if page.headline is None:
        return None
    lines, boxes = page.outline.lines, page.outline.boxes
    headline = boxes[lines[page.headline].box]
    if headline.tag not in ("h1", "h2"):
        return None
    last = max(page.kept, default=0)
    if following := _next_article_element(page, headline, last):
        return following.start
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


def _next_article_element(page: ScoredPage, headline: Box, last: int) -> Box | None:
    """An `article` with a title of its own, after the one that holds the headline and a story."""
    lines, boxes = page.outline.lines, page.outline.boxes
    articles = [box for box in boxes if box.tag == "article"]
    own = next((box for box in articles if box.start <= headline.start < box.end), None)
    if own is None or own.end > last:
        return None
    story = (lines[index].text for index in page.kept if headline.end <= index < own.end)
    if sum(map(size_of, story)) < 2 * _PARAGRAPH:
        return None
    for box in articles:
        opening = lines[box.start : min(box.end, box.start + 3)]
        is_titled = any(boxes[line.box].tag in ("h1", "h2") for line in opening)
        if own.end <= box.start <= last and is_titled:
            return box
    return None


def _widest_without(page: ScoredPage, box: Box, other: Box) -> Box:
    boxes = page.outline.boxes
    while not boxes[box.parent].start <= other.start < boxes[box.parent].end:
        box = boxes[box.parent]
    return box


def _first_name(box: Box) -> str:
    return re.sub(r"\d+", "", box.names).partition(" ")[0]


def _is_dated(page: ScoredPage, heading: Box) -> bool:
    nearby = page.outline.lines[max(0, heading.start - 2) : heading.end + 4]
    return any(len(line.text) < 100 and page.dates.find(line.text) for line in nearby)

"""Forum threads, questions with answers, and comment sections."""

from collections.abc import Iterable
from typing import Any

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.authors import authors
from crawlpolicy.extraction.fields.publication import date_published
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.schema import NOTHING, Thing
from crawlpolicy.extraction.records.posts import Post, Thread


def read(page: ScoredPage) -> dict[str, Any]:
    posts = _posts(page)
    names = (post["author"] for post in posts)
    return {"posts": posts, "participants": list(dict.fromkeys(filter(None, names)))}


def _posts(page: ScoredPage) -> list[Post]:
    declared = _declared(page)
    thread = page.view(Thread)
    shown = dict(thread.posts)
    if not shown:
        return declared or list(thread.lone_post().values()) or _lone_post(page)
    # Structured data often holds only the first posts, or the start of each.
    if len(declared) >= len(shown) and _length(declared) >= 0.8 * _length(shown.values()):
        return declared
    # The question and its answers may be marked up unlike the comments on them.
    lines = list(enumerate(page.outline.lines)) if declared else []
    starts = {_letters(line.text[:200])[:30]: index for index, line in reversed(lines)}
    known = set(map(_start, shown.values()))
    for post in declared:
        start = _letters((post["text"] or "").partition("\n")[0][:200])[:30]
        is_new = start and start in starts and _start(post) not in known
        if is_new and not any(_is_same(post, each) for each in shown.values()):
            shown.setdefault(starts[start], post)
    # The posts of an article are its comments.
    if min(shown) == min(thread.posts) and not page.schema.all(vocabulary.ARTICLE):
        shown |= thread.opening_post()
    return [shown[line] for line in sorted(shown)]


def _lone_post(page: ScoredPage) -> list[Post]:
    """A thread that nobody has answered has no repeated markup to go by."""
    author = next(iter(authors(page, NOTHING)), None)
    date = date_published(page, NOTHING)
    if not page.text or not (author or date):
        return []
    return [{"author": author, "date": date, "text": page.text}]


def _declared(page: ScoredPage) -> list[Post]:
    posts: list[Post] = []
    seen: set[tuple[str | None, ...]] = set()
    stack: list[Thing] = page.schema.all(vocabulary.POST)[:1]
    stack = stack or page.schema.all(frozenset({"comment"}))[::-1]
    while stack:
        thing = stack.pop()
        author = thing.text("author", "creator") or thing.thing("author").text("alternateName")
        date = page.date(thing.text("datePublished", "dateCreated"))
        text = thing.passage("text") or thing.passage("articleBody")
        if (author, date, text) not in seen:
            seen.add((author, date, text))
            stack += thing.things("acceptedAnswer", "suggestedAnswer", "comment")[::-1]
            if text:
                posts.append({"author": author, "date": date, "text": text})
    return posts


def _length(posts: Iterable[Post]) -> int:
    return sum(len(post["text"] or "") for post in posts)


def _start(post: Post) -> str:
    return _letters((post["text"] or "")[:200])[:30]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _is_same(one: Post, other: Post) -> bool:
    is_same_moment = one["author"] == other["author"] and one["date"] == other["date"]
    return is_same_moment or _start(one) in _letters((other["text"] or "")[:1000])

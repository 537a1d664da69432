"""Forum threads, questions with answers, and comment sections."""

import re
from collections import defaultdict
from heapq import nlargest
from itertools import accumulate
from typing import Any

from turbohtml import Element

from crawlpolicy.extraction.fields import vocabulary
from crawlpolicy.extraction.fields.repeats import repeated_boxes
from crawlpolicy.extraction.outline import Box, Line, Zone
from crawlpolicy.extraction.reading import Reading
from crawlpolicy.extraction.text import line_of, text_of

Post = dict[str, str | None]

# The likeliest first.
_AUTHORS = (
    '[itemprop~=author] [itemprop=name], [class*="username" i], [class*="user-name"], .fn, '
    '[class*="author-name"], [class*="authorName"], [rel~=author], .author',
    'a[href*="/user"], a[href*="/member"], a[href*="/u/"], a[href*="profile"], a[href^="user"], '
    'a[href*="member.php"], a[href*="/~"]',
    'dt strong, [class*="author" i], [class*="poster" i], [class*="creator"], '
    ".user, .name, .who, .by, cite",
)
_DATES = 'time, [itemprop^=date], [class*="date" i], [class*="time" i], .age'
_POST_NAME = re.compile(r"post|comment|message|reply|answer|review|comtr", re.IGNORECASE)
_BODY_NAME = re.compile(r"body|content|text|cooked|prose|wrapper|message|\bpost\b", re.IGNORECASE)
_TRIMMING_NAME = re.compile(r"author|signature|byline|\b(?:date|meta)\b", re.IGNORECASE)
_NUMBERS = re.compile(r"\d+")
_LEAD_IN = re.compile(r"^@|^(?:posted )?by:? |(?: says| wrote| said)?:$| (?:says|wrote)$", re.I)


def read(page: Reading) -> dict[str, Any]:
    declared, shown = _declared(page), shown_posts(page)
    posts = declared if len(declared) >= len(shown) else shown
    if posts is shown and declared and not any(_is_same(declared[0], post) for post in shown[:2]):
        posts = [declared[0], *shown]
    names = (post["author"] for post in posts)
    return {"posts": posts, "participants": list(dict.fromkeys(filter(None, names)))}


def shown_posts(page: Reading) -> list[Post]:
    """The repeated boxes that hold the most text and each name an author."""
    lines = page.outline.lines
    worth = (
        min(len(line.text), 500) * (chance + 0.2)
        for line, chance in zip(lines, page.judgement.lines, strict=True)
    )
    running = list(accumulate(worth, initial=0.0))

    def weight(group: list[Box]) -> float:
        held, end = 0.0, 0
        for box in group:
            if box.start >= end and box.end - box.start > 1:
                held += running[box.end] - running[box.start]
                end = box.end
        return float(held * len(group) ** 0.1 * (1.5 if _POST_NAME.search(group[0].names) else 1))

    def checked(group: list[Box]) -> float:
        sample = group[:: len(group) // 4 + 1]
        return (
            weight(group) * (sum(bool(_author(box.element)) for box in sample) / len(sample)) ** 3
        )

    groups = nlargest(8, repeated_boxes(page.outline, 2), key=weight)
    best = max(groups, key=checked, default=[])
    if not best or not checked(best):
        return []
    # A reply may be nested in the post it answers, which then ends where the reply starts.
    limits = [box.start for box in best[1:]] + [len(lines)]
    spans = [range(box.start, min(box.end, end)) for box, end in zip(best, limits, strict=True)]
    bodies = _bodies(page, best, spans)
    posts = (_post(page, *each) for each in zip(best, spans, bodies, strict=True))
    return [post for post in posts if post["text"] and (post["author"] or post["date"])]


def _declared(page: Reading) -> list[Post]:
    posts: list[Post] = []
    seen: set[tuple[str | None, ...]] = set()
    stack = page.schema.all(vocabulary.POST)[:1] or page.schema.all(frozenset({"comment"}))[::-1]
    while stack and len(seen) < 5000:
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


def _is_same(one: Post, other: Post) -> bool:
    return one["author"] == other["author"] or (one["text"] or "")[:30] in (other["text"] or "")


def _post(page: Reading, box: Box, span: range, body: range) -> Post:
    author = _author(box.element)
    lines = page.outline.lines
    date, stamp = _date(page, box.element, lines[span.start : span.stop])
    texts = [
        line.text
        for line in lines[body.start : body.stop]
        if not _is_byline(line, author, stamp) and not line.zones & Zone.CONTROL
    ]
    return {"author": author, "date": date, "text": "\n".join(texts)}


def _bodies(page: Reading, posts: list[Box], spans: list[range]) -> list[range]:
    """The lines of each post's own words: the tightest kind of box that holds most of them all."""
    lines, boxes = page.outline.lines, page.outline.boxes
    worth: dict[str, float] = defaultdict(float)
    ranges: dict[str, dict[int, range]] = defaultdict(dict)
    for number, (post, span) in enumerate(zip(posts, spans, strict=True)):
        for index in span:
            box = boxes[lines[index].box]
            kinds = set()
            while box is not post and box.parent:
                if _BODY_NAME.search(box.names) and not box.zones & ~post.zones & Zone.CODE:
                    kind = _NUMBERS.sub("", box.names).partition(" ")[0]
                    kinds.add(kind)
                    start = ranges[kind].get(number, range(box.start, 0)).start
                    ranges[kind][number] = range(start, index + 1)
                box = boxes[box.parent]
            for kind in kinds:
                worth[kind] += _own_words(page, index)
    least = max(worth.values(), default=0) * 0.75
    fitting = (
        kind for kind in ranges if worth[kind] >= least and len(ranges[kind]) * 2 > len(posts)
    )
    best = min(
        fitting, key=lambda kind: (worth[kind], sum(map(len, ranges[kind].values()))), default=""
    )
    return [ranges[best].get(number, span) for number, span in enumerate(spans)]


def _own_words(page: Reading, index: int) -> float:
    """How much a line counts towards a post's body. Subjects, stamps and signatures do not."""
    line = page.outline.lines[index]
    box = page.outline.boxes[line.box]
    is_trimming = box.tag in ("h2", "h3") or _TRIMMING_NAME.search(box.names)
    return 0.0 if is_trimming else len(line.text) * (page.judgement.lines[index] + 0.1)


def _is_byline(line: Line, author: str | None, stamp: str) -> bool:
    rest = line.text.replace(author or "", "", 1).replace(stamp, "", 1)
    opens = line.text.startswith(author or "\0") and not line.text.endswith((".", "?", "!"))
    return rest != line.text and len(rest) < (30 if opens or stamp in line.text else 8)


def _author(post: Element) -> str | None:
    for selector in _AUTHORS:
        for element in post.select(selector)[:4]:
            first = (element.attr("content") or text_of(element)).partition("\n")[0]
            if 1 < len(name := _LEAD_IN.sub("", first)) <= 40:
                return name
    return post.attr("data-author")


def _date(page: Reading, post: Element, lines: list[Line]) -> tuple[str | None, str]:
    """The post's date, and the words that show it."""
    for element in post.select("time[datetime]")[:1] or post.select(_DATES)[:5]:
        shown = line_of(element)[:100]
        values = element.attr("datetime"), element.attr("content"), element.attr("title"), shown
        if "join" not in shown.lower() and (
            found := next(filter(None, map(page.date, values)), None)
        ):
            return found, shown or "\0"
    for line in lines[:10]:
        is_stamp = len(line.text) < 80 and "join" not in line.text.lower() and line.text[-1] != "."
        if is_stamp and (found := page.date(line.text)):
            return found, line.text
    return None, "\0"

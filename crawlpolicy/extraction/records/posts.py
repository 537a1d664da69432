"""The posts that a page shows, found by the shape that all forums share.

Each post has a body, and the bodies are boxes of one kind. Between one body and the next stands a
header with a date or an author. Neither the page's language nor its forum software need be known.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import accumulate

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.outline import Box, Line, Zone
from crawlpolicy.extraction.page.repeats import first_name
from crawlpolicy.extraction.records.links import TITLE_LINKS
from crawlpolicy.extraction.records.post_headers import PROFILE_LINKS, PostHeaders

Post = dict[str, str | None]

_NUMBERS = re.compile(r"\d+")
_POST_NAME = re.compile(r"post|comment|message|msg|reply|answer|review|thread", re.IGNORECASE)
_BODY_NAME = re.compile(r"body|content|text|cooked|prose|message", re.IGNORECASE)
_TRIMMING_NAME = re.compile(r"signature|(?<![a-z])sig(?![a-z])|attribution|reactions?bar", re.I)
_NOT_A_BODY = ("h1", "h2", "h3", "h4", "h5", "h6", "pre", "dt", "figure", "header", "footer")
_STORY_LINK = f'a[href]:not([href*="#"], {PROFILE_LINKS})'
_LONGEST_HEADER = 15


class Thread:
    """The posts of one page."""

    def __init__(self, page: ScoredPage) -> None:
        self._page = page
        self._lines = page.outline.lines
        self._boxes = page.outline.boxes
        self.headers = PostHeaders(page)
        #: By a post's first line, the lines of its own words and those of all of it.
        self.places: dict[int, tuple[range, range]] = {}

    @cached_property
    def posts(self) -> dict[int, Post]:
        """By the line that each one's text starts in."""
        credits = self.headers.read(self.frames, self.bodies)
        posts: dict[int, Post] = {}
        seen = set()
        for body, frame, (author, date) in zip(self.bodies, self.frames, credits, strict=True):
            text = self._text(body, frame, author)
            if text and (author or date or self._count_stamps(frame)):
                # A pinned or accepted post is often shown twice.
                key = author, date, text[:100]
                if not date or key not in seen:
                    posts[body.start] = {"author": author, "date": date, "text": text}
                    self.places[body.start] = body, frame
                seen.add(key)
        return posts

    def opening_post(self) -> dict[int, Post]:
        """A question or first post that has a markup of its own, above the replies."""
        span = self.opening
        own = [index for index in span if self._worth[index] > 0 and self._is_prose(index)]
        if not own or not self.posts:
            return {}
        box = self._boxes[self._lines[own[0]].box]
        while box.end <= own[-1] and box.parent:
            box = self._boxes[box.parent]
        body = range(own[0], own[-1] + 1)
        if box.start >= span.start and box.end <= span.stop:
            body = range(box.start, box.end)
        frame = range(max(0, span.start - 3), span.stop)
        [(author, date)] = self.headers.read([frame], [body])
        text = self._text(body, frame, author)
        first = next(iter(self.posts.values()))
        # Above their first post, many forums repeat its author and date beside a notice.
        is_repeat = author == first["author"] and (date or "")[:10] >= (first["date"] or "")[:10]
        is_later = date and first["date"] and date[:10] > first["date"][:10]
        if not (text and author and self._count_stamps(frame)) or is_repeat or is_later:
            return {}
        if (first["text"] or "")[:50] in text:
            return {}
        self.places[body.start] = body, frame
        return {body.start: {"author": author, "date": date, "text": text}}

    def lone_post(self) -> dict[int, Post]:
        """The only post of a page: the best body with a header close by, that names its author."""
        sums = list(accumulate(self._worth, initial=0.0))

        def worth(box: Box) -> float:
            is_named = _BODY_NAME.search(box.names) and _POST_NAME.search(box.names)
            held = sums[box.end] - sums[box.start]
            return held * 2 + 50 * (box.end - box.start < 15) if is_named and held > 0 else held

        for box in nlargest(10, self._boxes[1:], key=worth):
            body = range(box.start, box.end)
            is_link = all(self._lines[i].link_length * 2 > len(self._lines[i].text) for i in body)
            if is_link or self._page.headline in body or self._count_stamps(body):
                continue
            for wrapper in self._wrappers(body, body.start - 25, body.stop + 25):
                frame = range(wrapper.start, wrapper.end)
                if (
                    self._count_stamps(frame)
                    and self._authors[frame.stop] > self._authors[frame.start]
                ):
                    [(author, date)] = self.headers.read([frame], [body])
                    self.places[body.start] = body, frame
                    text = self._text(body, frame, author)
                    return {body.start: {"author": author, "date": date, "text": text}}
        return {}

    def opening_length(self) -> int:
        """How much running text stands between the page's heading and the first post."""
        lines = (self._lines[index] for index in self.opening if self._worth[index] > 0)
        sizes = (line.size - line.link_length for line in lines)
        return sum(size for size in sizes if size > 40)

    def is_conversation(self) -> bool:
        """Whether people signed the posts, and they are no summaries of other pages."""
        if not self.posts:
            return bool(self.lone_post()) and not self._page.schema.all(vocabulary.ARTICLE)
        is_signed = any(post["author"] for post in self.posts.values())
        return is_signed and not self.are_teasers() and not self.are_stories()

    def are_threads(self) -> bool:
        """Whether each post only names a thread, by a title of its own, as a forum's index does."""
        posts = self.posts or self.lone_post()
        titles = set()
        for frame in (self.places[start][1] for start in posts):
            links = {node.parent for i in frame for node in self._lines[i].nodes if node.parent}
            named = (each.closest(_STORY_LINK) for each in links)
            texts = {squeeze(each.text) for each in named if each and each.matches(TITLE_LINKS)}
            titles |= {text for text in texts if not text.endswith(self._page.title or "\0")}
        return bool(posts) and len(titles) >= len(posts)

    def are_teasers(self) -> bool:
        """Whether most of the posts stand under a long link of their own, as summaries do."""
        led = 0
        for frame, body in zip(self.frames, self.bodies, strict=True):
            led += any(
                self._lines[index].link_length > max(20, len(self._lines[index].text) * 0.8)
                and self._worth[index] > 0
                for index in range(frame.start, body.start + 1)
            )
        return led * 2 > len(self.bodies)

    def are_stories(self) -> bool:
        """Whether each post has a heading of its own that leads to its page, as on a blog."""
        titles = set()
        for frame in self.frames:
            for index in frame[:3]:
                line = self._lines[index]
                box = self._boxes[line.box]
                is_header = self.headers.signed[index] and self.headers.dated[index]
                is_heading = box.tag in ("h1", "h2", "h3") and line.link_length and not is_header
                if is_heading and box.element.select_one(_STORY_LINK) and " " in line.text:
                    titles.add(line.text)
        return len(titles) >= max(2, len(self.frames) * 0.6)

    @cached_property
    def opening(self) -> range:
        """The lines between the page's heading and the first post."""
        if not self.bodies or self._page.headline is None:
            return range(0)
        end = self.frames[0].start
        title = self._lines[self._page.headline].text
        start = max(
            (index for index in range(end) if self._lines[index].text == title), default=end
        )
        return range(start + 1, end)

    @cached_property
    def frames(self) -> list[range]:
        """The lines of each whole post."""
        return self._frames(self.bodies)

    @cached_property
    def bodies(self) -> list[range]:
        """The lines of each post's own words."""
        sums = list(accumulate(self._worth, initial=0.0))

        def worth(group: list[Box]) -> float:
            # Long posts are damped, so that many posts count for more than one long article.
            held = [sums[box.end] - sums[box.start] for box in group]
            total = sum(each**0.8 if each > 0 else each / 4 for each in held)
            return float(total * (1 + 0.15 * _names_post_or_body(group[0].names)))

        def score(group: list[Box]) -> float:
            return worth(group) * self._share_with_header(group) ** 3

        best: list[Box] = []
        most = 0.0
        for group in nlargest(30, self._groups(), key=worth):
            if worth(group) <= most:
                break  # Its score, and those of the rest, can only be lower.
            if (scored := score(group)) > most:
                best, most = group, scored
        if not best or self._share_with_header(best) < 0.5:
            return []
        spans = self._spans(best)
        # Any two boxes have much in common, such as a form to log in and the page's only post.
        if len(spans) == 2 and len({bool(self._count_stamps(f)) for f in self._frames(spans)}) > 1:
            return []
        # A date that opens every body is its header's, whatever other dates that shows.
        if all(len(span) > 1 and self.headers.dated[span.start] for span in spans):
            return [span[1:] for span in spans]
        return spans

    def _groups(self) -> Iterator[list[Box]]:
        for group in self._page.repeats:
            if group[0].tag not in _NOT_A_BODY:
                yield self._outermost(group)
                # Headers and bodies may take turns, as rows of one table.
                rest = [box for box in group if self._stamps[box.start] == self._stamps[box.end]]
                if len(rest) > 1 and len(rest) * 2 == len(group):
                    yield self._outermost(rest)

    def _outermost(self, group: list[Box]) -> list[Box]:
        """A box inside another of its kind is a quotation, unless it is a reply with a header."""
        kept: list[Box] = []
        for box in group:
            is_inside = bool(kept) and box.start < kept[-1].end
            if not is_inside or (
                box.start > kept[-1].start and self._count_stamps(range(box.start, box.end))
            ):
                kept.append(box)
        return kept

    def _spans(self, group: list[Box]) -> list[range]:
        """A post with a reply nested in it ends where the reply starts."""
        limits = [box.start for box in group[1:]] + [len(self._lines)]
        return [range(box.start, min(box.end, end)) for box, end in zip(group, limits, strict=True)]

    def _share_with_header(self, group: list[Box]) -> float:
        if len(group) < 2:
            return 0.0
        spans = self._spans(group)
        frames = self._frames(spans)
        total = 0.0
        for body, frame in zip(spans, frames, strict=True):
            stamps, inside = self._count_stamps(frame), self._count_stamps(body)
            has_author = self._authors[frame.stop] > self._authors[frame.start]
            share = 0.7 * bool(stamps) + 0.3 * has_author
            if not stamps and has_author:
                share = 0.6
            # A box with many dates in it holds several posts.
            total += share * (1 - 0.1 * min(inside, 5))
        return total / len(group)

    def _frames(self, bodies: list[range]) -> list[range]:
        """The lines of each whole post: the widest box that holds no other post's body."""
        limits = [
            0,
            *(edge for body in bodies for edge in (body.start, body.stop)),
            len(self._lines),
        ]
        lows, highs = limits[0::2], limits[3::2] + limits[-1:]
        wrappers = [self._wrappers(*each) for each in zip(bodies, lows, highs, strict=False)]
        frames = [
            range(boxes[-1].start, boxes[-1].end) if boxes else body
            for boxes, body in zip(wrappers, bodies, strict=True)
        ]
        if len(frames) > 1:
            frames[0] = self._first_frame(wrappers[0], wrappers[1], bodies[0])
        if sum(bool(self._count_stamps(frame)) for frame in frames) * 2 > len(frames):
            return frames
        # In a table or a flat list, the header is a box of its own above the body.
        ends = [0] + [frame.stop for frame in frames]
        return [
            range(max(end, frame.start - _LONGEST_HEADER), frame.stop)
            for end, frame in zip(ends, frames, strict=False)
        ]

    def _wrappers(self, body: range, low: int, high: int) -> list[Box]:
        """The boxes around *body* that lie between two lines, from the inside out."""
        found = []
        box = self._boxes[self._lines[body.start].box]
        while low <= box.start and box.end <= high and box.parent:
            if box.start <= body.start and body.stop <= box.end:
                found.append(box)
            box = self._boxes[box.parent]
        return found

    def _first_frame(self, wrappers: list[Box], second: list[Box], body: range) -> range:
        """The first post may share a wider box with the thread's title, or with another post."""
        frames = [body, *(range(box.start, box.end) for box in wrappers)]
        for box, frame in zip(wrappers, frames[1:], strict=True):
            if second and box.names and _kind(box) == _kind(second[-1]):
                return frame
        for frame in frames[1:]:
            has_author = self._authors[frame.stop] > self._authors[frame.start]
            if frame != body and has_author and self._count_stamps(frame):
                return frame
        return frames[-1]

    def _count_stamps(self, span: range) -> int:
        return self._stamps[span.stop] - self._stamps[span.start]

    @cached_property
    def _stamps(self) -> list[int]:
        """How many lines before each one show a date, outside quotations."""
        return list(accumulate(self.headers.dated, initial=0))

    @cached_property
    def _authors(self) -> list[int]:
        return list(accumulate(self.headers.signed, initial=0))

    @cached_property
    def _repeats(self) -> list[int]:
        """For each line, how many on the page say the same but for their numbers."""
        texts = [_NUMBERS.sub("", line.text[:100]) for line in self._lines]
        counts = Counter(texts)
        return [counts[text] for text in texts]

    @cached_property
    def _trimmings(self) -> list[bool]:
        """For each box, whether it is in a signature, a form for replying or the like."""
        found = [False]
        for box in self._boxes[1:]:
            is_named = _is_trimming(box.names)
            is_form = box.tag == "form" and box.element.select_one("textarea") is not None
            found.append(found[box.parent] or (box.end - box.start < 20 and (is_named or is_form)))
        return found

    @cached_property
    def _worth(self) -> list[float]:
        """What each line adds to a body: own words count for it, a post's trimmings against."""
        worth = []
        for index, line in enumerate(self._lines):
            own = min(len(line.text) - min(line.link_length, len(line.text)) * 0.8, 400) ** 0.8
            if self.headers.quoted[index]:
                worth.append(own * 0.3)
            elif (
                self._is_subject(line)
                or self._trimmings[line.box]
                or self.headers.dated[index]
                or self.headers.signed[index]
            ):
                worth.append(-4.0)
            elif self._repeats[index] > 1 and not line.zones & Zone.CODE:
                worth.append(own * 0.2 - 4.0 * (len(line.text) < 60))
            else:
                worth.append(own * (self._page.prediction.lines[index] + 0.25))
        return worth

    def _is_prose(self, index: int) -> bool:
        line = self._lines[index]
        is_plain = line.link_length * 2 < len(line.text) and not line.zones & Zone.HIDDEN
        return is_plain and len(line.text) > 25 and self._page.prediction.lines[index] > 0.4

    def _is_subject(self, line: Line) -> bool:
        """Whether the line repeats the thread's title, as in "Re: Frozen harbour"."""
        title = self._page.title or "\0"
        is_title = len(line.text) <= len(title) + 6 and line.text.endswith(title[-20:])
        return is_title and (self._boxes[line.box].tag[0] == "h" or len(line.text) > len(title))

    def _text(self, body: range, frame: range, author: str | None) -> str:
        lines = self._lines
        indexes = [index for index in body if not lines[index].zones & Zone.CONTROL]
        indexes = [index for index in indexes if not self._trimmings[lines[index].box]] or indexes
        if indexes[1:] and self._is_subject(lines[indexes[0]]):
            del indexes[0]
        if indexes[1:] and self.headers.is_edit_note(indexes[-1]):
            del indexes[-1]
        if self._count_stamps(frame) > self._count_stamps(body):
            return "\n".join([lines[index].text for index in indexes])
        # The header is inside the body's box, and so are the buttons.
        header = self.headers.inside(body)
        common = max(2, len(self.bodies) * 0.6)
        texts = []
        for index in indexes:
            text = lines[index].text
            if index in header:
                text = self.headers.without_header(index, author)
            if text and (self._repeats[index] < common or len(text) > 25):
                texts.append(text)
        return "\n".join(texts)


def _kind(box: Box) -> tuple[str, str]:
    return box.tag, first_name(box.names)


@lru_cache(maxsize=4096)
def _names_post_or_body(names: str) -> bool:
    return bool(_POST_NAME.search(names) or _BODY_NAME.search(names))


@lru_cache(maxsize=4096)
def _is_trimming(names: str) -> bool:
    return _TRIMMING_NAME.search(names) is not None

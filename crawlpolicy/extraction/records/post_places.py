"""Posts as records: each with its permalink and id, and with its quotations set off."""

import re
from collections.abc import Sequence

from turbohtml import Element

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.records.draft import Draft
from crawlpolicy.extraction.records.keys import ids_of
from crawlpolicy.extraction.records.posts import Post, Thread

_SERIAL = re.compile(r"\d+|[0-9a-f]{8,}")
_PERMALINK = re.compile(r"#\S*\d|[/?&;](?:p|pid|posts?|comments?|msg)[-=/]?\d+")
_ACTION = re.compile(
    r"reply|quote|report|edit|delete|like|react|login|thank|revis|history", re.IGNORECASE
)


def read_posts(page: ScoredPage, posts: Sequence[Post]) -> list[Draft]:
    thread = page.view(Thread)
    starts: dict[str, list[int]] = {}
    for start, post in (thread.opening_post() | thread.posts or thread.lone_post()).items():
        starts.setdefault(_opening(post), []).append(start)
    drafts = []
    for post in posts:
        draft = Draft(fields={**post, "thread": page.title})
        draft.values = tuple(value or "" for value in (post["author"], post["text"]))
        if twins := starts.get(_opening(post)):
            _place(page, draft, *thread.places[twins.pop(0)])
        drafts.append(draft)
    return drafts


def _opening(post: Post) -> str:
    return "".join(filter(str.isalnum, (post["text"] or "")[:200]))[:30]


def _place(page: ScoredPage, draft: Draft, body: range, frame: range) -> None:
    lines, boxes = page.outline.lines, page.outline.boxes
    quoted = {lines[index].text for index in body if page.view(Thread).headers.quoted[index]}
    shown = draft.fields["text"].split("\n")
    draft.fields["text"] = "\n".join(f"> {line}" if line in quoted else line for line in shown)
    around: list[Element] = []
    box = boxes[lines[body.start].box]
    while box.parent and frame.start <= box.start and box.end <= frame.stop:
        around.insert(0, box.element)
        box = boxes[box.parent]
    draft.source = around[0] if around else None
    ids = (id for each in around for id in ids_of([each]) if id and _SERIAL.search(id))
    draft.id = next(ids, None)
    header = [boxes[lines[index].box].element for index in frame if index not in body]
    link = _permalink(page, header, draft.id)
    anchor = next((each.attr("id") for each in around if each.attr("id") == draft.id), None)
    draft.link = link or (page.absolute(f"{page.url}#{anchor}") if anchor else None)


def _permalink(page: ScoredPage, header: list[Element], id: str | None) -> str | None:
    """A link in the header with the post's own number, where that is known, and no reply's."""
    serials = set(_SERIAL.findall(id or ""))
    for link in (link for each in dict.fromkeys(header) for link in each.select("a[href]")):
        href = link.attr("href") or ""
        mark = _PERMALINK.search(href)
        if not mark or _ACTION.search(href[-30:]) or link.closest("blockquote"):
            continue
        if not serials or serials.intersection(_SERIAL.findall(href[mark.start() :])):
            return page.absolute(href)
    return None

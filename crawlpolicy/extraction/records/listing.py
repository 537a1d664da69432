"""Category pages, search results and other lists of links."""

import re
from heapq import nlargest
from itertools import accumulate, pairwise
from typing import Any

from turbohtml import Element

from crawlpolicy.document.text import line_of
from crawlpolicy.extraction.content.pictures import image_url
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.outline import Box, Line, Zone
from crawlpolicy.extraction.page.roles import NEVER_CONTENT
from crawlpolicy.extraction.values.prices import MONEY

Entry = dict[str, str | None]

_TITLES = 'h1, h2, h3, h4, h5, [class*="title" i], [class*="name" i]'
_FRAME = Zone.ASIDE | Zone.HEADER | Zone.FOOTER | Zone.HIDDEN | Zone.CONTROL
_CALL_TO_ACTION = re.compile(r"(?:read|learn|see|view|shop|more)\b.{0,10}|details", re.IGNORECASE)
_LONGEST_ENTRY = 40


def read(page: ScoredPage) -> dict[str, Any]:
    declared = _declared(page)
    shown = [entry for box in page.view(entry_boxes) if (entry := _entry(page, box))]
    by_url = {entry["url"]: entry for entry in reversed(shown)}
    if len(declared) * 2 < len(by_url):
        return {"items": [entry for entry in shown if by_url[entry["url"]] is entry]}
    for entry in declared:
        for name, value in by_url.get(entry["url"], {}).items():
            entry[name] = entry[name] or value
    return {"items": [entry for entry in declared if entry["title"] or entry["url"]]}


def entry_boxes(page: ScoredPage) -> list[Box]:
    """The repeated boxes that hold the most content and each lead somewhere of their own."""
    lines = page.outline.lines
    is_frame = [line.zones & _FRAME or page.roles[line.box] & NEVER_CONTENT for line in lines]
    worth = (
        min(len(line.text), 150) * (chance + (0.01 if framing else 0.15))
        for line, chance, framing in zip(lines, page.prediction.lines, is_frame, strict=True)
    )
    running = list(accumulate(worth, initial=0.0))
    linked = list(accumulate((line.link_length > 0 for line in lines), initial=0))

    def weight(group: list[Box]) -> float:
        if any(box.end > following.start for box, following in pairwise(group)):
            return 0.0
        entries = [
            box
            for box in group
            if box.end - box.start <= _LONGEST_ENTRY
            and (linked[box.end] > linked[box.start] or box.end - box.start > 1)
        ]
        held = sum([running[box.end] - running[box.start] for box in entries])
        # Rows of a grid hold as much as its cells do; the cells are the entries.
        return float(held * min(len(entries), 30) ** 0.6 * len(entries) / len(group))

    def checked(group: list[Box]) -> float:
        sample = group[:: len(group) // 6 + 1]
        entries = [entry for box in sample if (entry := _entry(page, box))]
        share = len({entry["url"] for entry in entries}) / len(sample)
        rich = sum(bool(box.element.select_one("img, h2, h3, h4")) for box in sample) / len(sample)
        return weight(group) * share**2 * (1 + rich)

    groups = nlargest(10, page.repeats, key=weight)
    best = max(groups, key=checked, default=[])
    return best if best and checked(best) else []


def is_entry(page: ScoredPage, box: Box) -> bool:
    """Whether the box leads somewhere by its title, unlike a paragraph with a link in it."""
    lines = page.outline.lines[box.start : box.end]
    leads = any(line.link_length * (4 if box.tag == "p" else 10) > len(line.text) for line in lines)
    is_brief = sum(len(line.text) for line in lines) < 1000
    return leads and is_brief and not lines[0].zones & Zone.CODE and _entry(page, box) is not None


def _declared(page: ScoredPage) -> list[Entry]:
    lists = [each.things("itemListElement") for each in page.schema.all(vocabulary.LIST)]
    entries = []
    for element in max(lists, key=len, default=[]):
        item = element.thing("item") or element
        entries.append(
            {
                "title": item.text("name", "headline") or element.text("name"),
                "url": page.absolute(item.text("url") or element.text("url", "item", inner="@id")),
                "summary": item.text("description"),
                "image": page.absolute(item.text("image", inner="url")),
            }
        )
    return entries


def _entry(page: ScoredPage, box: Box) -> Entry | None:
    element = box.element
    lines = page.outline.lines[box.start : box.end]
    heading = next(
        (each for each in element.select("h1, h2, h3, h4, h5") if each.text.strip()), None
    )
    heading = heading or max(element.select(_TITLES)[:6], key=_title_fit, default=None)
    link = heading.closest("a[href]") or heading.select_one("a[href]") if heading else None
    link = link or _link(element)
    url = page.absolute(link.attr("href")) if link else None
    if link is None or url is None or url.partition("#")[0] == page.url:
        return None
    title = line_of(heading or link)
    is_whole_card = heading is None and len(lines) > 1 and lines[0].text in title
    if len(title) < 3 or is_whole_card or _CALL_TO_ACTION.fullmatch(title):
        title = next((line.text for line in lines if len(line.text) > 5), lines[0].text)
    image = element.select_one("img") or link.select_one("img")
    return {
        "title": title,
        "url": url,
        "summary": _summary(lines, title),
        "image": image_url(page, image) if image else None,
    }


def _title_fit(element: Element) -> tuple[bool, bool, int]:
    length = len(element.text.strip())
    is_linked = element.closest("a") or element.select_one("a")
    return length > 3, is_linked is not None and not element.select_one(_TITLES), length


def _link(element: Element) -> Element | None:
    links = element.select('a[href]:not([href^="#"], [href^="javascript"])')[:10]
    return max(links, key=lambda link: len(link.text.strip()), default=element.closest("a[href]"))


def _is_control(line: Line) -> bool:
    return bool(
        line.zones & Zone.CONTROL or _CALL_TO_ACTION.fullmatch(line.text) or MONEY.match(line.text)
    )


def _summary(lines: list[Line], title: str) -> str | None:
    texts = [
        line.text.removeprefix(title).lstrip(" -–—:")
        for line in lines
        if line.text not in title and not (len(line.text) < 40 and _is_control(line))
    ]
    longest = max(texts, key=len, default="")
    return longest if longest.count(" ") >= 2 or len(longest) >= 20 else None

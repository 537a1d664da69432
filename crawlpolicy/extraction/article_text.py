"""What articles have that other pages lack: a summary above, and pointers and notices inside."""

import re

from crawlpolicy.extraction.boilerplate import HEADINGS, UNSEEN, Shapes, is_link
from crawlpolicy.extraction.outline import Line, Zone
from crawlpolicy.extraction.source import Source
from crawlpolicy.extraction.text import size_of

_EMPHASIS = int(Zone.STRONG | Zone.ITALIC)
_LABEL = re.compile(r"[^:：]{4,35}[:：]\s*")
_LONGEST_LABEL = 60
_LEAST_SUMMARY = 70


def article_lines(source: Source, shapes: Shapes, kept: list[int], last: int) -> list[int]:
    """The *kept* lines, corrected. *last* is the last line that the models take for text."""
    if not kept:
        return kept
    own = _without_notices(source, kept, last)
    own = [index for index in own if not _is_pointer(source, source.outline.lines[index])]
    own = _without_bare_labels(source, own, last)
    return sorted({*_summary(source, shapes, kept), *own}) or kept


def _summary(source: Source, shapes: Shapes, kept: list[int]) -> list[int]:
    """The paragraph under the headline that the page also gives as its description."""
    description = source.meta("og:description", "description")
    if source.headline is None or not description:
        return []
    lines = source.outline.lines
    start = description[:40]
    if any(start in lines[index].text for index in kept[:5]):
        return []
    for index in range(source.headline + 1, min(source.headline + 6, kept[-1])):
        line = lines[index]
        is_prose = size_of(line.text) >= _LEAST_SUMMARY and not is_link(line)
        if is_prose and start in line.text and not (line.zones & UNSEEN or shapes.is_caption(line)):
            return [index]
    return []


def _without_notices(source: Source, kept: list[int], last: int) -> list[int]:
    """Leave out the closing paragraphs that are styled or linked unlike the text."""
    lines, boxes = source.outline.lines, source.outline.boxes
    usual = boxes[lines[last].box].element.attr("class")
    own = []
    is_in_section = False
    for index in kept:
        line = lines[index]
        box = boxes[line.box]
        if index > last:
            is_in_section |= box.tag in HEADINGS
            is_set_off = (
                line.link_length or line.zones & _EMPHASIS or box.element.attr("class") != usual
            )
            if box.tag == "p" and is_set_off and not is_in_section:
                continue
        own.append(index)
    return own


def _is_pointer(source: Source, line: Line) -> bool:
    """Whether it is a label and the linked title of another of the site's pages: "See also: …"."""
    label = _LABEL.match(line.text)
    if label is None or line.link_length < max(25, (len(line.text) - label.end()) * 0.9):
        return False
    box = source.outline.boxes[line.box]
    link = box.element.select_one("a[href]")
    if link is None or box.tag != "p" or "://" in line.text:
        return False
    target = source.absolute(link.attr("href")) or ""
    return target.split("/")[2:3] == [source.address.netloc]


def _without_bare_labels(source: Source, kept: list[int], last: int) -> list[int]:
    """Leave out the headings and lead-ins of links and boxes that were left out themselves."""
    lines, boxes = source.outline.lines, source.outline.boxes
    own: list[int] = []
    for index in reversed(kept):
        line = lines[index]
        is_heading = boxes[line.box].tag in HEADINGS
        if is_heading and not own and index > last:
            continue
        is_label = len(line.text) <= _LONGEST_LABEL and line.text.endswith((":", "："))
        is_cut_off = index + 1 < len(lines) and own[-1:] != [index + 1]
        if is_label and is_cut_off and is_link(lines[index + 1]):
            continue
        own.append(index)
    return own[::-1]

"""A page's own table of contents, which only repeats its headings."""

import re

from crawlpolicy.extraction.content.boilerplate import HEADINGS, is_link
from crawlpolicy.extraction.page.outline import Line, Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage

_NUMBERING = re.compile(r"^[\d. ]+")
_LABEL = re.compile(
    r"(?:on|in) this (?:page|article|guide|post)|(?:table of |page )?contents|jump to(?: section)?"
    r"|inhalt\w*|auf dieser seite|sommaire|table des matières|sur cette page|en esta página"
    r"|[ií]ndice|contenidos?|inhoud\w*|spis treści|содержание|目次|目录|本页\w*|목차"
)


def contents_lines(page: OutlinedPage, kept: list[int]) -> set[int]:
    """Those of the *kept* lines that list the page's headings as links, with their label."""
    lines, boxes = page.outline.lines, page.outline.boxes
    links = [index for index in kept if lines[index].link_length and is_link(lines[index])]
    entries = [index for index in links if _leads_down(page, lines[index])]
    if len(entries) < 2:
        return set()
    headings = {_plain(line) for line in lines if boxes[line.box].tag in HEADINGS}
    found: set[int] = set()
    for run in _runs(entries):
        if len(run) > 1 and sum(_plain(lines[index]) in headings for index in run) * 2 >= len(run):
            found.update(run)
            if run[0] and _LABEL.fullmatch(_plain(lines[run[0] - 1]).rstrip(":")):
                found.add(run[0] - 1)
    return found


def _leads_down(page: OutlinedPage, line: Line) -> bool:
    """Whether it links to a place on the same page, and is no heading that links to itself."""
    if page.outline.boxes[line.box].tag in HEADINGS or line.zones & Zone.CODE:
        return False
    parent = line.nodes[-1].parent
    link = parent and parent.closest("a")
    target, mark, _ = ((link and link.attr("href")) or "").partition("#")
    return bool(mark) and (not target or page.absolute(target) == page.url)


def _plain(line: Line) -> str:
    return _NUMBERING.sub("", line.text.lower())


def _runs(indexes: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for index in indexes:
        if not runs or runs[-1][-1] != index - 1:
            runs.append([])
        runs[-1].append(index)
    return runs

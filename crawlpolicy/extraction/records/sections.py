"""A page's content cut at its headings, for a search index."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import quote

from turbohtml import Document, Element, Text

from crawlpolicy.extraction.markdown.writer import Block, joined
from crawlpolicy.extraction.records.draft import Draft

_HEADING = re.compile(r"(#{1,6}) +(.*)")
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
_TARGET = re.compile(r"!\[[^\]]*\]|(?<=\])\([^\s)]*\)|\[\^[^\]]*\]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_ANCHOR = "[id], a[name]"
_MOST_SKIPPED = 30


@dataclass(slots=True)
class _Section:
    """A heading and the blocks up to the next one, each with its lines of plain text."""

    headings: list[str]
    anchor: str | None
    blocks: list[tuple[Block, list[str]]] = field(default_factory=list)


def read_sections(
    blocks: Sequence[Block], text: str, anchors: dict[Element, str], url: str, size: int
) -> list[Draft]:
    drafts = []
    for section in _sections(blocks, _lines_by_block(blocks, text), anchors):
        link = section.anchor and f"{url.partition('#')[0]}#{quote(section.anchor, safe=':/()')}"
        for part in _parts(section.blocks, size):
            fields = {
                "headings": list(section.headings),
                "text": "\n".join(line for _, lines in part for line in lines),
                "markdown": joined(block for block, _ in part),
            }
            # The page's title is left out, since an edit of it is none of each section.
            values = tuple(section.headings[1:] or ["\n"] * len(section.headings))
            drafts.append(Draft(fields=fields, link=link, owns_link=True, values=values))
    return drafts


def anchors_of(tree: Document) -> dict[Element, str]:
    """For each heading, an id that a browser would scroll to it for."""
    headings = tree.select("h1, h2, h3, h4, h5, h6")
    found = {each: next(filter(None, _anchors(each)), None) for each in headings}
    return {heading: anchor for heading, anchor in found.items() if anchor}


def blocks_in(markdown: str) -> list[Block]:
    """For a file, which has no tree: what stands between blank lines outside listings."""
    blocks: list[list[str]] = [[]]
    fence = ""
    for line in markdown.split("\n"):
        if not fence and (not line.strip() or _HEADING.match(line)):
            blocks += [[line], []] if line.strip() else [[]]
            continue
        blocks[-1].append(line)
        if mark := _FENCE.match(line):
            fence = "" if fence and mark[1].startswith(fence) else fence or mark[1]
    return [Block("\n".join(lines)) for lines in blocks if lines]


def _anchors(heading: Element) -> Iterator[str | None]:
    own = [heading, *heading.select(_ANCHOR)]
    element = heading
    # A section that opens with the heading, or an empty anchor just above it.
    while True:
        before = (e for e in element.previous_siblings if type(e) is Element or type(e) is Text)
        for each in islice(before, 6):
            if each.text.strip():
                break
            if isinstance(each, Element):
                own += filter(lambda e: e.tag in ("a", "span"), [each, *each.select(_ANCHOR)])
        else:
            if isinstance(parent := element.parent, Element) and parent.tag not in ("body", "main"):
                own.append(element := parent)
                continue
        break
    names = [each.attr("id") or (each.attr("name") if each.tag == "a" else None) for each in own]
    permalinks = [(link.attr("href") or "")[1:] for link in heading.select('a[href^="#"]')]
    yield from filter(names.__contains__, permalinks)
    for each, name in zip(own, names, strict=True):
        # The id of a wrapper around the whole page says nothing of its first heading.
        if each.tag != "div" or "sect" in (each.attr("class") or "") or heading.tag != "h1":
            yield name


def _sections(
    blocks: Sequence[Block], lines: list[list[str]], anchors: dict[Element, str]
) -> list[_Section]:
    sections = [_Section([], None)]
    path: dict[int, str] = {}
    for block, own in zip(blocks, lines, strict=True):
        if heading := _HEADING.match(block.markdown):
            level = len(heading[1])
            path = {depth: title for depth, title in path.items() if depth < level}
            title = " ".join(own) or re.sub(r"\\(.)|`", r"\1", heading[2])
            path[level] = title.lstrip("# ").strip()
            anchor = anchors.get(block.heading) if block.heading else None
            sections.append(_Section(list(path.values()), anchor))
        sections[-1].blocks.append((block, own))
    return [section for section in sections if section.blocks]


def _parts(blocks: list[tuple[Block, list[str]]], size: int) -> list[list[tuple[Block, list[str]]]]:
    """A block that is longer than *size* stays whole, and with its heading."""
    parts = [blocks[:1]]
    length = len(blocks[0][0].markdown)
    for number, each in enumerate(blocks[1:]):
        own = len(each[0].markdown) + 2
        is_under_heading = number == 0 and _HEADING.match(blocks[0][0].markdown) and own > size
        if length + own > size and not is_under_heading:
            parts.append([])
            length = -2
        parts[-1].append(each)
        length += own
    return parts


def _lines_by_block(blocks: Sequence[Block], text: str) -> list[list[str]]:
    """Each line of *text* goes to the block that shows it, or else stays with the line before."""
    letters = [_letters(_TARGET.sub("", block.markdown)) for block in blocks]
    lines: list[list[str]] = [[] for _ in blocks]
    current = used = 0
    for line in text.split("\n") if blocks and text else ():
        wanted = _letters(line)
        for number in range(current, min(current + _MOST_SKIPPED, len(blocks))):
            start = letters[number].find(wanted[:40], used if number == current else 0)
            is_heading = blocks[number].markdown.startswith("#")
            if start >= 0 and not (
                is_heading and wanted and len(wanted) * 2 < len(letters[number])
            ):
                current, used = number, start + min(len(wanted), 40)
                break
        lines[current].append(line)
    return lines


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text)

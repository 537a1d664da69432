"""What articles have that other pages lack: a summary above, and teasers and notices inside."""

import re
from itertools import groupby, pairwise

from crawlpolicy.document.text import size_of
from crawlpolicy.extraction.content.boilerplate import HEADINGS, UNSEEN, BoxPredicates, is_link
from crawlpolicy.extraction.content.learned.layout import has_date
from crawlpolicy.extraction.content.learned.models import Prediction
from crawlpolicy.extraction.page.class_names import SUMMARY
from crawlpolicy.extraction.page.outline import Box, Line, Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage

_APPEAL = re.compile(
    r"newsletter|subscri|sign(?:ing)? up|follow (?:us|him|her|me|@)|click here|join our|abonn"
    r"|folge? uns|suscr|síguenos|iscriviti|подпис|facebook|twitter|instagram|whatsapp|telegram",
    re.IGNORECASE,
)
_PICTURE = r"(?:photo|foto|bild|image|picture|illustration|credit|фото|φωτο|图片|写真)"
_CREDIT = re.compile(
    rf"\(?(?:\w{{0,8}}{_PICTURE}\w{{0,8}}(?: \w+)? ?[:：]|fot\. |photos? (?:by|courtesy)|©"
    r"|copyright\b)"
)
_CLOSING_CREDIT = re.compile(rf"(?:©|{_PICTURE}s?: ?)[^.]{{3,50}}$|getty images\)?$")
_SIGNATURE = re.compile(r"(?:By|Von|Par|Por)(?: [A-Z]\S+){2,3}")
_SENTENCE_ENDS = (".", "?", "!", "。", "”", "“", '"', "»")
_LONGEST_LABEL = 60
_LONGEST_STAMP = 100
_LONGEST_NOTICE = 300
_LONGEST_TEASER = 600
_LEAST_SUMMARY = 70
_LEAST_TITLE = 20
_SURE = 0.9
_LIKELY = 0.7


class ArticleText:
    """Corrects the lines that the region gives an article."""

    def __init__(
        self, page: OutlinedPage, predicates: BoxPredicates, prediction: Prediction, last: int
    ) -> None:
        self._page = page
        self._lines = page.outline.lines
        self._predicates = predicates
        self._chances = prediction.lines
        self._may_be_list = prediction.types.get("list", 0) > 0.15
        #: The last line that the models take for text.
        self._last = last

    def corrected(self, kept: list[int]) -> list[int]:
        if not kept:
            return kept
        own = kept
        # On an undated page, such as a wiki's, the links to other pages are the author's.
        if self._is_dated(kept):
            own = self._without_titles(self._without_teasers(own))
        own = [index for index in own if not self._is_credit(index)]
        own = self._without_edges(self._without_bare_labels(own))
        return sorted({*self._summary(kept), *own}) or kept

    def _is_dated(self, kept: list[int]) -> bool:
        page = self._page
        if page.meta("article:published_time") or page.meta("og:type") == "article":
            return True
        top = page.headline or kept[0]
        near = self._lines[max(0, top - 4) : top + 8]
        return any(len(line.text) < _LONGEST_STAMP and has_date(line.text) for line in near)

    def _summary(self, kept: list[int]) -> list[int]:
        """The paragraph under the headline that is named so, or given as the description."""
        headline = self._page.headline
        start = (self._page.meta("og:description", "description") or "\0")[:40]
        if headline is None or any(start in self._lines[index].text for index in kept[:5]):
            return []
        for index in range(headline + 1, min(headline + 12, kept[-1])):
            line = self._lines[index]
            if line.size < _LEAST_SUMMARY or is_link(line) or line.zones & UNSEEN:
                continue
            is_named = self._chances[index] > 0.3 and self._box(index).roles & SUMMARY
            is_described = start in line.text and index < headline + 6
            if (is_described or (is_named and index < kept[0])) and not self._predicates.is_caption(
                line
            ):
                return [index]
        return []

    def _is_credit(self, index: int) -> bool:
        line = self._lines[index]
        longest = _LONGEST_NOTICE if self._chances[index] < _SURE else _LONGEST_LABEL
        if len(line.text) >= longest or line.zones & Zone.CODE:
            return False
        text = line.text.lower()
        return bool(_CREDIT.match(text) or _CLOSING_CREDIT.search(text, len(text) - 60))

    def _without_teasers(self, kept: list[int]) -> list[int]:
        """Leave out summaries of other pages, which follow their linked titles in another box."""
        lines, boxes = self._lines, self._page.outline.boxes
        prose = [
            index
            for index in range(kept[0], min(kept[-1] + 8, len(lines)))
            if len(lines[index].text) - lines[index].link_length > _LEAST_SUMMARY
        ]
        if len(prose) < 4 or self._may_be_list:
            return kept
        story = self._box(prose[0])
        while story.parent and story.end - story.start < 2:
            story = boxes[story.parent]
        teasers = []
        for index, following in pairwise([*prose, len(lines) + 2]):
            is_alone = following > index + 1 and index - 1 not in prose
            if is_alone and len(lines[index].text) < _LONGEST_TEASER:
                above = range(index - 1, max(story.end, index - 3) - 1, -1)
                if title := next(filter(self._is_linked_title, above), None):
                    teasers.append(range(title, index + 1))
        # The parts of a round-up are made the same way, but the models are surer of those.
        if len(teasers) < 3 or sum(self._chances[each[-1]] - _LIKELY for each in teasers) > 0:
            return kept
        return sorted(set(kept).difference(*teasers)) or kept

    def _without_titles(self, kept: list[int]) -> list[int]:
        """Leave out the lists of linked titles of the site's other stories."""
        own: list[int] = []
        for is_title, run in groupby(kept, self._is_linked_title):
            indexes = list(run)
            if not is_title or max(self._chances[index] for index in indexes) > 0.5:
                own += indexes
        return own

    def _is_linked_title(self, index: int) -> bool:
        line = self._lines[index]
        # A date or a source may follow the title.
        if line.link_length < len(line.text) * 0.6 or line.text.endswith("."):
            return False
        if line.zones & Zone.TABLE or line.size < _LEAST_TITLE:
            return False
        return self._leads_into_site(line)

    def _leads_into_site(self, line: Line) -> bool:
        parent = line.nodes[-1].parent
        link = parent and parent.closest("a[href]")
        link = link or self._page.outline.boxes[line.box].element.select_one("a[href]")
        reference = (link and link.attr("href")) or "#"
        if reference.startswith("#") or reference.endswith(".pdf") or "://" in line.text:
            return False
        target = self._page.absolute(reference) or ""
        hosts = self._page.address.netloc, self._page.url.split("/")[2]
        return target.startswith(tuple(f"{s}://{h}/" for s in ("http", "https") for h in hosts))

    def _without_bare_labels(self, kept: list[int]) -> list[int]:
        """Leave out the headings and lead-ins of links and boxes that were left out themselves."""
        lines = self._lines
        own: list[int] = []
        for index in reversed(kept):
            text, chance = lines[index].text, self._chances[index]
            is_heading = self._box(index).tag in HEADINGS
            if is_heading and not own and (index > self._last or chance < _SURE):
                continue
            is_cut_off = index + 1 < len(lines) and own[-1:] != [index + 1]
            if is_cut_off and len(text) <= _LONGEST_LABEL and is_link(lines[index + 1]):
                is_brief = size_of(text) < 30 and not text.endswith(".")
                if text.endswith((":", "：")) or (is_brief and (chance < 0.7 or not own)):
                    continue
            own.append(index)
        return own[::-1]

    def _without_edges(self, kept: list[int]) -> list[int]:
        """Leave out the byline above or below the text, and the appeals that follow it."""
        end = len(kept)
        while end > 1 and (self._is_stamp(kept[end - 1]) or self._is_appeal(kept[end - 1])):
            end -= 1
        start = max(0, min(3, end - 1))
        return [index for index in kept[:start] if not self._is_stamp(index)] + kept[start:end]

    def _is_stamp(self, index: int) -> bool:
        line = self._lines[index]
        if self._chances[index] >= _SURE or len(line.text) > _LONGEST_STAMP:
            return False
        if line.text.endswith(_SENTENCE_ENDS) or self._box(index).tag in (*HEADINGS, "li", "pre"):
            return False
        return has_date(line.text) or _SIGNATURE.fullmatch(line.text) is not None

    def _is_appeal(self, index: int) -> bool:
        line = self._lines[index]
        is_notice = line.link_length and len(line.text) < _LONGEST_NOTICE
        return bool(is_notice and not line.zones & Zone.QUOTE and _APPEAL.search(line.text))

    def _box(self, index: int) -> Box:
        return self._page.outline.boxes[self._lines[index].box]

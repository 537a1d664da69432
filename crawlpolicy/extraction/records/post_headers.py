"""The author and the date of each post of a thread.

A header holds other names and dates too: a rank, the day its author joined. But all posts have
the same markup, so the place that holds the right value is chosen once, by what all of them show.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from statistics import fmean

from turbohtml import Element, Node

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.byline import elements_around, names_around, spaced
from crawlpolicy.extraction.fields.publication import is_plausible, marked_date
from crawlpolicy.extraction.page.outline import Line, Zone
from crawlpolicy.extraction.values.date_words import folded
from crawlpolicy.extraction.values.names import LEAD_IN, without_dates

_PROFILES = ("user", "memb", "profil", "/u/", "/~", "/@", "/people/", "/author/", "uid", "?u=")
# Buttons to find a user's posts or to write to them have the user's id too, and the forms to
# sign in lie among the profiles.
_BUTTONS = (
    *("search.", "/search", "private.", "sendmessage", "emailuser", "reputation"),
    *("login", "signin", "sign_in", "register"),
)
PROFILE_LINKS = "a:is({}):not({})".format(
    *(", ".join(f'[href*="{part}" i]' for part in parts) for parts in (_PROFILES, _BUTTONS))
)
_AUTHOR_ELEMENTS = (
    '[itemprop~=author], [rel~=author], [class*="username" i], [class*="user-name" i], .fn, '
    '[class*="author" i], [class*="poster" i], [class*="nick" i], .user, .name, cite'
)
_DATE_ELEMENTS = (
    "time, relative-time, [itemprop^=date], :is(abbr, span, a, div)[title]:is([class*=date i], "
    "[class*=time i], .age), [class*=date i] > [title]"
)
_AUTHOR_NAME = re.compile(
    r"user-?_?name|author|poster|creator|nick|\bfn\b|name\b|\b(?:user|who|by)\b"
)
_NOT_AUTHOR_NAME = re.compile(r"user-?title|rank|badge|role|locat|count\b|like|react|edit|flair")
_OTHER_DATE = re.compile(
    folded(
        r"join|regist|member|since|seit|dabei|inscri|depuis|desde|iscritt|dołącz|регистр|注册"
        r"|edit|bearbeit|modif|geändert|updat|редакт|last|active|birth"
    )
)
_QUOTE_NAME = re.compile(r"^\S{0,10}quote\S{0,10}(?!\S)(?<!able)", re.IGNORECASE)
_POST_NAME = re.compile(r"post|message", re.IGNORECASE)
_CLOCK = re.compile(r"(?<![\d:])[0-2]?\d:[0-5]\d(?!\d)")
_DAY_AND_WORD = re.compile(r"\b[0-3]?\d\.? (\w{3,})|(\w{3,})\.? [0-3]?\d\b")
_SAYS = re.compile(r"^@|,? (?:says|wrote|said|sagt|schrieb|a écrit|dit|dice)\s*:?$|\s*[:,»·•|-]$")
_NUMBERS = re.compile(r"\d+")
_LONGEST_LINE = 120
_MOST_ABOVE_DATE = 5


@dataclass(frozen=True, slots=True)
class Candidate:
    """A value in one post's header."""

    value: str
    #: Where in the markup it stands. The same for its counterparts in the other posts.
    place: str
    score: float


class PostHeaders:
    """Finds the lines of a page that show a date or an author, and reads them."""

    def __init__(self, page: ScoredPage) -> None:
        self._page = page
        self._lines = page.outline.lines
        # Most of a header's words are the same in every post.
        self._found_names: dict[str, str | None] = {}

    @cached_property
    def quoted(self) -> list[bool]:
        """For each line, whether it is in a quotation. Some forums put whole posts in that tag."""
        by_box = [False]
        for box in self._page.outline.boxes[1:]:
            is_named = _QUOTE_NAME.search(box.names) is not None
            is_tagged = box.tag == "blockquote" and not _POST_NAME.search(box.names)
            by_box.append(by_box[box.parent] or is_named or is_tagged)
        return [by_box[line.box] for line in self._lines]

    @cached_property
    def dated(self) -> list[bool]:
        """For each line, whether it is a date stamp, even one that cannot be read."""
        # Buttons and labels come again in each post.
        distinct = {line.text: line for line in self._lines}
        stamps = {text for text, line in distinct.items() if self._is_stamp(line)}
        return [
            not (self.quoted[index] or line.zones & Zone.CODE)
            and (index in self._date_elements or line.text in stamps)
            for index, line in enumerate(self._lines)
        ]

    @cached_property
    def signed(self) -> list[bool]:
        """For each line, whether it is short and names a user."""
        found = [False] * len(self._lines)
        for element in self._page.tree.select(f"{PROFILE_LINKS}, {_AUTHOR_ELEMENTS}"):
            index = self._index_of(element)
            if index is not None and not self.quoted[index]:
                own = len(element.text.strip())
                found[index] |= own < 60 and len(self._lines[index].text) < own + 40
                found[index] |= self.dated[index]
        return found

    def read(self, frames: list[range], bodies: list[range]) -> list[tuple[str | None, str | None]]:
        """The author and the date of each post, given its lines and those of its body."""
        headers = []
        for frame, body in zip(frames, bodies, strict=True):
            header = [index for index in frame if index not in body]
            if not any(self.dated[index] for index in header):
                header += self.inside(body)
            header.sort(key=lambda index: (index >= body.stop, index))
            headers.append(header[:40])
        names = _choose([list(self._names(header)) for header in headers], _variety)
        dates = _choose([list(self._dates(header)) for header in headers], _order)
        return list(zip(names, dates, strict=True))

    def inside(self, body: range) -> list[int]:
        """The header's lines, where no box parts them from the text."""
        dated = [index for index in body if self.dated[index]]
        if dated and dated[0] - body.start < _MOST_ABOVE_DATE and dated[0] + 1 < body.stop:
            above = range(body.start, dated[0] + 1)
            if all(len(self._lines[index].text) < 40 or self.dated[index] for index in above):
                return [*above, *(index for index in body[len(above) :][:1] if self.signed[index])]
        edges = {*body[:2], *body[-2:]}
        return sorted({body.start, *dated[-1:], *(index for index in edges if self.signed[index])})

    def without_header(self, index: int, author: str | None) -> str:
        """What is left of a line of the header: the post's first words may follow a name."""
        line = self._lines[index]
        if self.dated[index] or (
            self.dated[min(index + 1, len(self._lines) - 1)]
            and len(line.text) < 40
            and not line.text.endswith((".", "?", "!"))
        ):
            return ""
        if author and squeeze(line.nodes[0].data) == author:
            return _SAYS.sub("", line.text.removeprefix(author)).lstrip(" :")
        if self.signed[index] and author and author in line.text:
            return ""
        return line.text

    def is_edit_note(self, index: int) -> bool:
        return (
            self.dated[index]
            and _OTHER_DATE.search(folded(self._lines[index].text[:30])) is not None
        )

    def _is_stamp(self, line: Line) -> bool:
        text = line.text
        if len(text) > _LONGEST_LINE or (len(text) > 50 and text[-1] in ".?!。"):
            return False
        if (_NUMBERS.search(text) or len(text) < 40) and self._page.dates.find(spaced(line)):
            return True
        if len(text) > 60 or text[-1] in ".?!。":
            return False
        if not _NUMBERS.search(text):
            return False
        named = (match[1] or match[2] for match in _DAY_AND_WORD.finditer(folded(text)))
        return bool(_CLOCK.search(text)) or any(
            name in self._page.dates.words.names for name in named
        )

    @cached_property
    def _date_elements(self) -> dict[int, list[Element]]:
        """By line. An empty one, which a script would fill in, counts for the line beside it."""
        found = defaultdict(list)
        for element in self._page.tree.select(_DATE_ELEMENTS):
            index = self._index_of(element)
            if index is None and isinstance(element.parent, Element):
                index = self._index_of(element.parent)
            if index is not None and len(self._lines[index].text) <= _LONGEST_LINE:
                found[index].append(element)
        return dict(found)

    def _index_of(self, element: Element) -> int | None:
        return next(
            (self._indexes[node] for node in element.descendants if node in self._indexes), None
        )

    @cached_property
    def _indexes(self) -> dict[Node, int]:
        return {node: index for index, line in enumerate(self._lines) for node in line.nodes}

    def _dates(self, header: list[int]) -> Iterator[Candidate]:
        page = self._page
        for index in header:
            if not self.dated[index]:
                continue
            line = self._lines[index]
            box = page.outline.boxes[line.box]
            label = f"{_NUMBERS.split(line.text)[0][:25]} {names_around(line.nodes[0], 1)}"
            if (index and self._lines[index - 1].text.endswith(":")) or box.tag == "dd":
                label += self._lines[index - 1].text
            score = -2.0 * bool(_OTHER_DATE.search(folded(label)))
            place = f"{box.tag} {_NUMBERS.sub('', box.names)[:20]} {score}"
            for number, element in enumerate(self._date_elements.get(index, ())):
                if value := marked_date(page, element):
                    own = f"{element.attr('itemprop')} {element.attr('class')}".lower()
                    fit = 1.5 - 0.1 * number - 2.0 * bool(_OTHER_DATE.search(own))
                    yield Candidate(value, f"{place} {_NUMBERS.sub('', own)}", score + fit)
            for number, match in enumerate(page.dates.find(spaced(line))):
                if match.value and is_plausible(page, match.value):
                    has_time = "T" in match.value
                    yield Candidate(
                        match.value, f"{place} {number}", score + has_time - 0.1 * number
                    )

    def _names(self, header: list[int]) -> Iterator[Candidate]:
        for position, index in enumerate(header):
            line = self._lines[index]
            if self.quoted[index] or index == self._page.headline:
                continue
            for node in line.nodes[:8]:
                name = self._name_in(squeeze(node.data))
                if name is None:
                    continue
                around = elements_around(node, 3)
                link = around[0].closest("a")
                wider = names_around(node, 3)
                own = wider and names_around(node, 1)
                score = 2.0 * bool(link and link.matches(PROFILE_LINKS)) + 0.4 * bool(link)
                score += 1.2 * _names_author(own) + _names_author(wider)
                score += 0.6 * any(each.tag in ("b", "strong", "cite", "h4") for each in around)
                score -= 1.5 * bool(line.zones & Zone.CONTROL)
                score += 0.6 * self.dated[index] - 0.03 * position
                score += 1.0 * bool(LEAD_IN.match(line.text) and name != line.text)
                score -= 1.5 * bool(_NOT_AUTHOR_NAME.search(own)) + 0.4 * max(
                    0, name.count(" ") - 1
                )
                classes = (each.attr("class") or "" for each in around[1:])
                place = f"{[each.tag for each in around]} {[each.split()[:1] for each in classes]}"
                yield Candidate(name, _NUMBERS.sub("", place), score)

    def _name_in(self, text: str) -> str | None:
        if text not in self._found_names:
            self._found_names[text] = self._find_name(text)
        return self._found_names[text]

    def _find_name(self, text: str) -> str | None:
        if len(text) > 80:
            return None
        if lead_in := LEAD_IN.match(text):
            text = text[lead_in.end() :]
        dated = without_dates(text, self._page.dates)
        is_label = dated == text and text.endswith(":") and not _SAYS.search(text[:-1])
        if dated != text:
            text = re.sub(r"\s+(?:on|am|le|at)$", "", dated.partition(" | ")[0])
        name = _SAYS.sub("", text).strip()
        is_word = (
            len(name) > 1
            and any(map(str.isalpha, name))
            and folded(name).strip(".,") not in self._page.dates.words.names
        )
        if (
            is_label
            or not is_word
            or len(name) > 40
            or name.startswith(("#", "Re:"))
            or _CLOCK.search(name)
        ):
            return None
        return name


@lru_cache(maxsize=1024)
def _names_author(names: str) -> bool:
    return _AUTHOR_NAME.search(names) is not None


def _choose(posts: list[list[Candidate]], judge: Callable[[list[str]], float]) -> list[str | None]:
    """For each post, the value in the best place that it has. *judge* rates a place's values."""
    places: dict[str, dict[int, Candidate]] = defaultdict(dict)
    for number, candidates in enumerate(posts):
        for candidate in candidates:
            places[candidate.place].setdefault(number, candidate)
    bonus = {
        place: len(found) / len(posts) + judge([each.value for each in found.values()])
        for place, found in places.items()
    }
    chosen = []
    for candidates in posts:
        scored = [(each.score + bonus[each.place], each.value) for each in candidates]
        score, value = max(scored, key=lambda pair: pair[0], default=(0, None))
        if score < 1:
            value = None
        chosen.append(value)
    return chosen


def _variety(names: list[str]) -> float:
    """A word that every post has in one place is a label, unless one person wrote them all.

    Phrases that hardly ever come twice are more likely the posts' titles.
    """
    are_labels = len(names) > 1 and len({_NUMBERS.sub("", name) for name in names}) == 1
    are_titles = len(set(names)) > max(7, len(names) * 0.9) and fmean(" " in n for n in names) > 0.6
    return -1.5 * are_labels - 1.0 * are_titles


def _order(dates: list[str]) -> float:
    """Posts are in order of time, and the days on which their authors joined are not."""
    if len(dates) < 2:
        return 0.5
    rising = fmean(before <= after for before, after in pairwise(dates))
    return 1.5 * max(rising, 1 - rising) - 0.5

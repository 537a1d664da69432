"""The next page of a listing, article or thread, from its numbers, arrows, `rel` and URLs.

A link that says "Next" may as well lead to the next chapter or post. So the less its URL looks
like another page of the same thing, the more the markup has to say that it is one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto
from functools import lru_cache
from itertools import islice

from turbohtml import Document, Element, Text

from crawlpolicy.document.page_numbers import PagedUrl, Step
from crawlpolicy.document.references import absolute, base_of
from crawlpolicy.document.text import squeeze

#: The word for a page, in many languages.
PAGE_WORD = (
    r"pages?|seite|p[aá]gin[ae]|stron[aę]|str[aá]n\w*|sid[ae]n?|sivu\w*|oldal|sayfa|страниц\w|стр"
    r"|сторінк\w|σελίδα|halaman|trang|ページ|[页頁]|페이지|หน้า|(?:ال)?صفح[ةه]|עמוד|पृष्ठ|पेज"
)
_NEXT = (
    r"next|forward|n[äa]e?chste[rs]?|weiter|vor(?:wärts)?|suivante?s?|siguientes?|seguinte"
    r"|pr[oó]xim[ao]|successiv[aoi]|avanti|prossima|següent|volgende|następn[aey]|dalej|další"
    r"|ďalš\w+|ďalej|nästa|næste|neste|næsta|seuraava\w*|következő|următo\w+|înainte|sonraki|ileri"
    r"|след(?:ующ\w+)?|далее|дальше|впер[её]д|наступна|далі|следваща|напред|sljedeća|sledeća|naprej"
    r"|naslednja|kitas|toliau|nākamā|järgmine|επόμεν\w+|berikutnya|selanjutnya|seterusnya"
    r"|tiếp(?: theo)?|sau"
    r"|次[のへ]?|下一?[页頁]|后一?页|다음|ถัดไป|ต่อไป|التالي[ة]?|بعدی?|הבא|अगला|পরবর্তী"
)
_OLDER = r"older|ältere|plus anciens|antiguas|anteriores|antigas|oudere?|starsze|meno recenti"
_MORE = (
    r"(?:(?:load|show|view|see) )?more|mehr|voir plus|ver m[aá]i?s|(?:показать )?ещ[её]|もっと\w*"
)
_SAYS_NEXT = re.compile(
    rf"(?:(?:go to|zur|la|ir a la) )?(?:the )?(?:(?P<before>{PAGE_WORD}) ?)?(?:{_NEXT})"
    rf" ?(?P<after>{PAGE_WORD}|\d+(?: \w+)?|results)?へ?"
)
_SAYS_MORE = re.compile(
    rf"\b(?:{_OLDER})\b|^(?:{_MORE})\b|^(?:{_NEXT})\b|(?:過去|古い|以前)の?(?:投稿|記事)"
)
_SAYS_BACK = re.compile(
    r"prev|newer|first|last|zurück|vorherige|précédent|пред|назад|上一|前[のへ]|이전"
)
_ARROW = re.compile(r"[>›»→⟩❯▶►▸⇒⟶〉＞≫]{1,2}|-+>")
_PUNCTUATION = re.compile(r"^[\W_]+|[^\w\u0900-\u0e7f]+$")
_NUMERAL = re.compile(
    rf"\W*(?:(?:go to )?(?:{PAGE_WORD}|第) ?)?(\d{{1,5}}) ?(?:{PAGE_WORD})?\W*", re.I
)
_PAGE_OF = re.compile(rf"(?:{PAGE_WORD})\s+\d+\s*\D{{1,6}}\s*\d", re.IGNORECASE)
_PART_OF_A_BOOK = re.compile(r"chap|sect|lesson|step|kapitel|cap[ií]t|ch\d|node|episode|part")
_NAMED_NEXT = '[class*="next" i], [id*="next" i], [class*="next" i] > a'
_WORD = re.compile("[A-Za-z]+")
_DISABLED = '.disabled, .is-disabled, [aria-disabled="true"], a[disabled]'
_PAGERS = (
    ':is([class*="pagin" i], [class*="pager" i], [class*="paging" i], [class*="pagenav" i], '
    '[class*="page-n" i], [class*="page-link" i], [id*="pagin" i], [id*="pager" i], '
    '[aria-label*="pagin" i]):not(body, html)'
)
_CURRENT = '[aria-current]:not([aria-current="false"]), .active, [class*="current" i], .selected'
_LONGEST_LABEL = 40
_MOST_NUMERALS = 400


class Sign(Flag):
    """What in a page's markup says that a link leads to the next page."""

    NONE = 0
    #: It shows the number after the current one.
    NUMBER = auto()
    REL = auto()
    WORD = auto()
    #: "Next page", as opposed to "Next", or an arrow beside "Page 2 of 3".
    PAGE_WORD = auto()
    #: An arrow, a class name, or words such as "Older posts".
    HINT = auto()
    IN_PAGER = auto()
    #: It names what it leads to, as a link to a chapter or a post does.
    TITLE = auto()
    BACK = auto()


_WEIGHTS = {Sign.NUMBER: 3, Sign.REL: 2, Sign.WORD: 2, Sign.HINT: 1}


@dataclass(frozen=True, slots=True)
class Pager:
    """Where a page stands among the pages of one thing."""

    next: str | None
    #: Whether it is the second page or a later one.
    is_continuation: bool
    #: A name that is the same on all of the pages.
    series: str


def pager_of(tree: Document, url: str, *, is_listing: bool = False) -> Pager:
    """A page that is known to list records needs less to show that a link is its next page."""
    own = PagedUrl.parse(url)
    base = base_of(tree, url)
    signs: dict[str, Sign] = defaultdict(lambda: Sign.NONE)
    earlier: dict[str, Sign] = defaultdict(lambda: Sign.NONE)
    links = "a[href]" if is_listing else _links_like(url)
    found = list(_labelled(tree.select(links)))
    numerals = {link: each for link, each in found if isinstance(each, int)}
    signed = [(link, each) for link, each in found if isinstance(each, Sign)]
    signed += (
        *_marked(tree, links, (own.number or 1) + 1),
        *_numbered_neighbours(numerals, base, url),
    )
    for link, sign in signed:
        target = (absolute(base, link.attr("href")) or url).partition("#")[0]
        if target != url.partition("#")[0] and not link.closest(_DISABLED):
            (earlier if sign & Sign.BACK else signs)[target] |= sign
    best, most = None, (0.0, 0)
    for target, sign in signs.items():
        other = PagedUrl.parse(target)
        # Of two arrows, the farther leads to the last page.
        score = _score(own, other, sign, is_listing), -(other.number or other.offset or 0)
        if other.host == own.host and score[0] and score > most:
            best, most = target, score
    previous = next(
        (
            other
            for target, sign in earlier.items()
            if _precedes(other := PagedUrl.parse(target), own, sign, is_listing)
        ),
        None,
    )
    neighbour = PagedUrl.parse(best) if best else previous
    return Pager(best, own.is_later or previous is not None, own.series(neighbour))


def _score(own: PagedUrl, other: PagedUrl, sign: Sign, is_listing: bool) -> float:
    step = own.step_to(other)
    if not _is_next(own, other, step, sign, is_listing):
        return 0.0
    by_url = 2 * (step is Step.NEXT) + (step is Step.ONWARD)
    return 0.5 + by_url + sum(weight for each, weight in _WEIGHTS.items() if sign & each)


def _is_next(own: PagedUrl, other: PagedUrl, step: Step, sign: Sign, is_listing: bool) -> bool:
    is_said = bool(sign & (Sign.REL | Sign.WORD))
    is_counted, is_hinted = Sign.NUMBER in sign, Sign.HINT in sign
    if step is Step.NEXT:
        return True
    if step is Step.ONWARD:
        return is_said or is_counted or is_hinted
    if step in (Step.BACK, Step.NUMBER_LOWERED):
        # A few sites count their pages down, so that an old page keeps its number.
        is_older = step is Step.NUMBER_LOWERED and is_listing and is_hinted and Sign.REL in sign
        return is_older or (is_counted and is_said)
    if _is_chapter(other) or (Sign.TITLE in sign and not is_counted):
        return False
    if step is Step.OTHER:
        # A thread's page may also show the pager of its forum.
        drops_id = other.drops_id_of(own)
        if drops_id or (drops_id is None and not is_listing):
            return False
        is_in_pager = Sign.IN_PAGER in sign and (is_counted or is_hinted)
        return (is_in_pager or Sign.WORD in sign) and (is_listing or is_counted)
    if is_counted or (is_listing and (is_said or (is_hinted and Sign.IN_PAGER in sign))):
        return True
    if step is Step.NUMBER_ADDED:
        return is_said or (is_hinted and (is_listing or Sign.IN_PAGER in sign))
    is_paged = Sign.PAGE_WORD in sign or (is_said and _counts_pages_of_a_slug(other))
    return step is Step.NUMBER_RAISED and is_paged


def _precedes(other: PagedUrl, own: PagedUrl, sign: Sign, is_listing: bool) -> bool:
    step = other.step_to(own)
    if step is Step.NUMBER_RAISED:
        is_counted = sign & (Sign.NUMBER | Sign.PAGE_WORD) or _counts_pages_of_a_slug(own)
        return is_listing or bool(is_counted and not _is_chapter(own))
    if step is Step.ONWARD and own.number == 1:
        # The first page may have two URLs.
        return bool(sign & Sign.NUMBER) or other.number == 0
    if step in (Step.QUERY, Step.OTHER, Step.NUMBER_LOWERED):
        return is_listing and bool(sign & (Sign.NUMBER | Sign.IN_PAGER))
    return step is not Step.BACK


def _is_chapter(url: PagedUrl) -> bool:
    return (
        len(url.path) > 1
        and _PART_OF_A_BOOK.fullmatch(url.path[-2].removesuffix("ter")) is not None
    )


def _counts_pages_of_a_slug(url: PagedUrl) -> bool:
    """As in `/frozen-harbour-opens/3`, where the words name the story and the number cannot."""
    *words, number = ("", "", "", *url.path)[-4:]
    return all(map(str.isalpha, words)) and number.isdecimal() and int(number) < 30


def _links_like(url: str) -> str:
    """A selector for the few links that may lead to another page of the same text."""
    address = url.partition("#")[0].split("/", 3)[-1]
    name = max(_WORD.findall(address), key=len, default="")
    if "%" in address or len(name) < 4 or re.fullmatch(PAGE_WORD, name, re.IGNORECASE):
        return "a[href]"
    number = max(re.findall(r"\d{3,}", address), key=len, default=name)
    relative = ':not([href^="/"], [href^="http"], [href^="#"])'
    return f'a[href]:is([href*="{name}"], [href*="{number}"], {relative})'


def _labelled(links: list[Element]) -> Iterator[tuple[Element, int | Sign]]:
    """The number that each one shows, or what its words or its icon's label say."""
    for link in links:
        text = link.text.strip()
        if len(text) > _LONGEST_LABEL * 3:
            continue
        number, sign = _read_label(text)
        if number is None and len(text) < 3:
            sign = _read_label(_icon_label(link))[1] or sign
        if number is not None:
            yield link, number
        elif sign is not Sign.NONE:
            yield link, sign | _setting_of(link)


def _marked(tree: Document, links: str, following: int) -> Iterator[tuple[Element, Sign]]:
    """By `rel`, by a class name, or by the number of the *following* page in the URL alone."""
    numbered = (f'[href*="{name}{following}"]' for name in ("page=", "page/", "page-", "paged="))
    marks = f'[rel*="next" i], [rel*="prev" i], {_NAMED_NEXT}, {", ".join(numbered)}'
    # A selector of one tag is answered from the parser's index.
    in_head = tree.select("link:is([rel*=next i], [rel*=prev i])")
    for link in in_head + tree.select(f"{links}:is({marks})"):
        relations = set((link.attr("rel") or "").lower().split())
        if "next" in relations:
            yield link, Sign.REL | _setting_of(link)
        elif relations & {"prev", "previous"}:
            yield link, Sign.BACK | _setting_of(link)
        elif link.matches(_NAMED_NEXT) and _read_label(link.text)[1] is not Sign.BACK:
            yield link, Sign.HINT | _setting_of(link)
        else:
            yield link, Sign.NONE


def _icon_label(link: Element) -> str:
    label = link.attr("aria-label") or link.attr("title")
    if not label and (image := link.select_one("img")):
        label = image.attr("alt")
    return label or ""


@lru_cache(maxsize=4096)
def _read_label(label: str) -> tuple[int | None, Sign]:
    label = squeeze(label).lower()
    if len(label) > _LONGEST_LABEL:
        return None, Sign.NONE
    if numeral := _NUMERAL.fullmatch(label):
        return int(numeral[1]), Sign.NONE
    bare = _PUNCTUATION.sub("", label)
    if says := _SAYS_NEXT.fullmatch(bare):
        names_page = says["before"] or says["after"] or bare.endswith(("页", "頁"))
        return None, Sign.WORD | Sign.PAGE_WORD if names_page else Sign.WORD
    if _SAYS_BACK.match(bare) and "last" not in bare:
        return None, Sign.BACK
    if _ARROW.fullmatch(label) or _SAYS_MORE.search(bare):
        return None, Sign.HINT
    return None, Sign.BACK if label in ("<", "‹", "«", "←", "⟨", "❮", "<<") else Sign.NONE


def _setting_of(link: Element) -> Sign:
    """Whether the link stands in a pager, and whether it names what it leads to."""
    labels = filter(None, (squeeze(link.text), link.attr("title")))
    is_titled = any(
        len(label) > 3 and not re.search(PAGE_WORD, label.lower()[:12]) and not _is_bare(label)
        for label in labels
    )
    if is_titled or link.matches("[accesskey], :has(code), code *") or len(squeeze(link.text)) > 25:
        return Sign.TITLE
    texts = (each.text for each in islice(link.ancestors, 2))
    if any(len(text) < 500 and _PAGE_OF.search(text) for text in texts):
        return Sign.IN_PAGER | Sign.PAGE_WORD
    return Sign.IN_PAGER if link.closest(_PAGERS) else Sign.NONE


def _is_bare(label: str) -> bool:
    number, sign = _read_label(label)
    return (
        number is not None
        or bool(sign & (Sign.WORD | Sign.BACK))
        or bool(re.search(_OLDER, label.lower()))
    )


def _numbered_neighbours(
    numerals: dict[Element, int], base: str, url: str
) -> Iterator[tuple[Element, Sign]]:
    """In each row of numbers, the links on either side of the one that is current."""
    rows: dict[Element, None] = {}
    for link in list(numerals)[-_MOST_NUMERALS:]:
        if (row := _row_around(link)) is not None:
            rows[row] = None
    for row in rows:
        links = {numerals[each]: each for each in row.select("a[href]") if each in numerals}
        current = _current_number(row, links, base, url)
        if current is not None:
            setting = (
                Sign.IN_PAGER if row.closest(_PAGERS) or row.select_one(_PAGERS) else Sign.NONE
            )
            if current + 1 in links:
                yield links[current + 1], Sign.NUMBER | setting
            if current - 1 in links:
                yield links[current - 1], Sign.NUMBER | Sign.BACK


def _row_around(link: Element) -> Element | None:
    """The nearest element with other numbers too, unless it has much else or is a table of data."""
    own = len(re.findall(r"\d+", link.text))
    for element in islice(link.ancestors, 4):
        texts = list(islice(element.stripped_strings, 200))
        if (
            not isinstance(element, Element)
            or sum(len(text) for text in texts if not text.isdecimal()) > 200
        ):
            return None
        if len(re.findall(r"\d+", " ".join(texts))) > own:
            table = element.closest("table") if element.tag in ("tr", "tbody") else None
            return None if table and table.select_one("th, tr + tr + tr") else element
    return None


def _current_number(row: Element, links: dict[int, Element], base: str, url: str) -> int | None:
    for number, link in links.items():
        href = link.attr("href") or "#"
        parent = link.parent
        is_marked = link.matches(_CURRENT) or (
            parent != row and parent and parent.matches(_CURRENT)
        )
        if is_marked or (href[0] != "#" and absolute(base, href) == url):
            return number
    unlinked = [
        int(number)
        for node in row.descendants
        if type(node) is Text and not _is_in_link(node)
        for number in re.findall(r"(?<![\d(/])\d{1,5}(?![\d)])", node.data)
    ]
    beside = [
        each for each in unlinked if each not in links and {each - 1, each + 1} & links.keys()
    ]
    # "Page 1 of 3" stands beside the numbers, and its last one is no page's own.
    beside.sort(key=lambda each: each + 1 not in links)
    if beside:
        return beside[0]
    placeholders = [number for number, link in links.items() if link.attr("href") in ("", "#")]
    return placeholders[0] if len(placeholders) == 1 else PagedUrl.parse(url).number


def _is_in_link(node: Text) -> bool:
    parent = node.parent
    return parent is not None and parent.closest("a[href], select") is not None

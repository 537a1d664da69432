"""A page as lines of text inside nested boxes, made in one walk and without changing the tree."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from turbohtml import Document, Element, Node, Text

from crawlpolicy.document.text import BLOCKS, size_of, squeeze, word_gap, words
from crawlpolicy.extraction.page.class_names import MENU, roles_of


class Zone:
    """Bits that say what kinds of element a line is inside. An enum's are slower to look up."""

    MAIN = 1
    ARTICLE = 2
    ASIDE = 4
    HEADER = 8
    FOOTER = 16
    FORM = 32
    FIGURE = 64
    LIST = 128
    TABLE = 256
    QUOTE = 512
    CODE = 1024
    HIDDEN = 2048
    NOSCRIPT = 4096
    LINK = 8192
    CONTROL = 16384
    STRONG = 32768
    ITALIC = 65536


_TAGS_BY_ZONE = {
    Zone.MAIN: "main",
    Zone.ARTICLE: "article",
    Zone.ASIDE: "aside",
    Zone.HEADER: "header",
    Zone.FOOTER: "footer",
    Zone.FORM: "form",
    Zone.FIGURE: "figure",
    Zone.LIST: "ul ol dl",
    Zone.TABLE: "table",
    Zone.QUOTE: "blockquote",
    Zone.CODE: "pre code",
    Zone.HIDDEN: "dialog",
    Zone.NOSCRIPT: "noscript",
    Zone.LINK: "a",
    Zone.CONTROL: "button label",
    Zone.STRONG: "b strong",
    Zone.ITALIC: "i em small",
}
_ZONE_OF = {tag: zone for zone, tags in _TAGS_BY_ZONE.items() for tag in tags.split()}
_LINK, _CODE, _HIDDEN = Zone.LINK, Zone.CODE, Zone.HIDDEN
_ROLES = {"main": "main", "complementary": "aside", "banner": "header", "contentinfo": "footer"}
_ROLES |= {"dialog": "dialog", "alertdialog": "dialog", "navigation": "nav"}
_BOXES = BLOCKS | {"noscript", "td", "th"}
_UNSEEN = words(
    """script style template svg iframe object embed select textarea input canvas video audio map
    title head meta link noframes noembed datalist rt rp annotation source img"""
)
_HIDDEN_ELEMENTS = (
    '[hidden], [aria-hidden="true"], [style*="display:none"], [style*="display: none"], '
    '[style*="visibility:hidden"], [style*="visibility: hidden"]'
)
_DESCRIBED = "[role], [itemprop], [data-testid]"
_MENU_LINKS = 'a:not([href^="tel:"], [href^="mailto:"])'
_IN_LAYOUT = "div, p, table, ul, br"
_INSIDE_CONTENT = Zone.ARTICLE | Zone.QUOTE | Zone.FIGURE
_CONTENT = Zone.MAIN | Zone.ARTICLE
_FRAME_TAGS = words("nav footer aside")
_OFF_SCREEN = re.compile(
    r"sr-only|visually-?hidden|screen-?reader|headerlink|editsection|skip-?link|mw-jump"
)
_INVISIBLE = _HIDDEN_ELEMENTS.replace('[aria-hidden="true"]', "dialog:not([open])")
_PERMALINKS = frozenset("¶#§🔗⚓\u200b")
# The id of these is made from the author's words, and says nothing of their part in the page.
_ANCHORED = words("section h1 h2 h3 h4 h5 h6 dt")
_SECTION = re.compile(r"(?<!\S)(?:ref)?sect(?:ion|\d)(?!\S)")
_MARKED = words("a sup")
_COMPOUND = re.compile(r"\w[\s+*/−-]+\w")
_ORDINAL = words("st nd rd th er re ère ème")


@dataclass(slots=True, eq=False)
class Box:
    """A block element. It holds the lines from `start` up to `end`."""

    element: Element
    tag: str
    #: Its classes, id and like attributes.
    names: str
    #: What those name it as, in the bits of `class_names`.
    roles: int
    #: An index into the outline's boxes; the root is its own parent.
    parent: int
    zones: int
    start: int
    end: int = 0


@dataclass(slots=True, eq=False)
class Line:
    """Text between two block boundaries: a paragraph, a heading, a list item, a table row."""

    text: str
    #: The length that the text would have in Latin letters.
    size: int
    box: int
    #: The zones that all of its text is in.
    zones: int
    link_length: int
    #: The classes of the inline element that it starts in.
    names: str
    nodes: list[Text]
    #: How many images stand in it, or between it and the line before.
    images: int
    #: The text with a `^` before each superscript.
    written: str


class Outline:
    """Navigation and the site's footer are left out: they hold half the lines of many a page.

    Given *parts*, it holds just those elements, and all that is in them.
    """

    def __init__(
        self, tree: Document, parts: Sequence[Element] | None = None, *, skip_hidden: bool = False
    ) -> None:
        body = tree.select_one("body") or Element("body")
        self.boxes = [Box(body, "body", "", 0, 0, 0, 0)]
        self.lines: list[Line] = []
        self._is_whole = parts is not None
        self._superscripts: list[slice] = []
        self._skips_hidden = skip_hidden
        scopes = [body] if parts is None else parts
        hidden = _INVISIBLE if skip_hidden else _HIDDEN_ELEMENTS
        self._hidden = {each for scope in scopes for each in scope.select(hidden)}
        self._described = {each for scope in scopes for each in scope.select(_DESCRIBED)}
        self._pieces: list[str] = []
        self._nodes: list[Text] = []
        self._zones = self._link_length = self._images = 0
        self._names = ""
        for nodes in [body] if parts is None else ([part] for part in parts):
            self._read(nodes, 0, 0, "", False)
            self._end_line(0)
        self.boxes[0].end = len(self.lines)

    def _read(self, nodes: Iterable[Node], box: int, zones: int, names: str, flat: bool) -> None:
        """Add an element's child *nodes*. In a *flat* element, nothing but a box ends the line.

        One frame a level, so that the parser's 512 levels stay within Python's recursion limit.
        """
        pieces = self._pieces
        abutting = False
        for child in nodes:
            if type(child) is Text:
                abutting = False
                data = child.data
                if not data.isspace():
                    if not self._nodes:
                        self._zones, self._names = zones, names
                    self._zones &= zones
                    self._nodes.append(child)
                    if zones & _LINK:
                        self._link_length += len(data.strip())
                elif not pieces:
                    continue
                pieces.append(data)
            elif type(child) is Element:
                tag = child.tag
                if flat and tag in ("td", "th"):
                    pieces.append(" ")
                    self._read(child, box, zones, names, True)
                elif tag in _BOXES or ("-" in tag and child.select_one("div, p")):
                    if not (pieces or len(child)):
                        continue
                    if opened := self._open(child, tag, box, zones):
                        is_flat = tag == "pre" or (tag == "tr" and not child.select_one(_IN_LAYOUT))
                        inside = self.boxes[opened]
                        self._read(child, opened, inside.zones, "", is_flat)
                        if pieces:
                            self._end_line(opened)
                        inside.end = len(self.lines)
                        if inside.end == inside.start:
                            del self.boxes[opened:]
                elif tag in _UNSEEN:
                    self._images += tag == "img"
                elif tag == "br":
                    if flat:
                        pieces.append("\n")
                    elif pieces:
                        self._end_line(box)
                elif not len(child):
                    abutting = True
                else:
                    own = child.attr("class")
                    if own and not zones & _CODE and _is_off_screen(own):
                        continue
                    inner = zones | _ZONE_OF.get(tag, 0)
                    if child in self._hidden:
                        if self._skips_hidden:
                            continue
                        inner |= _HIDDEN
                    count = len(pieces)
                    self._read(child, box, inner, own or names, flat)
                    if tag in _MARKED and len(pieces) > count:
                        if tag == "sup" and is_exponent(child):
                            self._superscripts.append(slice(count, len(pieces)))
                        elif (
                            tag == "a"
                            and pieces[-1].strip() in _PERMALINKS
                            and _is_permalink(child)
                        ):
                            self._drop_last_piece()
                    if abutting and 0 < count < len(pieces) and not zones & _CODE:
                        pieces[count] = word_gap(pieces[count - 1], pieces[count]) + pieces[count]
                    abutting = True

    def _open(self, element: Element, tag: str, parent: int, zones: int) -> int | None:
        """Start a box and return its index, unless it is part of the site's frame."""
        if self._pieces:
            self._end_line(parent)
        names = element.attr("class") or ""
        anchor = element.attr("id")
        if anchor and tag not in _ANCHORED and not _SECTION.search(names):
            names = f"{names} {anchor}"
        kind = tag
        if element in self._described:
            attr = element.attr
            role = attr("role") or ""
            for other in filter(None, (attr("itemprop") or attr("data-testid"), role)):
                names = f"{names} {other}"
            kind = _ROLES.get(role, tag)
        roles = roles_of(names) if names else 0
        may_be_frame = kind in _FRAME_TAGS or (roles & MENU and not zones & _CONTENT)
        if may_be_frame and not self._is_whole and _is_site_frame(element, kind, zones):
            return None
        zones |= _ZONE_OF.get(kind, 0)
        if element in self._hidden:
            if self._skips_hidden:
                return None
            zones |= _HIDDEN
        self.boxes.append(Box(element, tag, names, roles, parent, zones, len(self.lines)))
        return len(self.boxes) - 1

    def _drop_last_piece(self) -> None:
        self._link_length -= len(self._pieces.pop().strip())
        self._nodes.pop()

    def _end_line(self, box: int) -> None:
        if nodes := self._nodes:
            text = written = self._joined(box)
            if self._superscripts:
                for span in self._superscripts:
                    pieces = self._pieces[span]
                    self._pieces[span] = [raised("".join(pieces)), *[""] * (len(pieces) - 1)]
                written = self._joined(box)
            if text.strip("\u200b\u200c\u200d\ufeff "):
                size, zones = size_of(text), self._zones
                linked, names = self._link_length, self._names
                line = Line(text, size, box, zones, linked, names, nodes, self._images, written)
                self.lines.append(line)
                self._images = 0
            self._nodes = []
            self._link_length = 0
        self._pieces.clear()
        self._superscripts.clear()

    def _joined(self, box: int) -> str:
        text = "".join(self._pieces)
        if self.boxes[box].zones & _CODE:
            return text.strip("\n").rstrip()
        return squeeze(text)


def is_exponent(superscript: Element) -> bool:
    """Whether it needs a `^` to be read rightly, unlike the end of `2nd`, a `®` or a `[1]`."""
    text = superscript.text.strip()
    if not any(map(str.isalnum, text)) or text[0] == "[" or text == "TM":
        return False
    before = superscript.previous_sibling
    if before is None:
        return len(text) < 3 or not text.isalpha()  # A whole word may just be set small.
    return not (text in _ORDINAL and before.text[-1:].isdigit())


def raised(exponent: str) -> str:
    """`^2`, or `^(n + 1)` where its end would not show."""
    bare = exponent.strip()
    if _COMPOUND.search(bare):
        return exponent.replace(bare, f"^({bare})", 1).lstrip()
    return f"^{exponent.lstrip()}"


@lru_cache(maxsize=4096)
def _is_off_screen(classes: str) -> bool:
    return _OFF_SCREEN.search(classes) is not None


def _is_permalink(link: Element) -> bool:
    if link.text.strip() not in _PERMALINKS or link.closest("pre, code"):
        return False
    return "#" in (link.attr("href") or "")


def _is_site_frame(element: Element, kind: str, zones: int) -> bool:
    if kind == "nav" or (kind == "footer" and not zones & _INSIDE_CONTENT):
        # An unclosed <nav> swallows the page, and then holds its heading.
        return not (element.select_one("h1, main, article") or _is_contents(element))
    if zones & _CONTENT or kind == "footer":
        return False
    if kind == "aside" or roles_of(element.attr("class") or "") & MENU:
        return _is_menu(element)
    return _is_menu(element) and not _follows_text(element)


def _is_contents(element: Element) -> bool:
    """Whether it is a table of the page's own sections, that the author put amid the text."""
    if element.select_one('a:not([href^="#"])') or not element.select_one("li a"):
        return False
    return _follows_text(element)


def _follows_text(element: Element) -> bool:
    return any(
        type(each) is Element and each.tag in ("p", "h1", "h2", "section")
        for each in islice(element.previous_siblings, 8)
    )


def _is_menu(element: Element) -> bool:
    """Named so and made of links, unlike a restaurant's menu."""
    if element.select_one("h1, main, article, table, address"):
        return False
    linked = " ".join([link.text for link in element.select(_MENU_LINKS)])
    return len(linked.split()) >= len(element.text.split()) * 0.6 > 1

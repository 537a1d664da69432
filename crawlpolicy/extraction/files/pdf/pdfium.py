"""The words, lines, links and form values of a page, from PDFium.

Each call into the library costs more than the rest of the work, so a word is placed by its ends.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from ctypes import addressof, c_double, c_float, c_int, c_ushort, create_string_buffer, sizeof
from functools import lru_cache
from itertools import accumulate, islice, pairwise
from typing import Any, NamedTuple
from unicodedata import normalize

from pypdfium2 import PdfMatrix, PdfPage, PdfTextPage, raw  # type: ignore[import-untyped]

from crawlpolicy.document.references import absolute
from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.files.pdf.direction import (
    RIGHT_TO_LEFT,
    as_they_stand,
    in_reading_order,
)
from crawlpolicy.extraction.files.pdf.model import MONOSPACED, Page, Rule, Word
from crawlpolicy.extraction.markdown.inline import BOLD, ITALIC

#: Left, bottom, right and top, as the file has them.
Box = tuple[float, float, float, float]

# PDFium puts one of these in place of a hyphen and the line end after it.
_TOKEN = re.compile(r"[^\s\x00-\x1f\ufffe]+[\x02\ufffe]?")
# TeX's fonts of bitmaps do not say which letters their ligatures are, but keep them at these codes.
_TEX_LIGATURE = re.compile(
    r"[\x0b\x0c\x0e\x0f\x1b-\x1f](?:(?=[a-z])|(?<=[a-zA-Z].))|(?<=[a-z ])\r(?=[a-z])", re.DOTALL
)
_LIGATURES = dict(zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬂﬃﬄ" * 2, strict=True))
_SPELT_OUT = str.maketrans(
    {"\x02": "-", "\ufffe": "-"} | {each: normalize("NFKC", each) for each in _LIGATURES.values()}
)
_STYLES = {
    BOLD: re.compile(r"bold|black|heavy|demi|-medi(?!um)|cmb[x\d]|sfbx"),
    ITALIC: re.compile(r"ital|obli|-it$|cmti|cmsl|sfti"),
    MONOSPACED: re.compile(r"mono(?!type)|cour|consol|menlo|nimbusmon|cms?l?tt|sftt|txtt|t1xtt"),
}
_INVISIBLE = raw.FPDF_TEXTRENDERMODE_INVISIBLE
_THICKEST_RULE = 3
# A page with more is a map or a chart, and a path with more a drawing.
_MOST_OBJECTS, _MOST_SEGMENTS = 20_000, 500
_FIELD_SIZE = 10


class _Font(NamedTuple):
    """How a run of letters is drawn."""

    size: float
    style: int
    #: In quarter turns, anticlockwise.
    turns: int
    is_invisible: bool


def read_page(page: PdfPage) -> Page:
    with closing(page.get_textpage()) as text:
        placed = list(_Text(text).words())
    # Invisible text is what a scan says, or else something that no reader was meant to see.
    visible = [each for each in placed if not each[3].is_invisible]
    if len(visible) > len(placed) * 0.9:
        placed = visible
    lengths: Counter[int] = Counter()
    for word, _, _, font in placed:
        lengths[font.turns] += len(word)
    turns = max(lengths, key=lengths.__getitem__, default=0)
    frame = _Frame(page.get_bbox(), turns)
    result = Page(height=frame.height)
    links = list(_links(page))
    for word, box, origin, font in placed:
        if not _overlap(box, frame.box):
            continue
        left, top, right, bottom = frame.upright(box)
        url = next((url for area, url in links if _holds(area, box)), None) if links else None
        is_upright = font.turns == turns
        baseline = frame.point(*origin)[1] if is_upright else (top + bottom) / 2
        words = result.words if is_upright else result.turned
        words.append(Word(word, left, right, baseline, font.size, font.style, url))
    for value, box in _filled_in(page):
        result.words += _set_in(value, frame.upright(box))
    for box in _strokes(page) if result.words else ():
        left, top, right, bottom = frame.upright(box)
        if bottom - top <= _THICKEST_RULE < right - left:
            result.across.append(Rule((top + bottom) / 2, left, right))
        elif right - left <= _THICKEST_RULE < bottom - top:
            result.down.append(Rule((left + right) / 2, top, bottom))
        elif min(right - left, bottom - top) > _THICKEST_RULE:
            result.shades.append((left, top, right, bottom))
    return result


def has_picture(page: PdfPage) -> bool:
    return next(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]), None) is not None


class _Frame:
    """Turns the page so that most of its text is upright, with the origin at the top left."""

    def __init__(self, box: Box, turns: int) -> None:
        self.box, self._turns = box, turns
        self.height = box[2] - box[0] if turns % 2 else box[3] - box[1]

    def point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self.box
        if self._turns == 0:
            return x - left, top - y
        return ((y - bottom, x - left), (right - x, y - bottom), (top - y, right - x))[
            self._turns - 1
        ]

    def upright(self, box: Box) -> Box:
        """Left, top, right and bottom."""
        (x, y), (other_x, other_y) = self.point(box[0], box[1]), self.point(box[2], box[3])
        return min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)


class _Text:
    """A page's characters, which PDFium knows by their index."""

    def __init__(self, text: PdfTextPage) -> None:
        self._page = text.raw
        self._text: str = text.get_text_range()
        count = text.count_chars()
        if len(self._text) != count:
            codes = (raw.FPDFText_GetUnicode(self._page, index) for index in range(count))
            self._text = "".join([chr(min(code, 0x10FFFF)) for code in codes])
        self._text = _TEX_LIGATURE.sub(lambda code: _LIGATURES[code[0]], self._text)
        self._fonts: dict[int, _Font] = {}
        self._rectangle, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._name = create_string_buffer(128)

    def words(self) -> Iterator[tuple[str, Box, tuple[float, float], _Font]]:
        x, y = c_double(), c_double()
        has_both_directions = RIGHT_TO_LEFT.search(self._text) is not None
        for token in _TOKEN.finditer(self._text):
            start, end = token.span()
            font = self._font(start)
            if has_both_directions and not font.turns:
                pieces = self._from_left(start, end, font)
            else:
                pieces = self._pieces(start, end, font)
            for first, word, box in pieces:
                raw.FPDFText_GetCharOrigin(self._page, first, x, y)
                own = font if first == start else self._font(first)
                yield word.translate(_SPELT_OUT), box, (x.value, y.value), own

    def _pieces(self, start: int, end: int, font: _Font) -> Iterator[tuple[int, str, Box]]:
        """One, unless it has an exponent, or PDFium saw no space between things far apart."""
        word = self._text[start:end]
        box = _around([self._box(start), self._box(end - 1)])
        along, across = box[2] - box[0], box[3] - box[1]
        if font.turns % 2:
            along, across = across, along
        is_compact = along <= (len(word) + 1) * font.size * 1.05 and across <= font.size * 2
        last = start + len(word.rstrip(".,;:)")) - 1
        if is_compact and (last <= start or abs(self._font(last).size - font.size) < 1):
            yield start, word, box
            return
        boxes = list(map(self._box, range(start, end)))
        sizes = [self._font(index).size for index in range(start, end)]
        cuts = [
            n
            for n in range(1, len(word))
            if abs(sizes[n] - sizes[n - 1]) >= 1
            or not _overlap(boxes[n - 1], boxes[n], font.size / 2)
        ]
        for first, stop in pairwise([0, *cuts, len(word)]):
            yield start + first, word[first:stop], _around(boxes[first:stop])

    def _from_left(self, start: int, end: int, font: _Font) -> Iterator[tuple[int, str, Box]]:
        """PDFium's order is of no use where text runs both ways, so every character is placed."""
        word, boxes = self._text[start:end], list(map(self._box, range(start, end)))
        order = as_they_stand(word, [(box[0] + box[2]) / 2 for box in boxes])
        reach = accumulate([boxes[index][2] for index in order], max)
        gaps = [boxes[index][0] - right for index, right in zip(order[1:], reach, strict=False)]
        cuts = [n + 1 for n, gap in enumerate(gaps) if gap > font.size * 0.22]
        for first, stop in pairwise([0, *cuts, len(word)]):
            piece = order[first:stop]
            text = "".join([word[index] for index in piece])
            yield start + piece[0], text, _around([boxes[index] for index in piece])

    def _box(self, index: int) -> Box:
        box = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._page, index, box)
        return box.left, box.bottom, box.right, box.top

    def _font(self, index: int) -> _Font:
        owner = raw.FPDFText_GetTextObject(self._page, index)
        key = addressof(owner.contents) if owner else 0
        if key not in self._fonts:
            matrix, flags = self._matrix, c_int()
            raw.FPDFText_GetMatrix(self._page, index, matrix)
            size = abs(raw.FPDFText_GetFontSize(self._page, index)) * math.hypot(matrix.c, matrix.d)
            if not 2 < size < 1000:  # A font of bitmaps has a scale of its own.
                size = _FIELD_SIZE
            self._name.value = b""
            raw.FPDFText_GetFontInfo(self._page, index, self._name, sizeof(self._name), flags)
            turns = round(math.atan2(matrix.b, matrix.a) / math.pi * 2) % 4
            is_invisible = raw.FPDFTextObj_GetTextRenderMode(owner) == _INVISIBLE
            self._fonts[key] = _Font(size, _style_of(self._name.value), turns, is_invisible)
        return self._fonts[key]


@lru_cache(maxsize=1000)
def _style_of(font_name: bytes) -> int:
    name = font_name.decode("latin-1").rpartition("+")[2].lower()
    return sum(style for style, pattern in _STYLES.items() if pattern.search(name))


def _around(boxes: list[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _overlap(one: Box, other: Box, margin: float = 0) -> bool:
    is_beside = one[0] > other[2] + margin or other[0] > one[2] + margin
    return not (is_beside or one[1] > other[3] + margin or other[1] > one[3] + margin)


def _holds(area: Box, box: Box) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return area[0] <= x <= area[2] and area[1] <= y <= area[3]


def _annotations(page: PdfPage, *kinds: int) -> Iterator[tuple[Any, Box]]:
    rectangle = raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if raw.FPDFAnnot_GetSubtype(annotation) in kinds and not is_hidden:
            raw.FPDFAnnot_GetRect(annotation, rectangle)
            left, right = sorted((rectangle.left, rectangle.right))
            bottom, top = sorted((rectangle.bottom, rectangle.top))
            yield annotation, (left, bottom, right, top)
        raw.FPDFPage_CloseAnnot(annotation)


def _links(page: PdfPage) -> Iterator[tuple[Box, str]]:
    address = create_string_buffer(4096)
    for annotation, box in _annotations(page, raw.FPDF_ANNOT_LINK):
        action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
        address.value = b""
        raw.FPDFAction_GetURIPath(page.pdf, action, address, sizeof(address))
        reference = address.value.decode(errors="replace")
        if url := absolute(reference, reference):
            yield box, url


def _filled_in(page: PdfPage) -> Iterator[tuple[str, Box]]:
    """What was typed or ticked in a form, or typed onto the page."""
    for annotation, box in _annotations(page, raw.FPDF_ANNOT_FREETEXT):
        yield _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"), box
    form = page.pdf.formenv
    for field, box in _annotations(page, raw.FPDF_ANNOT_WIDGET) if form else ():
        kind = raw.FPDFAnnot_GetFormFieldType(form, field)
        if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            yield "☒" if raw.FPDFAnnot_IsChecked(form, field) else "☐", box
        elif kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
            options = range(raw.FPDFAnnot_GetOptionCount(form, field))
            chosen = [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, field, n)]
            labels = [_string(raw.FPDFAnnot_GetOptionLabel, form, field, n) for n in chosen]
            yield ", ".join(labels) or _string(raw.FPDFAnnot_GetFormFieldValue, form, field), box
        elif kind == raw.FPDF_FORMFIELD_TEXTFIELD:
            flags = raw.FPDFAnnot_GetFormFieldFlags(form, field)
            if not flags & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
                yield _string(raw.FPDFAnnot_GetFormFieldValue, form, field), box


def _string(getter: Callable[..., int], *arguments: object) -> str:
    buffer = (c_ushort * (getter(*arguments, None, 0) // 2 + 1))()
    getter(*arguments, buffer, sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _set_in(value: str, box: Box) -> list[Word]:
    """A value as one word on its field's first line."""
    left, top, right, bottom = box
    text = squeeze(value)
    middle = (top + bottom) / 2 if bottom - top < 3 * _FIELD_SIZE else top + _FIELD_SIZE
    right = min(right, left + len(text) * _FIELD_SIZE / 2)
    word = Word(in_reading_order(text), left, right, middle + _FIELD_SIZE * 0.3, _FIELD_SIZE)
    return [word] if text else []


def _strokes(page: PdfPage) -> Iterator[Box]:
    """The box around each straight stroke and each filled shape. The thin ones are rules."""
    fill, is_stroked = c_int(), c_int()
    for path, matrix in islice(_paths(page, None), _MOST_OBJECTS):
        raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
        for points in _outlines(path, matrix):
            corners = [(*point, *point) for point in points]
            if is_stroked:
                boxes = (_around(list(pair)) for pair in pairwise(corners))
                yield from (box for box in boxes if min(box[2] - box[0], box[3] - box[1]) < 1)
            elif fill and len(points) <= 5:
                yield _around(corners)


def _paths(owner: Any, outer: PdfMatrix | None) -> Iterator[tuple[Any, PdfMatrix]]:
    """Those of a page or, under the *outer* matrix, of a form that the page draws."""
    count, child = raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject
    if outer is not None:
        count, child = raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject
    own = raw.FS_MATRIX()
    for index in range(count(owner)):
        each = child(owner, index)
        kind = raw.FPDFPageObj_GetType(each)
        if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_FORM):
            raw.FPDFPageObj_GetMatrix(each, own)
            matrix = PdfMatrix.from_raw(own).multiply(outer or PdfMatrix())
            yield from _paths(each, matrix) if kind == raw.FPDF_PAGEOBJ_FORM else [(each, matrix)]


def _outlines(path: Any, matrix: PdfMatrix) -> list[list[tuple[float, float]]]:
    """The path's runs of straight segments."""
    x, y = c_float(), c_float()
    count = raw.FPDFPath_CountSegments(path)
    outlines: list[list[tuple[float, float]]] = []
    for index in range(count if count <= _MOST_SEGMENTS else 0):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return [outline for outline in outlines if len(outline) > 1]

"""What a page exists to tell, though it reads like no prose: a recipe's lists, a firm's address."""

import re
from collections.abc import Iterator

from crawlpolicy.document.text import tokens_of
from crawlpolicy.extraction.content.boilerplate import HEADINGS, is_link
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.class_names import COMMENTS, INGREDIENTS, NEVER_CONTENT
from crawlpolicy.extraction.page.outline import Line, Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage

_INGREDIENTS = re.compile(
    r"(?:ingr[eé]di[eë]n[tsz]\w*|zutaten|składniki|suroviny|hozzávalók|ainekset|malzemeler"
    r"|ингредиенты|υλικά|材料|食材|재료)\b",
    re.IGNORECASE,
)
_CONTACT_PAGE = re.compile(
    r"(?<![a-z])(?:[ck]onta[ck]?t|get.in.touch|(?:find|visit|reach).us|impressum|imprint|anfahrt"
    r"|coordonn|iletişim|kapcsolat|yhteystiedot|контакт|επικοινων)|お問い?合わ?せ|联系|聯絡|문의"
)
_DETAIL = re.compile(
    r"\w@[\w-]+\.\w|(?:\+|\b)\d[\d ()./–-]{6,18}\d\d|\b\d{4,5} [A-ZÀ-Ž]\w"
    r"|\b[A-Z]{2},? \d{5}|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\d,? (?:\w+ ){1,3}"
    r"(?:St|Street|Rd|Road|Ave|Avenue|Lane|Way|Drive|Blvd|Square)\b"
)
_NOT_SHOWN = Zone.NOSCRIPT | Zone.CODE
# So many lines may stand between two entries of one list.
_GAP = 4
_LONGEST_ENTRY = 250
_LARGEST_CARD = 15


def essential_lines(page: OutlinedPage) -> set[int]:
    found = set(_declared_recipe(page) or _shown_ingredients(page))
    if _is_contact_page(page):
        found.update(_contact_details(page))
    return {index for index in found if not page.outline.lines[index].zones & _NOT_SHOWN}


def _declared_recipe(page: OutlinedPage) -> list[int]:
    recipe = page.schema.first(vocabulary.RECIPE)
    if not recipe:
        return []
    steps = recipe.texts("recipeInstructions", inner="text")
    for section in recipe.things("recipeInstructions"):
        steps += section.texts("itemListElement", inner="text")
    ingredients = recipe.texts("recipeIngredient") or recipe.texts("ingredients")
    words = [tokens_of(line.text) for line in page.outline.lines]
    shown = list(_showing(words, ingredients)) or _shown_ingredients(page)
    return [*shown, *_showing(words, steps)]


def _showing(words: list[set[str]], texts: list[str]) -> Iterator[int]:
    """The stretches of lines that are made of the words of *texts*, each word only once."""
    wanted = tokens_of(" ".join(texts))
    matches = [index for index, own in enumerate(words) if len(own & wanted) > len(own) * 0.7]
    stretches: list[range] = []
    for index in matches:
        is_near = stretches and index - stretches[-1].stop < _GAP
        stretches.append(range(stretches.pop().start if is_near else index, index + 1))
    covered = {span: wanted & set().union(*(words[index] for index in span)) for span in stretches}
    missing = set(wanted)
    for span in sorted(stretches, key=lambda span: -len(covered[span])):
        if len(covered[span] & missing) > max(2, len(wanted) / 10):
            missing -= covered[span]
            yield from span


def _shown_ingredients(page: OutlinedPage) -> list[int]:
    """The lines of a box that is named so, or of the list under a heading that says so."""
    lines, boxes, roles = page.outline.lines, page.outline.boxes, page.roles
    found = []
    is_listing = False
    for index, line in enumerate(lines):
        if roles[line.box] & (NEVER_CONTENT | COMMENTS):
            is_listing = False
        elif len(line.text) < 40 and not line.link_length and _INGREDIENTS.match(line.text):
            is_listing = index + 2 < len(lines) and any(
                map(_is_entry, lines[index + 1 : index + 4])
            )
            found += [index] * is_listing
        elif is_listing or roles[line.box] & INGREDIENTS:
            is_title = boxes[line.box].tag in HEADINGS or line.text.endswith(":")
            is_part = any(map(_is_entry, lines[index : index + 2 + (not is_title)]))
            is_listing = is_listing and is_part and len(line.text) <= _LONGEST_ENTRY
            if is_listing or (roles[line.box] & INGREDIENTS and not is_link(line)):
                found.append(index)
    return found


def _is_entry(line: Line) -> bool:
    is_listed = line.zones & (Zone.LIST | Zone.TABLE) and not is_link(line)
    return len(line.text) <= _LONGEST_ENTRY and bool(is_listed or line.text[0].isnumeric())


def _is_contact_page(page: OutlinedPage) -> bool:
    name = page.address.path.rstrip("/").rpartition("/")[2] or page.address.query
    title = "" if page.headline is None else page.outline.lines[page.headline].text
    return any(len(text) < 40 and _CONTACT_PAGE.search(text.lower()) for text in (name, title))


def _contact_details(page: OutlinedPage) -> Iterator[int]:
    """Each phone number, e-mail address and postal address, with the small box around it."""
    lines, boxes = page.outline.lines, page.outline.boxes
    for index, line in enumerate(lines):
        box = boxes[line.box]
        if box.tag != "address" and not (len(line.text) < 400 and _DETAIL.search(line.text)):
            continue
        if "©" in line.text or (line.zones & Zone.HEADER and index < (page.headline or 0)):
            continue
        while box.parent and boxes[box.parent].end - boxes[box.parent].start <= _LARGEST_CARD:
            box = boxes[box.parent]
        around = range(max(box.start, index - _LARGEST_CARD), min(box.end, index + _LARGEST_CARD))
        yield from (each for each in around if each == index or not is_link(lines[each]))

"""How many records a listing says that it has. A wrong total holds deletions, so doubt is none."""

import re
from collections.abc import Iterator, Sequence

from turbohtml import Element

from crawlpolicy.document.pager import PAGE_WORD
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.outline import Outline, Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage
from crawlpolicy.extraction.records.draft import Draft
from crawlpolicy.extraction.values.prices import MONEY, plain_digits

_N = r"(?<![\d.,])(?:\d{1,3}(?:[,. '’]\d{3})+|\d{1,9})(?![.,]?\d)"
_OF = r"of|out of|von|sur|de|di|su|van|z|ze|av|af|из|з|iz|din|από|dari|من|מתוך|/"
_TO = r" ?[-–—~～〜] ?| (?:to|through|bis|à|a|al|tot|t/m|do|till|til|по|до) "
_RANGE_OF = re.compile(rf"(?P<first>{_N})(?:{_TO})(?P<last>{_N})(?P<gap>\D{{1,30}})(?P<total>{_N})")
_TOTAL_RANGE = re.compile(
    rf"(?P<total>{_N})(?P<gap>\D{{1,30}})(?P<first>{_N})(?:{_TO})(?P<last>{_N})"
)
_PART_OF = re.compile(rf"(?P<last>{_N})(?: [^\W\d]+)? (?:{_OF}) (?P<total>{_N})")
_SAYS_OF = re.compile(rf"(?<!\w)(?:{_OF})(?!\w)|[中共]")
_NOUNS = (
    r"results?|rows?|products?|items?|records?|entries|matches|listings?|jobs|hits|ergebnisse?n?"
    r"|treffer|produkte?|artikel|einträge|angebote|résultats?|produits?|articles?|annonces?"
    r"|resultados?|productos?|produtos?|artículos?|risultat[io]|prodott[io]|articoli|resulta[at]\w*"
    r"|producten|artikelen|wynik\w*|produkt\w+|výsledk\w+|träffar|tulosta|tuotetta|találat|termék"
    r"|sonuç|ürün|товар\w*|результат\w*|запис\w+|объявлени\w+|αποτελέσματα|προϊόντα|hasil|produk"
    r"|kết quả|sản phẩm|نتيجة|نتائج|תוצאות"
)
_COUNT = re.compile(rf"(?P<total>{_N}) ?(?:(?:{_NOUNS})\b|[件条條个個건개])")
_LABELLED = re.compile(
    rf"^(?:all |search )?(?:total(?: (?:{_NOUNS}))?|{_NOUNS}|found|найдено)"
    rf"(?: found)? ?[:(] ?(?P<total>{_N})"
)
_DOUBT = re.compile(
    r"about|approx|over\b|more than|up to|top\b|first|last|ungefähr|etwa|über|environ|plus de"
    r"|más de|около|более|[约約]|\d\+|\b(?:per|pro|par|por)\b|每|ずつ|cart|basket|bag\b|korb|panier"
    r"|carrito|корзин|compar|selected|review|stock|left\b"
)
_PAGES = re.compile(rf"(?<![^\W\d])(?:{PAGE_WORD})\W*$")
_HEAD_ROWS = (
    "thead > tr, :is(tr, [role=row]):has(> th, [role=columnheader]):not(:has(td)), "
    "[role=rowgroup]:has([role=columnheader]) > [role=row]:has(input)"
)
_LONGEST_LINE = 120


def stated_total(
    page: OutlinedPage, drafts: Sequence[Draft], *, is_whole: bool, counts_nouns: bool
) -> int | None:
    """*is_whole* says that there is no other page, and *counts_nouns* that "30 items" are these."""
    found = len(drafts)
    texts = list(_texts_beside(page, drafts))
    totals = {total for text in texts for total in _range_totals(text, found)}
    if not totals and counts_nouns:
        totals = set(_declared_totals(page, drafts)) or {
            total for text in texts for total in _counts(text)
        }
        # The number of records on this page, or a choice of how many to show, is no total.
        totals = {total for total in totals if total > found or (is_whole and total == found)}
    return totals.pop() if len(totals) == 1 and min(totals) >= found else None


def _texts_beside(page: OutlinedPage, drafts: Sequence[Draft]) -> Iterator[str]:
    records = {draft.source for draft in drafts if isinstance(draft.source, Element)}
    body = page.tree.select("body")[:1]
    for line in Outline(page.tree, body, skip_hidden=True).lines:
        if len(line.text) > _LONGEST_LINE or not any(map(str.isdigit, line.text)):
            continue
        if line.zones & (Zone.LINK | Zone.CONTROL | Zone.ASIDE):
            continue
        if records.isdisjoint(line.nodes[0].ancestors):
            text = " ".join(" ".join(node.data for node in line.nodes).split())
            yield plain_digits(text).lower()


def _range_totals(text: str, found: int) -> Iterator[int]:
    """From "1-24 of 300". A range as long as the page needs no word to be understood."""
    for match in filter(None, (_RANGE_OF.search(text), _TOTAL_RANGE.search(text))):
        if not (any(map(str.isalpha, match["gap"])) or match["gap"] == " / "):
            continue  # Such is a date, or a row of ranges to choose from.
        first, last, total = (_number(match[name]) for name in ("first", "last", "total"))
        is_vague = _DOUBT.search(f"{match['gap']}{text[match.end('total') - 1 :][:2]}")
        counts_pages = _PAGES.search(match["gap"]) or _PAGES.search(text[: match.start()])
        if is_vague or counts_pages or MONEY.search(text) or len(match["gap"].split()) > 3:
            return
        fits = last - first + 1 == found
        is_near = found <= last - first + 1 <= found * 2 and _SAYS_OF.search(match["gap"])
        if first <= last <= total and (fits or is_near):
            yield total
            return
    part = _PART_OF.search(text)
    if part and _number(part["last"]) == found and not _PAGES.search(text[: part.start()]):
        is_rating = _number(part["total"]) <= 10 and not _COUNT.search(text)
        if not (is_rating or _DOUBT.search(text)):
            yield _number(part["total"])


def _counts(text: str) -> Iterator[int]:
    if len(text) < 80 and not _DOUBT.search(text) and not MONEY.search(text):
        for match in (*_COUNT.finditer(text), *_LABELLED.finditer(text)):
            yield _number(match["total"])


def _declared_totals(page: OutlinedPage, drafts: Sequence[Draft]) -> Iterator[int]:
    for each in page.schema.all(vocabulary.LIST):
        count = each.text("numberOfItems") or ""
        if (
            count.isdecimal()
            and len(count) < 10
            and int(count) > len(each.things("itemListElement"))
        ):
            yield int(count)
    row = drafts[0].source if drafts else None
    if isinstance(row, Element) and (grid := row.closest("[aria-rowcount]")):
        heads = grid.select(_HEAD_ROWS)
        count = grid.attr("aria-rowcount") or ""
        if count.isdecimal() and len(count) < 10:
            yield int(count) - len({each.attr("aria-rowindex") or each for each in heads})


def _number(text: str) -> int:
    return int(re.sub(r"\D", "", text))

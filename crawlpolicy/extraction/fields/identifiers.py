"""The codes of a product: the shop's own (SKU), the trade's (GTIN) and the maker's (MPN)."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from crawlpolicy.document.text import line_of
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.labels import Labels
from crawlpolicy.extraction.page.outline import Zone
from crawlpolicy.extraction.page.schema import Thing

_NUMBER = r"(?:code|number|no|nr|num|id|ref|#|n[°º])"
_SKU_LABEL = (
    rf"sku(?: {_NUMBER})?|asin|(?:product|item|article|art|stock|catalog(?:ue)?|cat|web|style|ad"
    rf"|post|listing|lot|order)\.?[ -]?{_NUMBER}"
    r"|(?:artikel|bestell|produkt|vare|best\.)-? ?(?:nummer|nr|code)"
    r"|r[ée]f(?:[ée]r[eê]n[cz](?:e|ia)?)?(?: produit| article)?|numer referencyjny|indeks"
    r"|c[oó]d(?:igo|ice|e)?\.?(?: d[eo]l?)?(?: (?:produ\w+|prodotto|art[ií]c\w+))?"
    r"|id (?:d[eo]l? )?produ\w+|n[uú]m[eé]ro (?:d[e'’]|dell'|de l')? ?(?:art|ogg|obj)\w+"
    r"|k[oó]d(?: (?:produktu|zboží|tovaru|towaru))?|katalogové číslo|šifra(?: \w+)?|tootekood"
    r"|tuotenumero|cikkszám|(?:ürün|stok) kodu|артикул|арт|код(?: товар[ау])?"
    r"|κωδικός(?: προϊόντος)?|mã (?:sản phẩm|sp)|מק\"ט|رمز المنتج"
    r"|商品(?:番号|コード|编号|編號)|品番|货号|(?:상품|제품|딜) ?(?:번호|코드)"
)
_MPN_LABEL = (
    rf"mpn|(?:manufacturer(?:'s)?|mfr\.?|mfg\.?) (?:part )?{_NUMBER}|part {_NUMBER}|model {_NUMBER}"
    r"|hersteller-?(?:artikel)?(?:nummer|nr)|modellnummer|kod producenta|référence fabricant"
)
_GTIN_LABEL = r"(?:gtin|ean|upc|isbn)(?:[ -]?(?:8|1[0234])\b)?(?:[ -]code)?|bar ?code|штрих-?код"
_CODE = r"(?=[\w./-]*\d|(?-i:[A-Z]+-[A-Z]))([A-Za-z0-9][A-Za-z0-9_./-]{1,38}[A-Za-z0-9])(?![\w%])"
_SKU, _MPN, _GTIN = (
    re.compile(
        rf"(?<!\w)(?:{label})(?![^\W\d])[\s.:：#№\u200e\u200f-]{{0,6}}{_CODE}", re.IGNORECASE
    )
    for label in (_SKU_LABEL, _MPN_LABEL, _GTIN_LABEL)
)
_NOT_A_SKU = re.compile(
    r"(?:promo|coupon|discount|use|with|zip|postal|post|tax|hs|colou?r|manufacturer|ean|area)\W*$",
    re.I,
)
_SKU_ELEMENTS = (
    '[itemprop=sku], [class*="sku" i], [id*="sku" i], [class*="product-code"], '
    '[class*="product-id"], [class*="reference"]'
)
_SURE_LABEL = re.compile(rf"(?=sku|\w{{3}}.{{4}})(?:{_SKU_LABEL})\.?")
_LOOSE_CODE = re.compile(
    r"(?=.*\d)[\w./-]{1,20}(?: [\w./-]{1,12}){1,2}|\w{2,}(?:-\w+)+|[A-Z]{4,20}"
)
_WHOLE_CODE = re.compile(_CODE)
_ID_IN_URL = re.compile(
    r"(?<![A-Za-z\d])(?:[a-z]{1,3})?(\d{5,}|(?=[A-Z]*\d)[A-Z\d]{8,})(?![A-Za-z\d])"
)
_ID_PARAMETER = re.compile(r"(?:^|&)(?:p|product|item|goods|sku)_?(?:id|no)?=([\w-]{3,})", re.I)
_DIGIT = re.compile(r"\d|[A-Z]-[A-Z]")


def identifiers(page: ScoredPage, things: list[Thing]) -> dict[str, str | None]:
    """*things* are those that may declare the codes, the most telling first."""

    def declared(*names: str) -> str | None:
        return next(filter(None, (thing.text(*names) for thing in things)), None)

    texts = list(_short_texts(page))
    gtins = (
        declared("gtin13", "gtin", "gtin12", "gtin14", "gtin8", "isbn", "ean"),
        page.meta("product:ean", "product:upc", "product:gtin", "og:upc", "og:ean"),
        _labelled(_GTIN, texts),
    )
    digits = (re.sub(r"[ -]", "", code) for code in gtins if code)
    return {
        "sku": _sku(
            page, declared("sku") or declared("productGroupID"), declared("productID"), texts
        ),
        "gtin": next((code for code in digits if code.isdecimal() and 8 <= len(code) <= 14), None),
        "mpn": declared("mpn") or page.meta("product:mfr_part_no") or _labelled(_MPN, texts),
    }


def _sku(page: ScoredPage, declared: str | None, key: str | None, texts: list[str]) -> str | None:
    if declared and not _is_code(declared, page):
        declared = None
    if declared and any(declared in text for text in texts):
        return declared
    # What a shop shows its customers as the code beats a database key that it shows to nobody.
    labelled = _labelled(_SKU, texts)
    if declared:
        return labelled if labelled and declared.isdecimal() else declared
    other = key or page.meta("product:retailer_item_id", "product:sku")
    shown = labelled or _stated(page) or _marked(page)
    return shown or (other and other.removeprefix("sku:")) or _from_url(page)


def _is_code(text: str, page: ScoredPage) -> bool:
    """Shops that have no code fill the property with the product's name or address."""
    is_name = " " in text and text.lower() == (page.title or "").lower()
    return not is_name and "://" not in text and text.strip("0- ") != ""


def _short_texts(page: ScoredPage) -> Iterator[str]:
    """The lines that may hold a code, each after the line before it, which may be its label."""
    lines = page.outline.lines
    anchor = page.headline or 0
    following = range(anchor, min(len(lines), anchor + 400))
    for index in (*following[:30], *range(anchor - 1, max(0, anchor - 12), -1), *following[30:]):
        line = lines[index]
        is_own = not (line.zones & Zone.LINK or index in page.foreign)
        if is_own and len(line.text) < 200 and _DIGIT.search(line.text):
            before = lines[index - 1].text if index else ""
            yield f"{before} {line.text}" if len(before) < 30 and len(line.text) < 40 else line.text


def _labelled(pattern: re.Pattern[str], texts: list[str]) -> str | None:
    for text in texts:
        match = pattern.search(text)
        if match and not (pattern is _SKU and _NOT_A_SKU.search(text, 0, match.start())):
            return match[1]
    return None


def _stated(page: ScoredPage) -> str | None:
    """After a label that leaves no doubt, a code may have spaces in it, or no digit."""
    value = page.view(Labels).get(_SURE_LABEL)
    return value if value and _LOOSE_CODE.fullmatch(value) else None


def _marked(page: ScoredPage) -> str | None:
    for element in page.tree.select(_SKU_ELEMENTS)[:5]:
        text = element.attr("content") or line_of(element)
        if _WHOLE_CODE.fullmatch(text) and not element.closest("a"):
            return text
    return None


def _from_url(page: ScoredPage) -> str | None:
    """A number in the URL, if the page uses it as a value of its own too."""
    url = page.address
    codes: list[str] = (
        _ID_PARAMETER.findall(url.query) + _ID_IN_URL.findall(unquote(url.path))[::-1]
    )
    for code in codes[:3]:
        is_shown = any(code in line.text for line in page.outline.lines)
        if is_shown or page.tree.xpath("boolean(//@*[. = $code])", code=code):
            return code
    return None

"""Who published a page, and when."""

import re
from itertools import pairwise

from turbohtml import Element

from crawlpolicy.extraction.reading import Reading
from crawlpolicy.extraction.schema import Thing
from crawlpolicy.extraction.text import text_of

_AUTHOR_METAS = ("citation_author", "author", "article:author", "parsely-author", "dc.creator")
_PUBLISHED_METAS = """article:published_time og:article:published_time og:published_time
    citation_publication_date citation_date parsely-pub-date pubdate publishdate publish_date
    publish-date dc.date.issued dcterms.issued dcterms.created dc.date date
    video:release_date""".split()  # noqa: SIM905
_BYLINES = (
    '[rel~=author], [itemprop~=author], [class*="author" i], [class*="byline" i], '
    'a[href*="/author"]'
)
_ELSEWHERE = "nav, aside, [id^=comment], [class^=comment], [class^=related], body > footer"
# An aside near the headline may well hold the article's own date, but not in a list.
_OTHER_TEXTS = "aside li, :is([id^=comment], [class^=comment], [class^=related]):not(:has(h1))"
_BY = r"(?:(?:written|posted|articles|words|story|text|published|uploaded) )?"
_BY += r"(?:by|von|par|por|door|av|auth?or|автор)"
_LEAD_IN = re.compile(rf"{_BY}\b:?\s*", re.IGNORECASE)
_SIGNED = re.compile(rf"(?:^|[|·•,] |\d )(?i:{_BY}):? (.+)")
_AFTER_NAMES = re.compile(
    r"\s*(?:[|·•(/]| [-–—] |\b(?:on|in|am|le|el|[Uu]pdated|[Pp]ubli(?:shed|é|cado))\b|\d).*"
)
_MONTH_AT_END = re.compile(r",? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w*\.? \d.*")
_BETWEEN_NAMES = re.compile(r",? (?:and|und|et|&) |, (?=\S+ \S)|; ")
_NOT_A_NAME = re.compile(
    r"(?i)\d+|(?:about )?(?:the )?authors?|posted|mon|tue|wed|thu|fri|sat|sun|(?:sign|log) ?in\b.*"
    r"|\w+(?:\.\w+){2,}|(?:staff|senior|contributing|managing) (?:writer|reporter|editor)"
)
_UPDATED = re.compile(r"updat|modifi|aktualis|mis à jour|actualiz|edited", re.IGNORECASE)
_DATE_IN_PATH = re.compile(r"/(20\d\d)[/-]([01]\d)[/-]([0-3]\d)(?!\d)")


def authors(page: Reading, thing: Thing) -> list[str]:
    declared = thing.texts("author") or thing.texts("creator")
    # Only a lone person's name may really be a whole byline.
    objects = thing.things("author")
    whole = [each.text("name") for each in objects if objects[1:] or _is_body(each)]
    for names in (declared, *(page.metas.get(name, ()) for name in _AUTHOR_METAS)):
        parts = (
            [name] if name in whole else _BETWEEN_NAMES.split(_without_lead_in(name))
            for name in names
        )
        found = list(dict.fromkeys(name for part in parts for name in part if _may_be_name(name)))
        if found:
            # Publishing systems fill the meta tag with the site's name or an account's.
            is_doubtful = not declared and (found == [page.site_name] or " " not in found[0])
            return (_shown_authors(page) if is_doubtful else []) or found
    return _shown_authors(page)


def date_published(page: Reading, thing: Thing) -> str | None:
    declared = (
        thing.text("datePublished", "uploadDate", "datePosted", "dateCreated"),
        page.meta(*_PUBLISHED_METAS),
        *(each.text("datePublished") for each in page.schema.subjects[:10]),
    )
    if found := next(filter(None, map(page.date, declared)), None) or _shown_date(page, False):
        return found
    in_path = _DATE_IN_PATH.search(page.address.path)
    return page.date("-".join(in_path.groups())) if in_path else None


def date_modified(page: Reading, thing: Thing) -> str | None:
    declared = thing.text("dateModified"), page.meta("article:modified_time", "og:updated_time")
    return next(filter(None, map(page.date, declared)), None) or _shown_date(page, True)


def _shown_authors(page: Reading) -> list[str]:
    for element in page.tree.select(_BYLINES)[:15]:
        if element.tag in ("body", "html", "article") or element.closest(_ELSEWHERE):
            continue
        inner = element.select('[rel~=author], [class*="name" i], a[href*="author"]')
        texts = [text_of(each) for each in inner[:6] or [element]]
        if found := [name for text in texts if len(text) < 200 for name in _names(text)]:
            return list(dict.fromkeys(found))
    nearby = page.around_headline(4, 12)
    for line, following in pairwise(nearby):
        if _LEAD_IN.fullmatch(line.text) and (found := _names(following.text)):
            return found
    for line in nearby:
        is_candidate = len(line.text) < 150 and line.text != page.title
        if is_candidate and (signed := _SIGNED.search(line.text)) and (found := _names(signed[1])):
            return found
    return []


def _names(byline: str) -> list[str]:
    if signed := _SIGNED.search(byline):
        byline = signed[1]
    first = _without_lead_in(byline).partition("\n")[0]
    names = _BETWEEN_NAMES.split(_AFTER_NAMES.sub("", _MONTH_AT_END.sub("", first)).strip(" ,.:-"))
    return [
        n
        for n in names
        if _may_be_name(n) and n.count(" ") < 4 and not (" " in n and n[0].islower())
    ]


def _is_body(author: Thing) -> bool:
    return any(kind.endswith(("organization", "corporation")) for kind in author.types)


def _without_lead_in(text: str) -> str:
    lead_in = _LEAD_IN.match(text)
    return text[lead_in.end() :] if lead_in else text


def _may_be_name(text: str) -> bool:
    return 1 < len(text) < 80 and "/" not in text and not _NOT_A_NAME.fullmatch(text)


def _shown_date(page: Reading, of_update: bool) -> str | None:
    for line in page.around_headline(6, 16):
        if len(line.text) > 160 or line.text == page.title:
            continue
        if page.outline.boxes[line.box].element.closest(_OTHER_TEXTS):
            continue
        update = _UPDATED.search(line.text)
        cut = update.start() if update else len(line.text)
        text = line.text[cut:] if of_update else line.text[:cut]
        for node in line.nodes:
            parent = node.parent
            time = parent.closest("time[datetime]") if isinstance(parent, Element) else None
            if time and node.data.strip() in text and (found := page.date(time.attr("datetime"))):
                return found
        is_sentence = line.text.endswith(".") and len(line.text) >= 60
        if not is_sentence and (found := page.date(text)):
            return found
    marked = (
        "[itemprop=dateModified]"
        if of_update
        else "[itemprop=datePublished], time.published, article time[datetime]"
    )
    element = page.tree.select_one(marked)
    if element is None or element.closest(_ELSEWHERE):
        return None
    return page.date(element.attr("datetime") or element.attr("content") or element.text)

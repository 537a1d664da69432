"""When a page was published, and when it was last changed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from turbohtml import Element

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.byline import Byline, names_around, spaced
from crawlpolicy.extraction.page.outline import Line, Zone
from crawlpolicy.extraction.page.schema import Thing
from crawlpolicy.extraction.values.date_words import folded
from crawlpolicy.extraction.values.dates import DateMatch
from crawlpolicy.extraction.values.relative_dates import RelativeDate

# The surest first.
_PUBLISHED_METAS = [
    re.compile(pattern)
    for pattern in (
        r"published_time|citation_(?:publication_)?date",
        r"pub(?:lish(?:ed)?|lication)?[-_.:]?(?:date|time|at|on)|date[-_.]?publish|published$"
        r"|issued$|created?(?:[-_]?(?:at|date|time))?$|release_date",
        r"(?:^|[.:])date$",
    )
]
_MODIFIED_METAS = ("article:modified_time", "og:updated_time", "dcterms.modified")
_MARKED = (
    "time, abbr.published, [itemprop~=datePublished], [itemprop~=dateCreated], "
    "[itemprop~=dateModified], [itemprop*=publish][content]"
)
_UPDATED = re.compile(
    folded(
        r"updat|modifi|edited|revised|aktualis|geändert|bearbeitet|änderung|mise? à jour|actualiz"
        r"|atualiz|aggiorna|bijgewerkt|aktualiz|uppdater|opdater|oppdater|päivitetty|güncelle"
        r"|обновл|оновл|изменен|ενημέρωση|更新|修改|수정|تحديث"
    )
)
_PUBLISHED = re.compile(
    folded(
        r"publi|posted|written|created|veröffentlicht|erstellt|geschrieben|verfasst|erschienen"
        r"|datum|mise? en ligne|stand:|date:|fecha|pubblicat|geplaatst|dodano|julkaistu|yayın"
        r"|опубликов|дата|δημοσ|发布|發布|發佈|发表|时间|時間|日期|公開|投稿|입력|등록|نشر"
    )
)
_PUBLISHED_NAME = re.compile(r"publi|posted|created|(?:entry|post|article|news)[-_]*(?:date|time)")
_DATE_NAME = re.compile(r"date|datum|time|meta|byline|fecha")
_MODIFIED_NAME = re.compile(r"modif|updat")
_IN_SCRIPT = re.compile(
    r"""ub(?:lish(?:ed)?|lication)?(?:_?(?:[dD]ate|[aA]t|[tT]ime))?\\?["']?\s*[:=]\s*\\?["']"""
    r"(\d{4}-\d\d-\d\d[\dT:.+Z-]*)"
)
_YEAR = re.compile(r"\d(?:\d{3}|[./]\d\d?[./]\d\d)")
_NUMBER = re.compile(r"(?<![\d:])\d\d?(?![\d:])")
_DIGIT = re.compile(r"\d")
_DAY_IN_PATH = re.compile(
    r"(?<![\da-z])((?:199|20[0-3])\d)([/_-]?)([01]\d)(?:\2|/)([0-3]\d)(?![\da-z])"
)
_MONTH_IN_PATH = re.compile(r"/(20[0-3]\d)/([01]\d)/")
# What systems write where they have no date.
_PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01", "1899-12-30")
_LONGEST_LINE = 220
# How far into a paragraph its date may stand.
_DATELINE = 70
_POSSIBLE = -0.3
_PLAUSIBLE = 1.0
_SURE = 3.0


@dataclass(frozen=True, slots=True)
class ShownDate:
    """A date on the page, and how likely it is to be the page's own."""

    value: str
    score: float
    is_update: bool
    #: The same for the dates of a list of teasers or comments.
    style: str


def date_published(page: ScoredPage, thing: Thing) -> str | None:
    metas = (
        values[0]
        for pattern in _PUBLISHED_METAS
        for name, values in page.metas.items()
        if pattern.search(name)
    )
    declared = (
        thing.text("datePublished", "uploadDate", "datePosted", "dateCreated"),
        *metas,
        *(each.text("datePublished") for each in page.schema.subjects[:10]),
    )
    found = _first_plausible(page, declared)
    if found and _is_confirmed(page, found):
        return found
    in_path = _day_in_path(page)
    candidates = [each for each in page.view(_shown_dates) if not each.is_update]
    shown = _best(candidates)
    if found:
        is_shown = any(each.value[:10] == found[:10] for each in candidates)
        # A site that is built anew gives that moment as both of a page's dates.
        modified = _first_plausible(page, [thing.text("dateModified")])
        least = _PLAUSIBLE if modified and modified[:10] <= found[:10] else _SURE
        if shown and shown.score >= least and not is_shown and _corrects(shown.value, found):
            return shown.value
        return in_path if in_path and not is_shown and _is_local_day(in_path, found) else found
    if shown and isinstance(shown.value, RelativeDate):
        # "2 years ago" is only a rough guide to the day.
        return in_path or _scripted_date(page) or shown.value
    if shown and (shown.score >= _SURE or not in_path or shown.value.startswith(in_path)):
        return shown.value
    return in_path or _only_date(candidates) or _scripted_date(page)


def date_modified(page: ScoredPage, thing: Thing) -> str | None:
    declared = thing.text("dateModified"), page.meta(*_MODIFIED_METAS)
    if found := _first_plausible(page, declared):
        return found
    lines = (page.outline.lines[index].text for index in page.view(Byline).indexes())
    nearby = " ".join([text for text in lines if len(text) < _LONGEST_LINE])
    is_marked = any(each.attr("itemprop") == "dateModified" for each in page.elements("itemprop"))
    if not (is_marked or _UPDATED.search(folded(nearby))):
        return None
    shown = _best(each for each in page.view(_shown_dates) if each.is_update)
    if shown is None:
        return None
    return shown.value


def is_plausible(page: ScoredPage, value: str) -> bool:
    """Whether something can have been written on that day."""
    if value.startswith(_PLACEHOLDERS):
        return False
    now = page.dates.now
    # The site's day may be ahead of the crawler's.
    return now is None or value[:10] <= (now + timedelta(1)).date().isoformat()


def marked_date(page: ScoredPage, element: Element) -> str | None:
    """The date that an element such as `time` gives to machines."""
    values = (element.attr(name) for name in ("datetime", "content", "title"))
    return _first_plausible(page, values)


def _is_confirmed(page: ScoredPage, declared: str) -> bool:
    """A quick look for the declared day beside the headline, which spares a search for others."""
    day, year = int(declared[8:10]), declared[:4]
    for line in page.around_headline(6, 16):
        is_stamp = year in line.text and len(line.text) < _LONGEST_LINE
        if is_stamp and day in map(int, _NUMBER.findall(line.text)):
            return True
    return any(
        (each.attr("datetime") or "")[:10] == declared[:10] for each in page.elements("time")
    )


def _corrects(shown: str, declared: str) -> bool:
    """Whether the byline's day is the better one.

    A later day is that of an update. But a site that is built anew may declare the day of that,
    and a moment in UTC may fall on another day than it does where the site is.
    """
    if isinstance(shown, RelativeDate):
        return False
    is_swapped = shown[5:10] == f"{declared[8:10]}-{declared[5:7]}"
    return (shown[:10] < declared[:10] and not is_swapped) or _is_local_day(shown, declared)


def _is_local_day(day: str, moment: str) -> bool:
    """Whether a *moment* in UTC falls on that other day in some time zone."""
    days = (date.fromisoformat(day[:10]) - date.fromisoformat(moment[:10])).days
    return moment.endswith(("Z", "+00:00")) and days == (1 if moment[11:13] >= "12" else -1)


def _first_plausible(page: ScoredPage, texts: Iterable[str | None]) -> str | None:
    values = (page.date(text) for text in texts if text)
    return next((value for value in values if value and is_plausible(page, value)), None)


def _only_date(dates: list[ShownDate]) -> str | None:
    """A stamp far from the byline's usual places will do, if no other competes with it."""
    own = [each for each in dates if each.score > _POSSIBLE]
    if len({each.value[:10] for each in own}) == 1:
        return own[0].value
    return None


def _scripted_date(page: ScoredPage) -> str | None:
    """The day that the page hands to its scripts, if it hands them only one."""
    scripts = page.elements("script")
    found = [match[1] for each in scripts for match in _IN_SCRIPT.finditer(each.text, 0, 100_000)]
    if len({each[:10] for each in found}) == 1:
        return _first_plausible(page, found)
    return None


def _day_in_path(page: ScoredPage) -> str | None:
    match = _DAY_IN_PATH.search(page.address.path)
    if match is None:
        return None
    return _first_plausible(page, [f"{match[1]}-{match[3]}-{match[4]}"])


def _best(dates: Iterable[ShownDate]) -> ShownDate | None:
    plausible = (each for each in dates if each.score >= _PLAUSIBLE)
    return max(plausible, key=lambda each: each.score, default=None)


def _shown_dates(page: ScoredPage) -> list[ShownDate]:
    byline = page.view(Byline)
    found = [*_in_elements(page, byline), *_in_lines(page, byline)]
    styles = Counter(style for style, _ in {(each.style, each.value[:10]) for each in found})
    month = _MONTH_IN_PATH.search(page.address.path)
    judged = []
    for each in found:
        score = each.score - 1.2 * (styles[each.style] > 2)
        if month:
            score += 2.0 * each.value.startswith(f"{month[1]}-{month[2]}") - 1.0
        judged.append(ShownDate(each.value, score, each.is_update, each.style))
    return judged


def _in_elements(page: ScoredPage, byline: Byline) -> Iterator[ShownDate]:
    for element in page.tree.select(_MARKED)[:30]:
        value = marked_date(page, element) or _first_plausible(page, [element.text])
        if value is None:
            continue
        index = byline.index_of(element)
        own = f"{element.attr('class')} {element.attr('itemprop')}".lower()
        label = ""
        if index is not None:
            label = _label(page, index, squeeze(element.text))
        says_published = _PUBLISHED_NAME.search(own) or _PUBLISHED.search(label)
        score = byline.fit(index, element) + 1.2 + 1.5 * bool(says_published)
        if _MODIFIED_NAME.search(own) and not says_published:
            score -= 0.5
        is_update = _is_update(label) or ("datemodified" in own and "publi" not in own)
        yield ShownDate(value, score, is_update, f"{element.tag} {own}")


def _in_lines(page: ScoredPage, byline: Byline) -> Iterator[ShownDate]:
    lines, boxes = page.outline.lines, page.outline.boxes
    near = set(byline.indexes())
    for index, line in enumerate(lines[:1500]):
        box = boxes[line.box]
        if line.zones & Zone.CODE or (index == page.headline and len(line.nodes) == 1):
            continue
        if index not in near and (len(line.text) > 80 or not _YEAR.search(line.text)):
            continue
        if index not in near and not (
            _DATE_NAME.search(f"{line.names} {box.names}".lower())
            or _PUBLISHED.search(folded(line.text))
        ):
            continue
        text = line.text[:_DATELINE]
        if len(line.text) <= _LONGEST_LINE:
            text = spaced(line)
        for match in page.dates.find(text):
            if match.value is None or not is_plausible(page, match.value):
                continue
            shown = text[match.start : match.end]
            label = _label(page, index, shown)
            node = next((each for each in line.nodes if shown[:4] in each.data), line.nodes[0])
            names = names_around(node, 3)
            score = byline.fit(index, box.element) - _prose(line, text, match)
            if _PUBLISHED_NAME.search(names) or _PUBLISHED.search(label) or _is_update(label):
                score += 1.8
            elif _DATE_NAME.search(names):
                score += 0.9
            elif index < byline.top and _is_today(page, match.value):
                continue  # The masthead's clock.
            score -= 0.5 * match.is_relative + 1.0 * ("caption" in names)
            yield ShownDate(match.value, score, _is_update(label), f"{box.tag} {names}")


def _is_today(page: ScoredPage, value: str) -> bool:
    now = page.dates.now
    return now is not None and value[:10] >= (now - timedelta(hours=12)).date().isoformat()


def _prose(line: Line, text: str, match: DateMatch) -> float:
    """How much the date looks like part of a sentence, which tells of some other event."""
    before, after = text[: match.start].rstrip(), text[match.end :].lstrip()
    is_dateline = len(before) < 30 and (after[:1] in "-–—:|)" or not before)
    if is_dateline:
        return 0.3 * bool(before or after)
    is_sentence = len(text) >= 60 and (text.endswith((".", "。")) or len(line.text) > _LONGEST_LINE)
    return min(len(before) + len(after), 150) / 100 + 4.0 * is_sentence


def _label(page: ScoredPage, index: int, shown: str) -> str:
    """The words just before a date, which may stand on a line of their own."""
    lines = page.outline.lines
    before = lines[index].text.partition(shown or "\0")[0]
    above = lines[index - 1].text
    if not before and index and len(above) < 25 and not _DIGIT.search(above):
        before = above
    return folded(re.split(r"\d{4}", before)[-1][-40:])


def _is_update(label: str) -> bool:
    return _UPDATED.search(label) is not None

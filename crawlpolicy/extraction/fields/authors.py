"""Who wrote a page: what it declares, checked against the byline that it shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from turbohtml import Element

from crawlpolicy.document.text import squeeze, text_of, words
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.byline import Byline, names_around
from crawlpolicy.extraction.page.outline import Line, Zone
from crawlpolicy.extraction.page.schema import Thing
from crawlpolicy.extraction.values import names
from crawlpolicy.extraction.values.date_words import folded

_METAS = """citation_author author article:author parsely-author dc.creator dcterms.creator
    sailthru.author byl og:article:author""".split()  # noqa: SIM905
_WHOLE_PAGES = words("webpage medicalwebpage itempage recipe howto creativework blog")
_PROFILE = re.compile(
    r"[/?_](?:auth?ors?|autor(?:en|es|in|e)|auteurs?|staff|people|profiles?|contributors?|writers?"
    r"|journalists?|team|redakt\w+|by|users?|members?)[/=]\W?\w"
)
_MARKED = (
    '[rel~=author], [itemprop~=author], [class*="byline" i], [class*="writer"], '
    '[class*="aut" i]:is([class*="author" i], [class*="autor" i], [class*="auteur"]), '
    '[data-testid*="author" i], a[href*="/aut"]:is([href*="/author"], [href*="/autor"])'
)
_NAME_INSIDE = '[rel~=author], [class*="name" i], [itemprop=name], .fn, a[href*="/aut"]'
_TOPIC = re.compile(r"categor|kategor|rubri|topic|section|\btags?\b|breadcrumb|kicker|label|locat")
_OTHER_CREDIT = re.compile(r"photo|foto|image|caption|credit|copyright|review|quote|testimonial")
_OTHER_ROLE = re.compile(
    r"(?:(?:\w+ly )?(?:reviewed|edited|checked|verified|translated|updated)|fact.check\w*"
    r"|photo\w*|illustrat\w+)\s+by\b:?|reviewer|editor:",
    re.IGNORECASE,
)
_WRITTEN_BY = re.compile(r"written by|(?:auth?or|autorin|auteur|автор) ?:|作者", re.IGNORECASE)
_AUTHOR_LINK = 'a[rel~=author], a[href*="/author/"], a[href*="/autor/"], a[href*="?author="]'
_JOINS = re.compile(r", | (?:and|und|et|&|y|e|i|и) ")
_CAPITALS = re.compile(r"[^\Wa-z\d]\S* (?:\w{1,3} ){0,2}[^\Wa-z\d]")
_POSSIBLE = 1.6
_PLAUSIBLE = 2.2
_CLEAR = 3.5
# A byline as clear as this beats a declared name, which is often that of an editor's account.
_SURE = 5.0


@dataclass(frozen=True, slots=True)
class Credit:
    """Names that the page shows together, and how likely they are to be its authors."""

    names: list[str]
    score: float
    #: Whether a word such as "and" joins them. Other names near an author's are often editors'.
    is_joint: bool = False


_NOBODY = Credit([], 0)


def authors(page: ScoredPage, thing: Thing) -> list[str]:
    stated = []
    declared = []
    for found in filter(None, _declared(page, thing)):
        stated.append(found)
        if not _is_site(page, found):
            declared = found
            break
    if declared and _is_whole_byline(page, declared):
        return declared
    # A bare name is too weak a sign to displace a declared person.
    has_person = any(map(names.looks_like_person, declared))
    credits = _plausible([each for each in _credits(page, not has_person) if each.names])
    shown = max(credits, key=lambda each: each.score - _is_site(page, each.names), default=None)
    rivals = {each.names[0] for each in credits}.difference(shown.names[1:] if shown else ())
    # Many names and no clear byline make a list of the site's writers.
    if shown is None or (len(rivals) > 2 and shown.score < _CLEAR and not shown.is_joint):
        return declared or next(iter(stated), [])
    if not declared:
        is_person = all(map(names.looks_like_person, shown.names))
        if stated and shown.score < _SURE - 2 * is_person:
            return stated[0]
        return shown.names
    if _is_site(page, shown.names) or not all(map(names.looks_like_person, shown.names)):
        return declared
    if _keys(declared) < _keys(shown.names) and (shown.is_joint or shown.score >= _SURE):
        return shown.names
    is_confirmed = any(_is_among(name, each.names) for each in credits for name in declared)
    if _keys(declared) == _keys(shown.names) and "_" in declared[0]:
        return shown.names
    is_account = not has_person and "," not in declared[0]
    if not is_confirmed and (is_account or shown.score >= _SURE):
        return shown.names
    return declared


def _plausible(credits: list[Credit]) -> list[Credit]:
    """A person far from the byline's usual places will do, if no other competes for the page."""
    possible = [each for each in credits if each.score >= _POSSIBLE]
    plausible = [each for each in possible if each.score >= _PLAUSIBLE]
    people = {name for each in possible for name in each.names}
    if not plausible and len(people) == 1 and names.looks_like_person(people.pop()):
        return possible
    return plausible


def _is_whole_byline(page: ScoredPage, declared: list[str]) -> bool:
    """Whether the names stand by the headline with none joined on, which spares a search."""
    last = declared[-1].lower()
    for line in page.around_headline(8, 20):
        before, name, after = line.text[:200].lower().partition(last)
        if name and " " in name:
            return bool(declared[1:]) or not (_JOINS.match(after) or _JOINS.search(before[-5:]))
    return False


def _declared(page: ScoredPage, thing: Thing) -> Iterator[list[str]]:
    yield _of_thing(page, thing)
    for subject in page.schema.subjects[:10]:
        if not subject.types.isdisjoint(_WHOLE_PAGES):
            yield _of_thing(page, subject)
    for meta in _METAS:
        values = page.metas.get(meta, ())
        found = [name for value in values for name in names.declared_names(value, page.dates)]
        # The tag dates from when it named whoever had built the site.
        yield [name for name in dict.fromkeys(found) if not names.is_company(name)]
    if names.LEAD_IN.fullmatch(page.meta("twitter:label1") or "-"):
        yield names.declared_names(page.meta("twitter:data1") or "", page.dates)


def _of_thing(page: ScoredPage, thing: Thing) -> list[str]:
    objects = thing.things("author")
    # Only a lone person's name may really be a whole byline.
    whole = [each.text("name") for each in objects if objects[1:] or _is_organisation(each)]
    found = []
    texts = thing.listed("author")
    if not all(map(names.looks_like_person, texts)):
        texts = thing.texts("author")
    for text in texts or thing.texts("creator"):
        if text not in whole:
            found += names.declared_names(text, page.dates)
        elif names.may_be_name(text, page.dates):
            found.append(text)
    return list(dict.fromkeys(found))


def _is_organisation(author: Thing) -> bool:
    return any(kind.endswith(("organization", "corporation")) for kind in author.types)


def _is_site(page: ScoredPage, found: list[str]) -> bool:
    """Publishing systems give the site's own name where nobody has filled in an author's."""
    key = _key(found[0])
    host = max((page.address.hostname or "").split(".")[:-1], key=len, default="")
    publisher = page.schema.first(frozenset({"organization", "newsmediaorganization"}))
    sites = {_key(each) for each in (page.site_name, host, publisher.text("name")) if each}
    return len(found) == 1 and any(
        key == site or (len(site) > 3 and site in key) or (len(key) > 3 and site.startswith(key))
        for site in sites
    )


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, folded(name)))


def _keys(found: list[str]) -> set[str]:
    return set(map(_key, found))


def _is_among(name: str, others: list[str]) -> bool:
    key = _key(name)
    return any(
        key == other or (" " in name and (key in other or other in key)) for other in _keys(others)
    )


def _credits(page: ScoredPage, with_bare_names: bool) -> Iterator[Credit]:
    byline = page.view(Byline)
    for element in page.tree.select(_MARKED)[:25]:
        if element.tag not in ("body", "html", "article", "img", "meta", "link"):
            yield _marked(page, byline, element)
    lines = page.outline.lines
    near = byline.indexes()
    for index in near:
        line = lines[index]
        is_title = index == page.headline or line.text == page.title
        if len(line.text) < 200 and not is_title and not line.zones & Zone.CONTROL:
            if credit := _in_line(page, byline, index):
                yield credit
            elif with_bare_names:
                yield _unsigned(page, byline, index)
    for index in set(range(byline.top, min(len(lines), byline.end + 30))).difference(near):
        if len(lines[index].text) < 100 and _WRITTEN_BY.match(lines[index].text):
            yield _in_line(page, byline, index) or _unsigned(page, byline, index)


def _marked(page: ScoredPage, byline: Byline, element: Element) -> Credit:
    """An element that its class or its link calls a byline."""
    own = (element.attr("class") or "").lower()
    if _OTHER_CREDIT.search(own) or element.closest("figcaption, blockquote"):
        return _NOBODY
    fit = byline.fit(byline.index_of(element), element)
    if fit < -1.5:
        return _NOBODY
    text = text_of(element)
    if names.is_photo_credit(text) or _OTHER_ROLE.match(text):
        return _NOBODY
    text = _OTHER_ROLE.split(text[:400])[0]
    inner = [
        each for each in element.select(_NAME_INSIDE)[:12] if not each.select_one(_NAME_INSIDE)
    ]
    found = []
    for part in map(text_of, inner):
        if part in text:
            found += names.shown_names(part, page.dates)
    whole = _ending_with_links(names.shown_names(text[:200], page.dates), element)
    if not found or (_keys(found) < _keys(whole) and all(map(names.looks_like_person, whole))):
        found = whole
    found = list(dict.fromkeys(found))
    is_linked = bool(element.closest(_AUTHOR_LINK) or element.select_one(_AUTHOR_LINK))
    is_named = bool(inner) or "name" in own
    is_person = all(map(names.looks_like_person, found))
    score = fit + 0.6 + max(1.2 * is_person + 0.8 * is_named, 2.2 * is_linked) + 0.1 * len(found)
    if not (is_person or is_linked) and len(text) > 100:
        score -= 1.5
    return Credit(found, score, _are_joined(found, text))


def _in_line(page: ScoredPage, byline: Byline, index: int) -> Credit | None:
    """None if no word such as "By" announces a name."""
    line = page.outline.lines[index]
    element = page.outline.boxes[line.box].element
    signed = _ending_with_links(_signed(page, index), element)
    if not signed:
        return None
    if _OTHER_CREDIT.search(names_around(line.nodes[0], 2)) or names.is_photo_credit(line.text):
        return _NOBODY
    score = byline.fit(index, element) + 1.2 + 1.2 * all(map(names.looks_like_person, signed))
    if index and _OTHER_ROLE.fullmatch(page.outline.lines[index - 1].text):
        return _NOBODY
    return Credit(signed, score, _are_joined(signed, line.text))


def _ending_with_links(found: list[str], element: Element) -> list[str]:
    """A name that starts in a link ends with it, though no mark may part it from the next words."""
    if not found:
        return found
    linked = [squeeze(link.text) for link in element.select("a")[:8]]
    starts = [text for text in linked if len(text) > 3]
    return [next((text for text in starts if name.startswith(text)), name) for name in found]


def _are_joined(found: list[str], text: str) -> bool:
    if len(found) < 2:
        return False
    between = text.partition(found[-1])[0].rpartition(found[-2])[2]
    is_listed = len(found) > 2 and between.strip() == ","
    return is_listed or re.fullmatch(r",?\s*(?:&|\w{1,3})\s*", between) is not None


def _signed(page: ScoredPage, index: int) -> list[str]:
    """The names after a word such as "By", which may stand on a line of its own."""
    lines = page.outline.lines
    text = lines[index].text
    if names.LEAD_IN.fullmatch(text) and index + 1 < len(lines):
        text = f"by {lines[index + 1].text[:200]}"
    found = names.signed_names(text, page.dates)
    is_sentence = len(text) > 60 and text.endswith((".", "?", "!", "。"))
    is_heading = page.outline.boxes[lines[index].box].tag in ("h1", "h2")
    if is_sentence and found and text.endswith("。") and found[0] not in text[:30]:
        return []  # Reporters write of themselves in the third person.
    if (is_sentence or is_heading) and not all(map(names.looks_like_person, found)):
        return []
    return [name for name in found if not (" " in name and name.islower())]


def _unsigned(page: ScoredPage, byline: Byline, index: int) -> Credit:
    """A bare name. Any two words with capitals look like one, so more must speak for it."""
    line = page.outline.lines[index]
    is_near = -3 <= index - byline.top <= 8 or -1 <= index - byline.end <= 6
    if not is_near or len(line.text) > 100 or not _CAPITALS.search(line.text):
        return _NOBODY
    if line.zones & Zone.FIGURE or names.is_photo_credit(line.text):
        return _NOBODY
    found = names.shown_names(line.text, page.dates)
    if not found or not all(map(names.looks_like_person, found)):
        return _NOBODY
    node = next((each for each in line.nodes if found[0] in squeeze(each.data)), line.nodes[0])
    link = node.parent.closest("a[href]") if isinstance(node.parent, Element) else None
    target = ""
    if link:
        target = (link.attr("href") or "").lower()
    context = f"{names_around(node, 2)} {target}"
    if _TOPIC.search(context) or _OTHER_CREDIT.search(context) or found[0] in (page.title or ""):
        return _NOBODY
    fit = byline.fit(index, page.outline.boxes[line.box].element)
    if _PROFILE.search(target):
        return Credit(found, fit + 1.5)
    if _has_portrait(page, line, found[0]):
        return Credit(found, fit + 0.5)
    ending = page.outline.lines[byline.end : byline.end + 10]
    is_repeated = index < byline.end and any(each.text == line.text for each in ending)
    below = page.outline.lines[index + 1 : index + 2]
    is_dated = index == byline.top + 1 and any(
        len(each.text) < 40 and page.dates.find(each.text) for each in below
    )
    is_subheading = page.outline.boxes[line.box].tag in ("h1", "h2", "h3")
    if not (link or is_subheading) and (is_repeated or is_dated or page.dates.find(line.text)):
        return Credit(found, fit - 0.3)
    return _NOBODY


def _has_portrait(page: ScoredPage, line: Line, name: str) -> bool:
    """Whether a picture beside the line is described by the name."""
    boxes = page.outline.boxes
    box = boxes[line.box]
    while box.parent and boxes[box.parent].end - boxes[box.parent].start <= 5:
        box = boxes[box.parent]
    return any(
        _key(image.attr("alt") or "").endswith(_key(name))
        or "avatar" in (image.attr("class") or "")
        for image in box.element.select("img")[:3]
    )

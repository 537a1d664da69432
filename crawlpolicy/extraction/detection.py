"""The type of a page: what it declares, else what the model and a few plain signs say."""

import re

from crawlpolicy.extraction.fields import discussion, event, job, listing, product, vocabulary
from crawlpolicy.extraction.fields.byline import authors, date_published
from crawlpolicy.extraction.fields.labels import Labels
from crawlpolicy.extraction.fields.price_tags import price_tags
from crawlpolicy.extraction.fields.video import shown_video
from crawlpolicy.extraction.pictures import content_pictures
from crawlpolicy.extraction.reading import Reading
from crawlpolicy.extraction.schema import NOTHING

_DECLARED = {
    "job": vocabulary.JOB,
    "event": vocabulary.EVENT,
    "product": vocabulary.PRODUCT,
    "discussion": vocabulary.DISCUSSION,
    "article": vocabulary.ARTICLE,
    "video": vocabulary.VIDEO,
    "image": vocabulary.IMAGE,
    "list": vocabulary.LIST,
}
_JOB_SECTION = re.compile(
    r"(?:key |your |job |minimum |preferred )?(?:responsibilities|requirements|qualifications"
    r"|description|aufgaben|missions)|what you(?:.ll| will) (?:do|bring)|about the (?:role|job)"
    r"|(?:ihr|dein|votre) profil|(?:ihre|deine) aufgaben|requisitos|обязанности|требования"
)
_APPLY = re.compile(r"apply(?: now| for| here| today|$)|(?:jetzt )?bewerben|postuler|откликнуться")
_JOB_PATH = re.compile(r"\b(?:jobs?|careers?|vacanc\w+|positions?|stellen\w*|emplois?)[/.].*\w")
_EVENT_PATH = re.compile(r"/(?:events?|veranstaltung\w*|concerts?|[ée]v[ée]nements?|eventos?)/\w")


def page_type(page: Reading) -> str:
    chances = page.judgement.types
    likeliest = max(chances, key=chances.__getitem__)
    counts = {
        name: len(
            {each.text("name", "title") for each in page.schema.subjects if each.types & types}
        )
        for name, types in _DECLARED.items()
    }
    rare = _rare_type(page, counts, likeliest)
    return rare or (_plain_type(page, counts, likeliest) if page.is_plain else likeliest)


def _rare_type(page: Reading, counts: dict[str, int], likeliest: str) -> str | None:
    """The types of which there are no labelled pages to learn from."""
    for name in ("job", "event"):
        if counts[name] == 1 and (page.is_plain or _is_named_after(page, _DECLARED[name])):
            return name
    if counts["product"] or counts["discussion"] or counts["job"] or counts["event"]:
        return None
    length = len(page.text)
    says_video = (page.meta("og:type") or "").startswith("video") and page.meta(
        "og:video", "og:video:url", "twitter:player"
    )
    is_about_video = counts["video"] == 1 and (
        page.is_plain or _is_named_after(page, vocabulary.VIDEO)
    )
    is_video = says_video or (is_about_video and (page.is_plain or length < 3000))
    if is_video and (length < 500 or not counts["article"]):
        return "video"
    if counts["article"]:
        return None
    is_sole = page.is_plain and len(page.schema.subjects) == 1
    is_short = counts["image"] == 1 and length < 1000
    if is_short and (is_sole or _is_named_after(page, vocabulary.IMAGE)):
        return "image"
    return _undeclared_job_or_event(page) if likeliest != "list" or page.is_plain else None


def _is_named_after(page: Reading, types: frozenset[str]) -> bool:
    """Pages also declare the events, videos and images that they merely advertise."""
    thing = next(each for each in page.schema.subjects if each.types & types)
    name = set(re.findall(r"\w+", (thing.text("title", "name") or "").lower()))
    title = set(re.findall(r"\w+", (page.title or "").lower()))
    return len(name & title) * 2 >= max(len(name), len(title) / 2, 1)


def _undeclared_job_or_event(page: Reading) -> str | None:
    url = page.address.geturl()
    has_job_path, has_event_path = _JOB_PATH.search(url), _EVENT_PATH.search(url)
    short = [line.text.lower().rstrip(":") for line in page.outline.lines if len(line.text) < 30]
    sections = len(set(filter(_JOB_SECTION.fullmatch, short)))
    if not (has_job_path or has_event_path or page.is_plain or sections > 1):
        return None
    labels = Labels(page)
    signs = (
        has_job_path,
        any(map(_APPLY.match, short)),
        labels.get(job.SALARY),
        labels.get(job.EMPLOYER),
    )
    if min(sections, 2) + sum(map(bool, signs)) >= 3:
        return "job"
    if has_event_path or labels.get(event.VENUE):
        fields = event.read(page)
        is_placed = fields["venue"] and len(page.tree.select('[class*="venue"], time')) < 5
        if fields["start"] and is_placed and (has_event_path or labels.get(event.START)):
            return "event"
    return None


def _plain_type(page: Reading, counts: dict[str, int], likeliest: str) -> str:
    """A plain page gives the model little to go on, and has few decoys for plain signs."""
    if counts["product"] > 2 or counts["event"] > 1 or counts["job"] > 1:
        return "list"
    for name in ("product", "discussion", "article", "list"):
        if counts[name]:
            return name
    og_type = (page.meta("og:type") or "").lower()
    if "product" in og_type and "group" not in og_type:
        return "product"
    entries = listing.entry_boxes(page)
    if (
        len(discussion.shown_posts(page)) > 1
        and not all(
            box.element.select_one("h2 a, h3 a") for box in entries or page.outline.boxes[:1]
        )
        and (likeliest != "article" or not _has_byline(page))
    ):
        return "discussion"
    lengths = [len(line.text) for line in page.outline.lines]
    is_listed = sum(sum(lengths[box.start : box.end]) for box in entries) > len(page.text) * 0.6
    if is_listed and sum(listing.is_entry(page, box) for box in entries[:10]) > 2:
        return "list"
    if _is_for_sale(page):
        return "product"
    if og_type == "article" or (len(page.text) > 200 and _has_byline(page)):
        return "article"
    if len(page.text) < 500 and any(shown_video(page)):
        return "video"
    pictures = content_pictures(page) if len(page.text) < 300 else []
    if len(pictures) == 1 and (
        (pictures[0].width or 0) >= 600 or page.tree.select_one("figure img")
    ):
        return "image"
    is_long = len(page.text) > 500
    if is_long and len(page.tree.select("article")) == 1:
        return "article"
    return likeliest if is_long and likeliest == "article" else "page"


def _has_byline(page: Reading) -> bool:
    return bool(date_published(page, NOTHING) or authors(page, NOTHING))


def _is_for_sale(page: Reading) -> bool:
    tags = price_tags(page)
    if not tags or page.headline is None:
        return False
    controls = (each.attr("value") or each.text for each in page.tree.select("button, input, a"))
    return tags[0].score > 1.5 or any(map(product.BUY.search, controls))

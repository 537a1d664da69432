"""The clues of a job posting or an event on a page with no structured data for either."""

import re

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.labels import Labels
from crawlpolicy.extraction.types import event, job

_JOB_SECTION = re.compile(
    r"(?:key |your |job |minimum |preferred |basic )?(?:responsibilities|requirements|duties"
    r"|qualifications|description|aufgaben|missions)|what you(?:.ll| will) (?:do|bring|need)"
    r"|about (?:the (?:role|job|position)|you)|who you are|what we offer|wir bieten"
    r"|(?:ihr|dein|votre) profil|(?:ihre|deine) aufgaben|profil recherché|requisitos"
    r"|обязанности|требования"
)
_APPLY = re.compile(r"apply(?: now| for| here| today|$)|(?:jetzt )?bewerben|postuler|откликнуться")
_JOB_PATH = re.compile(r"\b(?:jobs?|careers?|vacanc\w+|positions?|stellen\w*|emplois?)[/.].*\w")
_ATTEND = re.compile(r"(?:get |buy |book )?tickets?$|rsvp|add to (?:\w+ )?calendar")
_EVENT_PATH = re.compile(r"/(?:events?|veranstaltung\w*|concerts?|[ée]v[ée]nements?|eventos?)/\w")
_EVENT_NAME = re.compile(r"(?<![a-z])event(?![a-z])")


def undeclared_type(page: ScoredPage) -> str | None:
    short = [line.text.lower().rstrip(":") for line in page.outline.lines if len(line.text) < 30]
    return "job" if _is_job(page, short) else "event" if _is_event(page, short) else None


def _is_job(page: ScoredPage, short: list[str]) -> bool:
    sections = len(set(filter(_JOB_SECTION.fullmatch, short)))
    clues = min(sections, 2) + bool(_JOB_PATH.search(page.address.geturl()))
    if not clues and not page.is_plain:
        return False
    labels = page.view(Labels)
    stated = labels.get(job.SALARY), labels.get(job.EMPLOYER), any(map(_APPLY.match, short))
    return clues + sum(map(bool, stated)) >= 3


def _is_event(page: ScoredPage, short: list[str]) -> bool:
    if (page.meta("og:type") or "").endswith("event"):
        return True
    top, boxes = page.around_headline(2, 10), page.outline.boxes
    is_called_so = (
        _EVENT_PATH.search(page.address.path)
        or any(_EVENT_NAME.search(f"{line.names} {boxes[line.box].names}") for line in top[:4])
        or any(map(_ATTEND.match, short))
    )
    if not is_called_so:
        if not any(event.VENUE.match(line.text.lower()) for line in top):
            return False
        labels = page.view(Labels)
        if not (labels.get(event.VENUE) and labels.get(event.START)):
            return False
    fields = event.read(page)
    is_single = len(page.tree.select('[class*="venue"], time')) < 5
    return bool(fields["start"] and fields["venue"]) and is_single

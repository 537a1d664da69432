"""Job postings."""

import re
from typing import Any

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.labels import Labels, named_text
from crawlpolicy.extraction.fields.places import address_of
from crawlpolicy.extraction.fields.publication import date_published
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.page.schema import Thing

SALARY = re.compile(
    r"salary(?: range)?|pay(?: range)?|compensation|gehalt|salaire|salario|salário|зарплата"
)
EMPLOYER = re.compile(
    r"company|employer|organi[sz]ation|unternehmen|arbeitgeber|entreprise|empresa|компания"
)
_LOCATION = re.compile(r"(?:job |work )?locations?|standort|arbeitsort|ort|lieu|ubicación|город")
_EMPLOYER_ELEMENTS = '[class*="company" i], [class*="employer" i]'
_PAY = re.compile(
    rf"(?:{SALARY.pattern})\b[^.\d]{{0,60}}?"
    r"([$€£]\d[\d,.]*k?(?: ?(?:[-–—]|to) ?[$€£]?\d[\d,.]*k?)?(?: (?:per|an?) \w+|/\w+)?)",
    re.IGNORECASE,
)
_POSTED = re.compile(r"(?:date )?(?:posted|published)(?: on)?")
_REMOTE = re.compile(
    r"\b(?:remote|telecommute|work from home|home ?office|télétravail|remoto)\b", re.I
)
# In these, "remote" is what the work is about.
_REMOTE_SUBJECT = re.compile(
    r"remote[ -](?:sens|control|desktop|access|monitor|patient|operat|pilot|area|site|camp|device"
    r"|system|handling|vehicle|imag|diagnos|communit|infrastructure)\w*|home office (?=\w)",
    re.IGNORECASE,
)
_ANSWERS = dict.fromkeys(("yes", "ja", "oui", "sí"), True)
_ANSWERS |= dict.fromkeys(("no", "nein", "non"), False)
_NOT_REMOTE = re.compile(r"\b(?:no|not|non)[ -]remote|\bon-?site\b", re.IGNORECASE)


def read(page: ScoredPage) -> dict[str, Any]:
    job = page.schema.first(vocabulary.JOB)
    labels = page.view(Labels)
    places = (address_of(place) or place.text("name") for place in job.things("jobLocation"))
    locations = [place for place in places if place] or job.texts("jobLocation")
    if not locations and (
        shown := labels.get(_LOCATION) or named_text(page, '[class*="location" i]')
    ):
        locations = re.split(r" ?[;|] ?| / ", shown)
    name = job.text("title", "name") or page.title
    terms = " | ".join([*job.texts("jobLocationType"), name or "", *locations])
    return {
        "name": name,
        "employer": job.text("hiringOrganization")
        or labels.get(EMPLOYER)
        or (named_text(page, _EMPLOYER_ELEMENTS, 80) or "").removeprefix("at ")
        or None,
        "locations": list(dict.fromkeys(locations)),
        "remote": _ANSWERS.get((labels.get(_REMOTE) or "").lower(), _remote(terms)),
        "salary": _salary(job) or labels.get(SALARY) or _shown_salary(page),
        "date_published": page.date(job.text("datePosted") or labels.get(_POSTED))
        or date_published(page, job),
    }


def _remote(terms: str) -> bool | None:
    if _REMOTE.search(_NOT_REMOTE.sub("", _REMOTE_SUBJECT.sub("", terms))):
        return True
    return False if _NOT_REMOTE.search(terms) else None


def _shown_salary(page: ScoredPage) -> str | None:
    stated = _PAY.search(page.text)
    return named_text(page, '[class*="salary" i]') or (stated[1].rstrip(".,") if stated else None)


def _salary(job: Thing) -> str | None:
    """As a line, `50000-70000 EUR per year`, like the salaries that pages state in words."""
    salary = job.thing("baseSalary")
    value = salary.thing("value") or salary
    bounds = dict.fromkeys(_stated(value.text("minValue"), value.text("maxValue")))
    amount = "-".join(bounds or _stated(value.text("value"), job.text("baseSalary"))[:1])
    if not amount:
        return None
    currency = salary.text("currency") or job.text("salaryCurrency")
    unit = value.text("unitText") or salary.text("unitText")
    return " ".join(filter(None, (amount, currency, unit and f"per {unit.lower()}")))


def _stated(*amounts: str | None) -> list[str]:
    """Job boards write zero where no salary was given."""
    return [amount for amount in amounts if amount and amount.strip("0.,-–$€£ ")]

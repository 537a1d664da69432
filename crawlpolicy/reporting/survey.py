"""A survey as a table, as JSON and as a job file."""

import json
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console

from crawlpolicy.discovery.kinds import PageKind
from crawlpolicy.document.urls import without_credentials
from crawlpolicy.job import Job
from crawlpolicy.reporting.logs import printable
from crawlpolicy.reporting.terminal import table
from crawlpolicy.reporting.wording import counted, program

#: The arguments of a survey that its job file repeats. None of them holds a secret.
_CARRIED = ("scope", "allowed_domains", "sitemaps", "render", "delay", "bot_name", "purpose")


@dataclass(frozen=True, slots=True, kw_only=True)
class Survey:
    """A site's kinds of page, and how much was seen of it."""

    kinds: Sequence[PageKind]
    pages: int
    known: int
    unread_sitemaps: int


def as_dict(kind: PageKind) -> dict[str, object]:
    names = ("regex", "type", "urls", "example", "waste")
    return {name: getattr(kind, name) for name in names} | {"listing": kind.type == "list"}


def show_survey(survey: Survey, job: Job, out: Console) -> None:
    out.print(f"Read {counted(survey.pages, 'page')}, of {counted(survey.known, 'known URL')}.")
    if survey.unread_sitemaps:
        out.print(f"The counts leave out {counted(survey.unread_sitemaps, 'more sitemap')}.")
    real = [kind for kind in survey.kinds if not kind.waste]
    for kind in real:
        name = "listing" if kind.type == "list" else kind.type
        out.print(
            f"\n{kind.urls:>7,}  {name}, as {printable(kind.example)}", style="bold", soft_wrap=True
        )
        out.print(f"{'':9}{printable(kind.regex)}", soft_wrap=True)
        if kind.type == "list":
            out.print(f"{'':9}For its rows: {printable(_rows_command(kind, job))}", soft_wrap=True)
    wasted = [as_dict(kind) for kind in survey.kinds if kind.waste]
    if wasted:
        out.print("\nThese would only cost time:")
        out.print(table(("example", "waste", "urls"), wasted, left=2))
    out.print(f"\nTo take one kind: {program()} crawl site -a like=EXAMPLE -O items.jsonl")


def _rows_command(kind: PageKind, job: Job) -> str:
    """One listing is followed from page to page. Several are looked for all over the site."""
    arguments = [f"seeds={kind.example}"]
    if kind.first_pages > 1:
        arguments = [f"seeds={without_credentials(job.seeds[0])}", f"process_regex={kind.regex}"]
    options = " ".join(f"-a {shlex.quote(each)}" for each in arguments)
    return f"{program()} crawl site {options} -a rows=auto -O rows.csv"


def job_file(survey: Survey, job: Job) -> str:
    return "\n".join(_job_lines(survey, job)) + "\n"


def _job_lines(survey: Survey, job: Job) -> Iterator[str]:
    yield f"# Run it with: {program()} crawl site -a job=THIS_FILE -O items.jsonl"
    yield f"seeds = {_toml([without_credentials(url) for url in job.seeds])}"
    for name in _CARRIED:
        if name in job.model_fields_set:
            yield f"{name} = {_toml(getattr(job, name))}"
    real = [kind for kind in survey.kinds if not kind.waste]
    chosen = max(real, key=_appeal, default=None)
    yield "\n# The kinds of page. Keep one process_regex, or none to extract every page."
    for kind in real:
        yield f"\n# {kind.type}, {counted(kind.urls, 'known URL')}, as {printable(kind.example)}"
        yield "# " * (kind is not chosen) + f"process_regex = {_toml(kind.regex)}"
    wasted = [kind for kind in survey.kinds if kind.waste]
    if wasted:
        yield "\n# Remove the # before crawl_regex to keep away from these:"
        for kind in wasted:
            yield f"#   {printable(kind.example)} and its like ({kind.waste})"
        refused = "|".join(kind.regex for kind in wasted)
        yield f"# crawl_regex = {_toml(f'^(?!{refused})')}"


def _appeal(kind: PageKind) -> tuple[bool, bool, int]:
    """A shop's products or a blog's posts are likelier to be wanted than its other pages."""
    weight = 1 if kind.type in ("page", "image") else 4
    return not kind.is_file, kind.type != "list", weight * kind.urls


def _toml(value: object) -> str:
    """A literal string keeps a regex readable. For the rest, JSON is TOML."""
    if isinstance(value, str) and "'" not in value and value.isprintable():
        return f"'{value}'"
    return json.dumps(value)

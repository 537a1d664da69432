"""From the arguments of a command to a `Job`."""

import os
from collections.abc import Mapping
from typing import NamedTuple, get_args

from pydantic import ValidationError

from crawlpolicy.discovery.starts import guesses
from crawlpolicy.job import diffbot, documents, names, values
from crawlpolicy.job.errors import ArgumentError
from crawlpolicy.job.model import Job
from crawlpolicy.job.values import Repeated
from crawlpolicy.job.warnings import likely_mistakes
from crawlpolicy.policy.patterns import Wildcard
from crawlpolicy.policy.scope import Mode


class _Given(NamedTuple):
    """An argument before it is validated."""

    label: str
    """The argument as the user wrote it, for messages."""
    value: object


def parse_job(
    arguments: Mapping[str, object],
    *,
    defaults: Mapping[str, object] | None = None,
    require_starts: bool = True,
) -> tuple[Job, list[str]]:
    """Return the job, and warnings about what may not do what the user meant."""
    warnings: list[str] = []
    given: dict[str, _Given] = {}
    for layer in (defaults or {}, arguments):
        own = {name: value for name, value in layer.items() if name != "job"}
        given |= _job_file(_last(layer.get("job")), warnings) | _resolve(
            own, warnings, in_job=False
        )
    try:
        job = Job.model_validate({field: each.value for field, each in given.items()})
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        field, *inner = map(str, problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ")
        raise ArgumentError(": ".join([given[field].label, *inner, cause])) from None
    except OSError as error:
        raise ArgumentError(f"a path among the arguments is unusable: {error.strerror}") from None
    _check_together(job)
    if require_starts:
        _require_starts(job)
    return job, warnings + likely_mistakes(job)


def _check_together(job: Job) -> None:
    if job.extract == "custom" and job.rules is None:
        raise ArgumentError("extract: custom needs rules, as a file or inline JSON")
    if job.records and job.extract == "url":
        raise ArgumentError("rows: extract=url reads no page; every record has its url anyway")
    if job.details != "false" and not job.records:
        raise ArgumentError("details: it completes records, so it needs rows, as in rows=auto")
    if job.join and job.records:
        raise ArgumentError("join: it gives one item for several pages, so it cannot go with rows")
    if job.join and job.extract in ("url", "custom", "page"):
        raise ArgumentError(
            f"join: extract={job.extract} tells no article or thread from other pages"
        )


def _require_starts(job: Job) -> None:
    if "input" in job.include and not job.seeds_file:
        raise ArgumentError("include: input is the other columns of seeds_file, which is not given")
    # Summarising reads the whole seed file, so its faults show before the first request.
    if job.seed_summary or job.seeds or job.like:
        return
    if not job.pattern:
        raise ArgumentError(
            "seeds, seeds_file, pattern or like is required, as in -a seeds=https://shop.example/"
        )
    if not any(guesses(Wildcard(text)) for text in job.pattern):
        raise ArgumentError("pattern: it names no site to start from; add its host, or give seeds")


def _job_file(value: object, warnings: list[str]) -> dict[str, _Given]:
    if values.is_empty(value):
        return {}
    try:
        document = documents.load(value)
    except ValueError as error:
        raise ArgumentError(f"job: {error}") from None
    if not isinstance(document, Mapping):
        raise ArgumentError('job: expected an object of arguments, such as {"seeds": ["..."]}')
    given = _resolve({str(key): each for key, each in document.items()}, warnings, in_job=True)
    if isinstance(value, str | os.PathLike) and not documents.is_inline(value):
        # A job file travels with the files it reads.
        for field in given.keys() & {"seeds_file", "rules"}:
            label, file = given[field]
            beside = values.path(value).parent / str(file)
            if isinstance(file, str) and os.path.isfile(beside):  # noqa: PTH113 (never raises)
                given[field] = _Given(label, beside)
    return given


def _resolve(
    arguments: Mapping[str, object], warnings: list[str], *, in_job: bool
) -> dict[str, _Given]:
    """File each argument under its field, leaving out those that are empty or mean nothing here."""
    given: dict[str, _Given] = {}
    implied: dict[str, _Given] = {}
    for name, value in arguments.items():
        if name in names.SCRAPYD:
            continue
        if (in_job or name not in names.FOREIGN) and (meant := diffbot.meaning(name, _last(value))):
            implied |= {field: _Given(name, each) for field, each in meant.items()}
            continue
        if in_job and name in names.FOREIGN:
            if not values.is_empty(value):
                warnings.append(f"{name} in job is ignored: {names.FOREIGN[name]}")
            continue
        if name in names.FOREIGN:
            raise ArgumentError(f"{name}: not an argument here; {names.FOREIGN[name]}")
        field = names.canonical(name, in_job=in_job)
        value = value if field in names.LISTS else _last(value)
        # Diffbot writes -1 for a delay that is not set.
        if values.is_empty(value) or (name == "crawlDelay" and str(value) == "-1"):
            continue
        if field == "restrict_domain" and value in get_args(Mode):
            field = "scope"
        label = name if name == field or name == "restrictDomain" else f"{name} ({field})"
        label += " in job" if in_job else ""
        earlier = given.get(field)
        if earlier and field in names.LISTS:
            value = _added(earlier.value, value)
        elif earlier and str(earlier.value) != str(value):
            raise ArgumentError(f"{label}: contradicts {earlier.label}; give only one of them")
        given[field] = _Given(label, value)
    return implied | given


def _last(value: object) -> object:
    if isinstance(value, Repeated):
        return next((each for each in reversed(value) if not values.is_empty(each)), None)
    return value


def _added(*lists: object) -> Repeated:
    return Repeated(lists)  # type: ignore[arg-type]

"""The validated arguments of one crawl."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

from crawlpolicy.job import documents, identity, urls, values
from crawlpolicy.job.errors import nearest, quoted
from crawlpolicy.job.seeds import SeedSummary, read_seeds, summarise_seeds
from crawlpolicy.policy.patterns import Wildcard
from crawlpolicy.policy.roles import Roles
from crawlpolicy.policy.scope import Mode, Scope

if TYPE_CHECKING:
    from crawlpolicy.extraction.rules import Rules
else:
    # Only a job that has rules pays for importing their parsers.
    Rules = Any

Order = Literal["learned", "breadth", "depth"]
Extract = Literal[
    "auto", "url", "page", "custom",
    "article", "product", "image", "video", "discussion", "list", "event", "job",
]  # fmt: skip
Render = Literal["never", "auto", "always"]
On503 = Literal["stop", "wait"]
Purpose = Literal["search", "ai-input", "ai-train"]


def _read(reader: Callable[[Any], object]) -> BeforeValidator:
    return BeforeValidator(lambda value: None if value is None else reader(value))


def _one_of(choices: object) -> BeforeValidator:
    return _read(values.choice(*get_args(choices)))


Flag = Annotated[bool, _read(values.boolean)]
Limit = Annotated[int | None, _read(values.limit)]
Substrings = Annotated[tuple[str, ...], _read(values.patterns)]
Expression = Annotated[str | None, _read(values.regex)]
WildcardList = Annotated[tuple[str, ...], _read(values.wildcards)]


class _Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True
    )


class UrlPriority(_Frozen):
    only: WildcardList = ()
    skip: WildcardList = ()
    high: WildcardList = ()
    low: WildcardList = ()


def _priority_lists(value: object) -> object:
    if isinstance(value, UrlPriority):
        return value
    lists = documents.decode(value) if isinstance(value, str) else value
    if not isinstance(lists, Mapping):
        raise ValueError('expected an object such as {"skip": ["*/cart/*"]}')
    for key in lists:
        if key not in UrlPriority.model_fields:
            suggestion = nearest(str(key), UrlPriority.model_fields)
            raise ValueError(f"unknown list {quoted(key)}; did you mean {suggestion}?")
    return {key: each for key, each in lists.items() if not values.is_empty(each)}


def _default_sitemaps(fields: dict[str, Any]) -> Literal["true", "false"]:
    return "false" if fields.get("seeds") or fields.get("seeds_file") else "true"


class Job(_Frozen):
    """What to crawl and how. Fields that may hold a secret stay out of its repr."""

    seeds: Annotated[tuple[str, ...], _read(values.seeds)] = Field((), repr=False)
    seeds_file: Annotated[Path | None, _read(values.path)] = None
    pattern: WildcardList = ()
    crawl_patterns: Substrings = ()
    crawl_regex: Expression = None
    process_patterns: Substrings = ()
    process_regex: Expression = None
    html_patterns: Annotated[tuple[str, ...], _read(values.html_patterns)] = ()
    scope: Annotated[Mode, _one_of(Mode)] = "auto"
    restrict_domain: Flag = True
    allowed_domains: Annotated[tuple[str, ...], _read(values.domains)] = ()
    max_depth: Limit = None
    max_hops: Limit = None
    max_crawl: Limit = None
    max_process: Limit = None
    max_crawl_per_host: Limit = None
    max_process_per_host: Limit = None
    order: Annotated[Order, _one_of(Order)] = "learned"
    url_priority: Annotated[UrlPriority, _read(_priority_lists)] = Field(
        default_factory=UrlPriority
    )
    sitemaps: Annotated[Literal["true", "false", "only"], _read(values.sitemaps)] = Field(
        default_factory=_default_sitemaps
    )
    use_canonical: Flag = True
    extract: Annotated[Extract, _one_of(Extract)] = "auto"
    rules: Annotated[Rules | None, _read(values.rules)] = None
    include: Annotated[tuple[str, ...], _read(values.include)] = ()
    render: Annotated[Render, _one_of(Render)] = "never"
    delay: Annotated[float | None, _read(values.seconds)] = None
    concurrency: Annotated[int | None, _read(values.count)] = None
    on_503: Annotated[On503, _one_of(On503)] = "stop"
    bot_name: Annotated[str, _read(values.bot_name)] = "crawlpolicy"
    purpose: Annotated[Purpose | None, _one_of(Purpose)] = None
    headers: Annotated[dict[str, str], _read(values.headers)] = Field({}, repr=False)
    job_name: Annotated[str | None, _read(values.job_name)] = None
    state: Annotated[str | None, _read(values.state)] = Field(None, repr=False)
    restart: Flag = False
    only_new: Flag = False
    report: Annotated[Path | None, _read(values.output(".csv", ".jsonl", ".html"))] = None
    warc: Annotated[Path | None, _read(values.output(".warc.gz"))] = None
    webhook: Annotated[str | None, _read(urls.webhook)] = Field(None, repr=False)

    @property
    def explicit(self) -> bool:
        """The user gave the starts, so none is guessed."""
        return bool(self.seeds or self.seeds_file)

    @property
    def name(self) -> str:
        return self.job_name or identity.derived_name(self)

    @cached_property
    def seed_summary(self) -> SeedSummary | None:
        """What `seeds_file` holds, from one pass over it."""
        return summarise_seeds(self.seeds_file) if self.seeds_file else None

    def identity(self) -> dict[str, JsonValue]:
        """What makes this the same job as an earlier one. It holds no secret."""
        return identity.describe(self)

    def limits(self) -> dict[str, int | None]:
        return {
            "max_crawl": self.max_crawl,
            "max_process": self.max_process,
            "max_crawl_per_host": self.max_crawl_per_host,
            "max_process_per_host": self.max_process_per_host,
        }

    def sites(self) -> Iterator[str]:
        """URLs that open the same scope as all the seeds, and carry the same credentials."""
        yield from self.seeds
        if self.seeds_file and self.scope == "subtree":
            yield from (line.url for line in read_seeds(self.seeds_file) if line.url)
        elif self.seed_summary:
            yield from sorted(self.seed_summary.roots)

    def roles(self) -> Roles:
        """The URL rules, with the scope that the seeds and the patterns open."""
        scope = Scope(self.scope, self.allowed_domains, seed_links_leave=not self.restrict_domain)
        for seed in self.sites():
            scope.open(seed)
        for text in self.pattern:
            scope.open_pattern(Wildcard(text))
        return Roles(
            scope,
            crawl_patterns=self.crawl_patterns,
            crawl_regex=self.crawl_regex,
            process_patterns=self.process_patterns,
            process_regex=self.process_regex,
            pattern=self.pattern,
            html_patterns=self.html_patterns,
            max_depth=self.max_depth,
            max_hops=self.max_hops,
            only=self.url_priority.only,
            skip=self.url_priority.skip,
            high=self.url_priority.high,
            low=self.url_priority.low,
            follow_links=self.sitemaps != "only",
            typed_seeds=self.explicit,
        )

"""The validated arguments of one crawl."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

from crawlpolicy.discovery.starts import guesses, guesses_around
from crawlpolicy.document.urls import without_credentials, without_route
from crawlpolicy.extraction.plan import Plan, TypeName
from crawlpolicy.job import documents, urls, values
from crawlpolicy.job.errors import nearest, quoted, suggestion
from crawlpolicy.job.identity import derived_name, unordered
from crawlpolicy.job.seeds import SeedLine, SeedSummary, read_seeds, summarise_seeds
from crawlpolicy.policy.kinds import FULL_SAMPLE, LearnedKinds
from crawlpolicy.policy.patterns import Wildcard
from crawlpolicy.policy.roles import Roles
from crawlpolicy.policy.scope import Mode, Scope

if TYPE_CHECKING:
    from crawlpolicy.rules import Rules
else:
    # Only a job that has rules pays for importing their parsers.
    Rules = Any

Order = Literal["learned", "breadth", "depth"]
Extract = Literal["auto", "url", "page", "custom", TypeName]
Follow = Literal["all", "next"]
Render = Literal["never", "auto", "always"]
On503 = Literal["stop", "wait"]
Purpose = Literal["search", "ai-input", "ai-train"]


def _read(reader: Callable[[Any], object]) -> BeforeValidator:
    return BeforeValidator(lambda value: None if value is None else reader(value))


def _about(description: str, default: object = None, **options: Any) -> Any:
    """A field with its line in `crawl --help`."""
    return Field(default, description=description, **options)


def _one_of(choices: object) -> BeforeValidator:
    return _read(values.choice(*get_args(choices)))


Flag = Annotated[bool, _read(values.boolean)]
Limit = Annotated[int | None, _read(values.limit)]
Substrings = Annotated[tuple[str, ...], _read(values.patterns)]
Expression = Annotated[str | None, _read(values.regex)]
WildcardList = Annotated[tuple[str, ...], _read(values.wildcards)]


class _Frozen(BaseModel):
    """A model that cannot change, and refuses unknown names."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True
    )


class UrlPriority(_Frozen):
    """Wildcards for the URLs to keep to, to skip, and to take first or last."""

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
            advice = suggestion(nearest(str(key), UrlPriority.model_fields))
            raise ValueError(f"{quoted(key)} is not one of only, skip, high, low{advice}")
    return {key: each for key, each in lists.items() if not values.is_empty(each)}


def _default_sitemaps(fields: dict[str, Any]) -> Literal["true", "false"]:
    return "false" if fields.get("seeds") or fields.get("seeds_file") else "true"


class Job(_Frozen):
    """What to crawl and how. Fields that may hold a secret stay out of its repr."""

    seeds: Annotated[tuple[str, ...], _read(values.seeds)] = _about(
        "Start URLs. No scheme means https://.", (), repr=False
    )
    seeds_file: Annotated[Path | None, _read(values.path)] = _about(
        "More seeds: one URL a line, or a CSV with a column of URLs"
    )
    pattern: WildcardList = _about("The wanted URLs, as in blog.example/posts/*", ())
    like: Annotated[tuple[str, ...], _read(values.seeds)] = _about(
        "Example URLs: extract the pages that are like these", (), repr=False
    )
    types: Annotated[tuple[str, ...], _read(values.types)] = _about(
        "Give items only of these types, as in article,product", ()
    )
    crawl_patterns: Substrings = _about("Read links on URLs that hold one of these", ())
    crawl_regex: Expression = _about("Read links on URLs that match this instead")
    process_patterns: Substrings = _about("Extract URLs that hold one of these", ())
    process_regex: Expression = _about("Extract URLs that match this instead")
    html_patterns: Annotated[tuple[str, ...], _read(values.html_patterns)] = _about(
        "Extract only pages whose markup holds one of these", ()
    )
    scope: Annotated[Mode, _one_of(Mode)] = _about("How far from the seeds to go", "auto")
    restrict_domain: Flag = _about("false lets links on the seeds leave the scope", True)
    allowed_domains: Annotated[tuple[str, ...], _read(values.domains)] = _about(
        "Further domains in scope", ()
    )
    max_depth: Limit = _about("The deepest hop that is read for links")
    max_hops: Limit = _about("The deepest hop that is fetched")
    max_crawl: Limit = _about("The most pages to fetch")
    max_process: Limit = _about("The most items to give")
    max_crawl_per_host: Limit = _about("The most pages from one host")
    max_process_per_host: Limit = _about("The most items from one host")
    order: Annotated[Order, _one_of(Order)] = _about("What is fetched first", "learned")
    url_priority: Annotated[UrlPriority, _read(_priority_lists)] = Field(
        default_factory=UrlPriority, description="JSON lists of patterns: only, skip, high, low"
    )
    sitemaps: Annotated[Literal["true", "false", "only"], _read(values.sitemaps)] = Field(
        default_factory=_default_sitemaps, description="Read sitemaps; by default, without seeds"
    )
    use_canonical: Flag = _about("Drop a page whose canonical URL gave the same item", True)
    extract: Annotated[Extract, _one_of(Extract)] = _about("The kind of item", "auto")
    rules: Annotated[Rules | None, _read(values.rules)] = _about(
        "Selectors for your own fields: a file, or inline JSON"
    )
    include: Annotated[tuple[str, ...], _read(values.include)] = _about(
        "More fields: markdown, html, links, input", ()
    )
    rows: Annotated[str | None, _read(values.rows)] = _about(
        "An item for each record of a page: auto, posts, variants, sections, or a selector"
    )
    follow: Annotated[Follow | None, _one_of(Follow)] = _about(
        "All links, or only each page's next page, which is the default for a bare listing"
    )
    details: Annotated[Literal["true", "false", "changed"], _read(values.details)] = _about(
        "Complete each record from its own page: true, or only if its card has changed", "false"
    )
    join: Flag = _about("One item for all the pages of an article or thread", False)
    key: Annotated[tuple[str, ...], _read(values.field_names)] = _about(
        "The fields that tell items apart, such as sku", ()
    )
    content: Annotated[str, _read(values.content)] = _about(
        "Where text and markdown come from: auto, all, or a CSS or XPath selector", "auto"
    )
    render: Annotated[Render, _one_of(Render)] = _about("Show pages to a browser", "never")
    click: Annotated[str, _read(values.click)] = _about(
        "What the browser presses: auto, none, or a CSS or XPath selector", "auto"
    )
    allow_post: Substrings = _about("A page's scripts may POST to URLs that hold one of these", ())
    delay: Annotated[float | None, _read(values.seconds)] = _about(
        "Least seconds between requests to one host; DOWNLOAD_DELAY is 2"
    )
    concurrency: Annotated[int | None, _read(values.count)] = _about(
        "Requests at once to one host, at delay=0"
    )
    on_503: Annotated[On503, _one_of(On503)] = _about("What a 503 does to its host", "stop")
    bot_name: Annotated[str, _read(values.bot_name)] = _about(
        "The name that sites see and address", "crawlpolicy"
    )
    purpose: Annotated[Purpose | None, _one_of(Purpose)] = _about("Obey the opt-outs for this use")
    headers: Annotated[dict[str, str], _read(values.headers)] = _about(
        "'Name: value' lines, sent only to the seeds' origins", {}, repr=False
    )
    job_name: Annotated[str | None, _read(values.job_name)] = _about(
        "The job's name; by default it follows from the rules"
    )
    state: Annotated[str | None, _read(values.state)] = _about(
        "Where jobs are kept: a folder, or a postgresql:// URL", repr=False
    )
    restart: Flag = _about("Drop an unfinished round and begin again", False)
    keep_pages: Annotated[bool | None, _read(values.boolean)] = _about(
        "Keep the pages in the state, for reextract; by default, unless there are credentials"
    )
    only_new: Flag = _about("Give only items that are new or changed", False)
    changes: Annotated[Path | None, _read(values.output())] = _about(
        "Append what is new, changed or deleted to this JSON Lines or .csv file"
    )
    watch: Annotated[tuple[str, ...], _read(values.field_names)] = _about(
        "Only these fields make an item changed, as in price,availability", ()
    )
    max_loss: Annotated[float, _read(values.share)] = _about(
        "The share of a host's data that one round may take away", 0.5
    )
    folder: Annotated[Path | None, _read(values.folder)] = _about(
        "Keep this folder as a Markdown copy of the items"
    )
    report: Annotated[Path | None, _read(values.output(".csv", ".jsonl", ".html"))] = _about(
        "Write what became of each URL to a .csv, .jsonl or .html file"
    )
    warc: Annotated[Path | None, _read(values.output(".warc.gz"))] = _about(
        "Archive the responses in this .warc.gz file"
    )
    webhook: Annotated[str | None, _read(urls.webhook)] = _about(
        "POST the summary to this URL when a round ends", repr=False
    )
    alert: Annotated[str | None, _read(urls.webhook)] = _about(
        "POST the summary to this URL when a run goes wrong", repr=False
    )

    _renders_by_default: bool = False

    @property
    def explicit(self) -> bool:
        """The user gave the starts, so none is guessed."""
        return bool(self.seeds or self.seeds_file)

    @property
    def records(self) -> str | None:
        """What a page gives records for: `rows`, or else the rules' own."""
        return self.rows or (self.rules.rows if self.rules else None)

    @property
    def has_listings(self) -> bool:
        """Its records run on from page to page."""
        return self.records not in (None, "variants", "sections")

    @cached_property
    def follows_next(self) -> bool:
        if self.follow:
            return self.follow == "next"
        choices = (self.pattern, self.like, self.types, self.crawl_patterns, self.crawl_regex)
        return self.has_listings and not any((*choices, self.process_patterns, self.process_regex))

    @property
    def assembles(self) -> bool:
        """Its items may be made of several pages."""
        return self.join or self.details != "false"

    @property
    def included(self) -> tuple[str, ...]:
        """The optional fields that are asked for, by `include` or by a `folder`."""
        if self.folder and "markdown" not in self.include and self.extract != "url":
            return (*self.include, "markdown")
        return self.include

    @cached_property
    def has_credentials(self) -> bool:
        """Any header but those that only choose a language or a format may be one."""
        roots = self.seed_summary.roots if self.seed_summary else ()
        typed = (*self.seeds, *self.like, *roots)
        has_password = any(url != without_credentials(url) for url in typed)
        return has_password or any(map(values.is_secret_header, self.headers))

    @property
    def keeps_pages(self) -> bool:
        return not self.has_credentials if self.keep_pages is None else self.keep_pages

    @property
    def sample_size(self) -> int:
        """The sample counts against a page limit, and must leave room for the crawl."""
        limits = (self.max_crawl, self.max_crawl_per_host)
        return min([FULL_SAMPLE, *(limit // 2 for limit in limits if limit is not None)])

    @property
    def is_sampled(self) -> bool:
        """It learns the site's kinds of page before it crawls."""
        return bool(self.like or self.types)

    @property
    def name(self) -> str:
        if self.job_name:
            return self.job_name
        starts = [*self.seeds, *([self.seed_summary.first_url] if self.seed_summary else [])]
        return derived_name(starts or [*self.like], self.pattern, self.identity())

    @cached_property
    def seed_summary(self) -> SeedSummary | None:
        """What `seeds_file` holds, from one pass over it."""
        return summarise_seeds(self.seeds_file) if self.seeds_file else None

    def identity(self) -> dict[str, JsonValue]:
        """What makes this the same job as an earlier one. It holds no secret."""
        identity: dict[str, JsonValue] = {
            "seeds": unordered(without_route(without_credentials(url)) for url in self.seeds),
            "seeds_file": self.seed_summary.digest if self.seed_summary else None,
            "pattern": unordered(self.pattern),
            "crawl_patterns": unordered(() if self.crawl_regex else self.crawl_patterns),
            "crawl_regex": self.crawl_regex,
            "process_patterns": unordered(() if self.process_regex else self.process_patterns),
            "process_regex": self.process_regex,
            "html_patterns": unordered(self.html_patterns),
            "scope": self.scope,
            "restrictDomain": self.restrict_domain,
            "allowed_domains": unordered(self.allowed_domains),
            "max_depth": self.max_depth,
            "max_hops": self.max_hops,
            "url_priority.only": unordered(self.url_priority.only),
            "url_priority.skip": unordered(self.url_priority.skip),
            "sitemaps": self.sitemaps,
            "use_canonical": self.use_canonical,
            "extract": self.extract,
            # By way of JSON, so that it equals what comes back from the store.
            "rules": None if self.rules is None else json.loads(json.dumps(self.rules.source)),
            "include": unordered(self.include),
            "render": self.render,
            # These two choose which of a site's wishes apply.
            "bot_name": self.bot_name.lower(),
            "purpose": self.purpose,
        }
        # Left out at their defaults, so that a command which never names them keeps its job's name.
        if self.content != "auto":
            identity["content"] = self.content
        if self.click != "auto":
            identity["click"] = self.click
        if self.allow_post:
            identity["allow_post"] = unordered(self.allow_post)
        given = {"rows": self.rows, "follow": self.follow, "join": self.join}
        identity |= {name: value for name, value in given.items() if value}
        if self.details != "false":
            identity["details"] = self.details
        if self.key:
            identity["key"] = unordered(self.key)
        if self.like:
            identity["like"] = unordered(map(without_credentials, self.like))
        if self.types:
            identity["types"] = unordered(self.types)
        return identity

    def limits(self) -> dict[str, int | None]:
        return {
            "max_crawl": self.max_crawl,
            "max_process": self.max_process,
            "max_crawl_per_host": self.max_crawl_per_host,
            "max_process_per_host": self.max_process_per_host,
        }

    def plan(self, extractor: str | None = None) -> Plan:
        """The part of the job that extraction needs."""
        return Plan(
            kind=self.extract,
            include=frozenset(self.included),
            rules=self.rules,
            extractor=extractor,
            content=self.content,
            rows=self.records,
        )

    def plan_for_details(self) -> Plan:
        """For the records' own pages, to which a rule set with its own `rows` does not apply."""
        rules = self.rules and self.rules.for_pages()
        return replace(self.plan(), rows=None, rules=rules, is_of_record=True)

    def rendering_by_default(self, mode: object) -> "Job":
        """The same job, by name too, under a setting that gives `render` this default."""
        job = self.model_copy()
        job._renders_by_default = mode in ("auto", "always")
        return job

    @property
    def has_routes(self) -> bool:
        if "render" in self.model_fields_set:
            return self.render != "never"
        return self._renders_by_default

    def pages(self, urls: Sequence[str]) -> Sequence[str]:
        """URLs or patterns as this job takes them. Routes count only when it renders."""
        return urls if self.has_routes else [without_route(url) for url in urls]

    def starts(self) -> Iterator[SeedLine]:
        """The seeds, or else the URLs that are guessed from the examples and patterns."""
        yield from (SeedLine(url, url, 0) for url in self.pages(self.seeds))
        with_input = "input" in self.include
        for line in read_seeds(self.seeds_file, with_input=with_input) if self.seeds_file else ():
            if line.url and "#" in line.url and not self.has_routes:
                yield line._replace(url=without_route(line.url))
            else:
                yield line
        for example in () if self.explicit else self.like:
            urls = guesses_around(example)[: 2 if self.sitemaps == "only" else None]
            yield from (SeedLine(url, url, 0) for url in urls)
        for pattern in () if self.explicit else self.pattern:
            urls = guesses(Wildcard(pattern))[: 1 if self.sitemaps == "only" else None]
            yield from (SeedLine(url, url, 0) for url in urls)

    def sites(self) -> Iterator[str]:
        """URLs that open the same scope as all the seeds, and carry the same credentials."""
        yield from self.seeds + self.like
        if self.seeds_file and self.scope == "subtree":
            yield from (line.url for line in read_seeds(self.seeds_file) if line.url)
        elif self.seed_summary:
            yield from sorted(self.seed_summary.roots)

    def roles(self, learned: LearnedKinds | None = None) -> Roles:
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
            pattern=self.pages(self.pattern),
            like=bool(self.like),
            types=self.types,
            learned=learned,
            html_patterns=self.html_patterns,
            max_depth=self.max_depth,
            max_hops=self.max_hops,
            only=self.pages(self.url_priority.only),
            skip=self.pages(self.url_priority.skip),
            high=self.pages(self.url_priority.high),
            low=self.pages(self.url_priority.low),
            follow_links=self.sitemaps != "only",
            typed_seeds=self.explicit,
        )

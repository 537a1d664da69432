"""What stays the same through one worker's run."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from crawlpolicy.discovery.order.ordering import Order
from crawlpolicy.discovery.urls.template import folders_of
from crawlpolicy.discovery.waste.traps import Traps
from crawlpolicy.document.urls import LONGEST_URL
from crawlpolicy.job import Job
from crawlpolicy.policy.kinds import LearnedKinds
from crawlpolicy.policy.roles import Roles
from crawlpolicy.store.leases import LEASE_SECONDS

#: Ends the `extractor` of a run that ignores directives, and so does not store them.
WITHOUT_DIRECTIVES = "without directives"


@dataclass(frozen=True, kw_only=True)
class RunConfig:
    """The job and the settings that the ledger goes by."""

    job: Job
    #: Stored with the job, for reports and exports.
    options: dict[str, Any] = field(default_factory=dict)
    traps: Traps = field(default_factory=Traps)
    longest_url: int = LONGEST_URL
    https_only: bool = False
    lease_seconds: float = LEASE_SECONDS
    #: How long work is tried again while the database is away.
    retry_seconds: float = 60.0
    #: After so many seconds, a round with only stopped hosts left is given up.
    stale_after: float = 12 * 3600
    #: How long a loss is held, or a page doubted, before the site is believed.
    hold_seconds: float = 72 * 3600
    #: The share of a host's data that the round may take away.
    max_loss: float = 1.0
    #: The fields that extraction gives by itself.
    automatic_fields: frozenset[str] = frozenset()
    #: As in `CachedPage`. None if the spider's own code needs every page's body.
    extractor: str | None = ""
    #: Whether the user's pipelines must see each item before it is committed.
    filters_items: bool = False
    #: What `like` and `types` go by, once it is stored.
    kinds: LearnedKinds | None = None
    #: These two are known once the round has begun.
    round: int = 0
    worker: int = 0

    @cached_property
    def roles(self) -> Roles:
        """The ledger's own copy, since redirects of seeds widen its scope."""
        return self.job.roles(self.kinds)

    @cached_property
    def order(self) -> Order:
        return Order(
            self.job.order,
            selective=self.roles.has_process_rule,
            hints=self.roles.hints + tuple(map(folders_of, self.job.like)),
            # Only a sitemap that is read before a page can save its fetch.
            sitemaps_first=self.job.only_new and self.round > 1,
        )

    @property
    def awaits_kinds(self) -> bool:
        return self.job.is_sampled and self.kinds is None

    @property
    def limits_items(self) -> bool:
        return self.job.max_process is not None or self.job.max_process_per_host is not None

    @property
    def wants_only_urls(self) -> bool:
        return self.job.extract == "url" and not (self.job.html_patterns or self.job.types)

    @cached_property
    def items_on_sight(self) -> bool:
        """Whether a URL gives its item as soon as it is met."""
        return self.wants_only_urls and not self.filters_items

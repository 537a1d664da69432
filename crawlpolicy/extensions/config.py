"""From a crawler's settings to what the ledger goes by."""

from scrapy.settings import BaseSettings
from scrapy.utils.conf import build_component_list
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name

from crawlpolicy import __version__
from crawlpolicy.discovery.waste.traps import Traps
from crawlpolicy.document.urls import LONGEST_URL
from crawlpolicy.items import columns
from crawlpolicy.job import Job
from crawlpolicy.ledger.config import WITHOUT_DIRECTIVES, RunConfig
from crawlpolicy.store.leases import LEASE_SECONDS
from crawlpolicy.store.packing import digest, to_json

# Three heartbeats must fit into the part of a lease in which a worker may fetch.
_SHORTEST_LEASE = 3.0


def run_config(job: Job, settings: BaseSettings) -> RunConfig:
    usual, filters = Traps(), _pipelines_before_commit(settings)
    obeys_directives = settings.getbool("CRAWLPOLICY_OBEY_DIRECTIVES")
    # All that decides what is made of a page.
    makers = [
        __version__,
        digest(to_json(job.identity()).encode())[:8],
        settings["CRAWLPOLICY_EXTRACTOR"],
        *filters,
    ]
    makers += job.included[len(job.include) :]
    if job.records == "sections":
        makers.append(str(settings["CRAWLPOLICY_SECTION_SIZE"]))
    if not job.keeps_pages:
        makers.append("without copies")
    if not obeys_directives:
        makers.append(WITHOUT_DIRECTIVES)
    extractor = " ".join(filter(None, makers))
    lease = settings.getfloat("CRAWLPOLICY_LEASE_SECONDS", LEASE_SECONDS)
    return RunConfig(
        job=job,
        options={
            "columns": settings.getlist("CRAWLPOLICY_COLUMNS"),
            "delay": settings.getfloat("DOWNLOAD_DELAY"),
            "bot_name": settings["CRAWLPOLICY_BOT_NAME"],
            "obeys_robots": settings.getbool("ROBOTSTXT_OBEY"),
            "obeys_directives": obeys_directives,
            "only_new": job.only_new,
            "order": job.order,
            "has_listings": job.has_listings,
            "has_records": bool(job.records),
        },
        traps=Traps(
            repeats=settings.getint("CRAWLPOLICY_TRAP_REPEATS", usual.repeats),
            pages=settings.getint("CRAWLPOLICY_TRAP_PAGES", usual.pages),
        ),
        longest_url=min(LONGEST_URL, settings.getint("URLLENGTH_LIMIT") or LONGEST_URL),
        https_only=settings.getbool("CRAWLPOLICY_HTTPS_ONLY"),
        lease_seconds=max(lease, _SHORTEST_LEASE),
        retry_seconds=settings.getfloat("CRAWLPOLICY_STATE_PATIENCE"),
        stale_after=3600 * settings.getfloat("CRAWLPOLICY_STALE_ROUND_HOURS"),
        hold_seconds=3600 * settings.getfloat("CRAWLPOLICY_HOLD_HOURS"),
        automatic_fields=frozenset(columns("auto")),
        extractor=extractor if settings.getbool("CRAWLPOLICY_CONDITIONAL_REQUESTS") else None,
        filters_items=bool(filters),
    )


def _pipelines_before_commit(settings: BaseSettings) -> list[str]:
    """The names of the user's own."""
    paths = build_component_list(settings.get_component_priority_dict_with_base("ITEM_PIPELINES"))
    names = [global_object_name(load_object(path)) for path in paths]
    before = names[: names.index("crawlpolicy.pipelines.commit.CommitPipeline")]
    return [name for name in before if not name.startswith("crawlpolicy.")]

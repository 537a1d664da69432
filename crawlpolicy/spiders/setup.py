"""From a job to the settings and the store that it runs with."""

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawlpolicy import addon
from crawlpolicy.export.feeds import check_feeds
from crawlpolicy.extensions.run import Run
from crawlpolicy.extraction.plugin import check_extractor
from crawlpolicy.items import columns
from crawlpolicy.job import ArgumentError, Job
from crawlpolicy.ledger.seeds import open_starts
from crawlpolicy.ledger.thread import LedgerThread
from crawlpolicy.network.extension import Network
from crawlpolicy.policy.roles import Roles
from crawlpolicy.rendering.installed import check_rendering
from crawlpolicy.spiders.checks import check_settings
from crawlpolicy.store.location import find_state

_SETTING_OF = {
    "delay": "DOWNLOAD_DELAY",
    "concurrency": "CONCURRENT_REQUESTS_PER_DOMAIN",
    "bot_name": "CRAWLPOLICY_BOT_NAME",
    "on_503": "CRAWLPOLICY_ON_503",
    "purpose": "CRAWLPOLICY_PURPOSE",
    "render": "CRAWLPOLICY_RENDER",
    "warc": "CRAWLPOLICY_WARC",
}


def configure(settings: BaseSettings, job: Job) -> None:
    """An argument outranks its setting, wherever that was made."""
    check_feeds(settings)
    addon.add_site_components(settings)
    for argument, setting in _SETTING_OF.items():
        if argument in job.model_fields_set and (value := getattr(job, argument)) is not None:
            settings.set(setting, value, "cmdline")
    check_settings(settings)
    check_rendering(settings)
    names = job.rules.names if job.rules else ()
    if extractor := settings["CRAWLPOLICY_EXTRACTOR"]:
        try:
            names += check_extractor(extractor)
        except ValueError as error:
            raise ArgumentError(f"CRAWLPOLICY_EXTRACTOR: {error}") from None
    settings.set("CRAWLPOLICY_COLUMNS", columns(job.extract, job.include, names), "cmdline")


def open_run(crawler: Crawler, job: Job, roles: Roles) -> Run:
    settings, network = crawler.settings, Network.of(crawler)
    options = {
        "extract": job.extract,
        "columns": settings.getlist("CRAWLPOLICY_COLUMNS"),
        "limits": job.limits(),
        "delay": network.hosts.delay,
        "bot_name": network.bot,
        "obeys_robots": network.obeys_robots,
        "only_new": job.only_new,
        "order": job.order,
    }
    network.trust.scope = roles.scope
    open_starts(job, network.trust)
    stale_after = 3600 * settings.getfloat("CRAWLPOLICY_STALE_ROUND_HOURS")
    store = LedgerThread(find_state(job.state, settings), job, options, stale_after)
    store.writer.retry_seconds = settings.getfloat("CRAWLPOLICY_STATE_PATIENCE")
    store.writer.prepare(roles, network, settings)
    return Run(crawler, job, store)

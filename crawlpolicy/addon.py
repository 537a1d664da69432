"""Puts crawlpolicy's components into a crawler's settings."""

from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from crawlpolicy.export import EXPORTERS

_DEFAULTS: dict[str, Any] = {
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_DELAY": 2,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    # A request that waits for its host takes up room, so there must be plenty.
    "CONCURRENT_REQUESTS": 256,
    "RETRY_TIMES": 3,
    # A cached failure would stop or slow its host in every later run.
    "HTTPCACHE_IGNORE_HTTP_CODES": [408, 429, *range(500, 600)],
    "DOWNLOAD_TIMEOUT": 60,
    "DOWNLOAD_MAXSIZE": 10 * 2**20,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOADER": "crawlpolicy.network.downloader.Downloader",
    # Both open a port that runs Python.
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "CRAWLPOLICY_BOT_NAME": "crawlpolicy",
    "CRAWLPOLICY_PURPOSE": None,
    "CRAWLPOLICY_OBEY_DIRECTIVES": True,
    "CRAWLPOLICY_ON_503": "stop",
    "CRAWLPOLICY_MAX_WAIT": 600,
    "CRAWLPOLICY_DOMAIN_CONCURRENCY": 8,
    "CRAWLPOLICY_FAILURE_STREAK": 20,
    "CRAWLPOLICY_ROBOTS_TIMEOUT": 30,
    "CRAWLPOLICY_HTTPS_ONLY": False,
    "CRAWLPOLICY_PRIVATE_ADDRESSES": "seeds",
}
_HANDLER = "crawlpolicy.network.handler.Handler"
_HANDLERS = {"http": _HANDLER, "https": _HANDLER, "ftp": None, "s3": None}
_COMPRESSION = "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware"
_TIMEOUT = "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware"
# The guards come after Scrapy's redirects (600) and most projects' own middlewares, and so judge
# what is really sent. Retries come before them all, and so are the last to see a failure.
_COMPONENTS: dict[str, dict[str, int | None]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "crawlpolicy.middlewares.outcomes.OutcomesMiddleware": 10,
        "crawlpolicy.middlewares.responses.ResponsesMiddleware": 20,
        "crawlpolicy.middlewares.requeue.RequeueMiddleware": 15,
        "crawlpolicy.middlewares.identity.IdentityMiddleware": 608,
        "crawlpolicy.middlewares.security.SecurityMiddleware": 610,
        "crawlpolicy.middlewares.robots.RobotsMiddleware": 620,
        "crawlpolicy.middlewares.directives.DirectivesMiddleware": 640,
        _COMPRESSION: 645,
        "crawlpolicy.middlewares.cache.CacheGuardMiddleware": 910,
        "crawlpolicy.middlewares.pace.PaceMiddleware": 20_000,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": None,
        "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": None,
        "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
        "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    },
    "SPIDER_MIDDLEWARES": {"crawlpolicy.middlewares.robots_meta.RobotsMetaMiddleware": 10},
    "EXTENSIONS": {
        "crawlpolicy.network.extension.Network": 0,
        "scrapy.extensions.throttle.AutoThrottle": None,
    },
}

_SITE_DEFAULTS: dict[str, Any] = {
    # Scrapy starts this many tasks for every response, and ours yields one value.
    "CONCURRENT_ITEMS": 1,
    # Pages stay in the scraper until they are committed.
    "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 64 * 2**20,
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
    "FEED_EXPORT_ENCODING": "utf-8",
    # Asking for English would make some sites redirect away from the language that was linked.
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"},
    "CRAWLPOLICY_RENDER": "never",
    "CRAWLPOLICY_RENDER_TIMEOUT": 20,
    "CRAWLPOLICY_RENDER_SCROLLS": 200,
    "CRAWLPOLICY_RENDER_PRESSES": 200,
    "CRAWLPOLICY_CLICK": "auto",
    "CRAWLPOLICY_ALLOW_POST": [],
    "CRAWLPOLICY_RENDER_CACHE_SIZE": 32 * 2**20,
    "CRAWLPOLICY_EXTRACT_TIMEOUT": 10,
    "CRAWLPOLICY_CONDITIONAL_REQUESTS": True,
    "CRAWLPOLICY_STALE_ROUND_HOURS": 12,
    "CRAWLPOLICY_SECTION_SIZE": 2000,
    "CRAWLPOLICY_HOLD_HOURS": 72,
    "CRAWLPOLICY_STATE_PATIENCE": 300,
    "CRAWLPOLICY_OUTAGE_WAIT": 20,
    "CRAWLPOLICY_BODY_MEMORY": 48 * 2**20,
}
_SITE_COMPONENTS: dict[str, dict[str, int | None]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "crawlpolicy.middlewares.scripted.ScriptedPagesMiddleware": 22,
        "crawlpolicy.middlewares.outage.OutageMiddleware": 25,
        "crawlpolicy.middlewares.session_ids.SessionIdMiddleware": 30,
        "crawlpolicy.middlewares.real_pages.RenderedRealPagesMiddleware": 625,
        "crawlpolicy.middlewares.rendering.RenderedMiddleware": 630,
        "crawlpolicy.middlewares.warc.WarcMiddleware": 635,
        "crawlpolicy.middlewares.rendering.RenderingMiddleware": 637,
        "crawlpolicy.middlewares.copies.KeptPagesMiddleware": 655,
        "crawlpolicy.middlewares.unrequested.UnrequestedMiddleware": 660,
        "crawlpolicy.middlewares.real_pages.RealPagesMiddleware": 20_010,
        "crawlpolicy.middlewares.sample.SampleMiddleware": 665,
        "crawlpolicy.middlewares.redirects.DownloadRedirectMiddleware": 600,
        # The frontier does their work.
        "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
        "crawlpolicy.middlewares.outcomes.OutcomesMiddleware": None,
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
        "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": None,
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    },
    "SPIDER_MIDDLEWARES": {
        "crawlpolicy.middlewares.roles.RolesMiddleware": -20_000,
        "crawlpolicy.middlewares.robots_meta.RobotsMetaMiddleware": None,
        "scrapy.spidermiddlewares.start.StartSpiderMiddleware": None,
        "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware": None,
        "scrapy.spidermiddlewares.referer.RefererMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware": None,
    },
    "EXTENSIONS": {
        "crawlpolicy.extensions.run.Run": 0,
        "scrapy.extensions.logstats.LogStats": None,
        "scrapy.extensions.spiderstate.SpiderState": None,
    },
}
_REMOTE_CONTROL = "scrapy.extensions.remote_control.RemoteControl"
_FEED_EXPORTER = "scrapy.extensions.feedexport.FeedExporter"
_FEEDS = {_FEED_EXPORTER: None, "crawlpolicy.extensions.feeds.Feeds": 0}
_STORAGE = "crawlpolicy.export.feeds.FileStorage"
_PIPELINES = {
    "crawlpolicy.pipelines.extraction.ExtractionPipeline": -30,
    "crawlpolicy.pipelines.restrictions.RestrictionsPipeline": -20,
    "crawlpolicy.pipelines.commit.CommitPipeline": -10,
}


class Addon:
    """Gives any spider robots.txt, pace, the response table, directives and secure connections.

    Add ``ADDONS = {"crawlpolicy.Addon": 0}`` to a project's settings.
    """

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(_DEFAULTS, "addon")
        handlers = settings["DOWNLOAD_HANDLERS"]
        # One by one, they outrank the defaults that Scrapy sets when it has no reactor.
        for scheme in _HANDLERS.keys() - handlers.keys():
            handlers[scheme] = _HANDLERS[scheme]
        for name, components in _COMPONENTS.items():
            _add_components(settings, name, components)


def add_site_components(settings: BaseSettings) -> None:
    """What the spider `site` needs on top of the add-on, in whatever project it runs."""
    settings.setdict(_SITE_DEFAULTS, "addon")
    settings.set("SCHEDULER", "crawlpolicy.frontier.scheduler.Scheduler", "spider")
    settings.set("ITEM_PROCESSOR", "crawlpolicy.pipelines.manager.PipelineManager", "cmdline")
    for name, components in _SITE_COMPONENTS.items():
        _add_components(settings, name, components)
    if not settings.getdict("DOWNLOAD_HANDLERS").keys() & {"http", "https"}:
        # Our own handler does their work.
        _add_entries(settings, "DOWNLOADER_MIDDLEWARES", dict.fromkeys((_COMPRESSION, _TIMEOUT)))
    if not settings.getbool("REMOTE_CONTROL_ENABLED"):
        # It would import a web server before it saw that it is off.
        _add_components(settings, "EXTENSIONS", {_REMOTE_CONTROL: None})
    # In the base, they can be moved by their classes as well as by their paths.
    settings["ITEM_PIPELINES_BASE"].update(_PIPELINES)
    _add_entries(settings, "FEED_EXPORTERS", EXPORTERS)
    # A project that has its own feed extension, or none, keeps it so.
    if not {_FEED_EXPORTER, load_object(_FEED_EXPORTER)} & settings.getdict("EXTENSIONS").keys():
        _add_components(settings, "EXTENSIONS", _FEEDS)
        _add_entries(settings, "FEED_STORAGES", dict.fromkeys(["", "file", "stdout"], _STORAGE))


def _add_components(settings: BaseSettings, name: str, components: dict[str, int | None]) -> None:
    # Scrapy imports each component that `name` turns off, but none that its base leaves out.
    base = settings[f"{name}_BASE"]
    unused = {path for path, order in components.items() if order is None and path in base}
    base.update(dict.fromkeys(unused))
    _add_entries(settings, name, {path: components[path] for path in components.keys() - unused})


def _add_entries(settings: BaseSettings, name: str, entries: dict[str, Any]) -> None:
    """Add to a dictionary setting, leaving the entries that it has."""
    settings.set(name, entries | settings.getdict(name), settings.getpriority(name) or 0)

"""One Chromium with no network, started by scrapy-playwright's provider and replaced if lost."""

import asyncio
import logging
import os
import re
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import Browser as Chromium
from playwright.async_api import BrowserContext, ProxySettings
from scrapy.crawler import Crawler
from scrapy.utils.misc import load_object
from scrapy_playwright.handler import DEFAULT_BROWSER_PROVIDER, Config  # type: ignore[import-untyped]

from crawlpolicy.rendering.errors import BrowserLost, NoBrowser
from crawlpolicy.rendering.installed import find_browser, is_local

logger = logging.getLogger(__name__)

# Playwright offers no route for WebSockets, speculative loads and some workers. Those go to a
# proxy on port 0, where nothing can listen.
_NOWHERE: ProxySettings = {"server": "http://127.0.0.1:0", "bypass": "<-loopback>"}
_FEATURES_OFF = (
    # Chromium reads only the last such list, so this repeats what matters here of Playwright's.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,MediaRouter,OptimizationHints,PaintHolding,"
    # Parts of a window that nobody sees, which would nearly double the cost of a page.
    "InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,"
    "WebUIOmniboxFullPopup,WebUIOmniboxPopup,WebUIReloadButton"
)
_SWITCHES = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-quic",
    # The browser and the headless shell spell this differently.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-gpu",
    f"--disable-features={_FEATURES_OFF}",
)
_TO_START = 60
_TO_ANSWER = 10
# A remote browser's URL often holds a key.
_URL = re.compile(r"\b(?:wss?|https?)://\S+")


class Browser:
    """Starts Chromium when it is first needed, and opens its pages."""

    def __init__(self, crawler: Crawler) -> None:
        self._stats = crawler.stats
        self._settings = settings = crawler.settings
        self._config = Config.from_settings(settings)
        self._answer_timeout = max(_TO_ANSWER, settings.getfloat("CRAWLPOLICY_RENDER_TIMEOUT") / 2)
        self._lock = asyncio.Lock()
        self._provider: Any = None
        self._chromium: Chromium | None = None
        self._pid: int | None = None
        self._failure: NoBrowser | None = None
        logging.getLogger("scrapy-playwright").addFilter(_names_no_url)

    @asynccontextmanager
    async def context(self, user_agent: str) -> AsyncIterator[BrowserContext]:
        """A profile for one page, so that no cookie, storage or leak outlasts it."""
        chromium = await self._running()
        context = None
        try:
            # Here and below: a dead driver raises plain Exceptions.
            with suppress(Exception):
                async with asyncio.timeout(self._answer_timeout):
                    context = await chromium.new_context(
                        user_agent=user_agent,
                        proxy=_NOWHERE,
                        service_workers="block",
                        accept_downloads=False,
                        reduced_motion="reduce",
                    )
            if context is None:
                raise BrowserLost("the browser stopped answering")
            yield context
        except Exception:
            if context and await self._closes(context) and chromium.is_connected():
                raise
            await self._drop(chromium)
            raise BrowserLost("the browser crashed or hung") from None
        if not await self._closes(context):
            await self._drop(chromium)

    async def close(self) -> None:
        async with self._lock:
            await self._stop(gently=True)

    async def _drop(self, chromium: Chromium) -> None:
        async with self._lock:
            if self._chromium is chromium:
                logger.warning("The browser crashed or hung, and is replaced.")
                await self._stop(gently=False)

    async def _running(self) -> Chromium:
        async with self._lock:
            if self._chromium is None and self._failure is None:
                await self._start()
            if self._chromium is None:
                raise NoBrowser(self._failure)
            return self._chromium

    async def _start(self) -> None:
        # Chromium's sandbox refuses root, and many containers refuse the sandbox.
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for sandbox in (not is_root, False):
            try:
                async with asyncio.timeout(_TO_START):
                    await self._launch(sandbox)
            except Exception as error:
                await self._stop(gently=False)
                cause = str(error).partition("\n")[0] or f"no answer within {_TO_START} s"
                self._failure = NoBrowser(_URL.sub("its URL", cause))
            else:
                self._failure = None
                self._stats.inc_value("crawlpolicy/render/browsers")
                return

    async def _launch(self, sandbox: bool) -> None:
        chosen = find_browser(self._settings)
        options = {"chromium_sandbox": sandbox, **chosen, "proxy": _NOWHERE}
        options["args"] = [*_SWITCHES, *chosen.get("args", ())]
        # Ctrl-C reaches the driver too, but the crawl closes the browser when it is done with it.
        options["handle_sigint"] = False
        provider = self._settings["PLAYWRIGHT_BROWSER_PROVIDER"] or DEFAULT_BROWSER_PROVIDER
        self._provider = load_object(provider)(replace(self._config, launch_options=options))
        await self._provider.start()
        self._chromium = chromium = await self._provider.launch_browser()
        if is_local(self._settings):
            session = await chromium.new_browser_cdp_session()
            processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
            self._pid = next(each["id"] for each in processes if each["type"] == "browser")
            await session.detach()
        unguarded = self._pid and not options["chromium_sandbox"]
        note = ", without its sandbox" if unguarded else ""
        logger.info("Rendering with Chromium %s%s", chromium.version, note)

    async def _stop(self, *, gently: bool) -> None:
        provider, chromium, pid = self._provider, self._chromium, self._pid
        self._provider = self._chromium = self._pid = None
        closed = gently and chromium is not None and await self._closes(chromium)
        # Playwright would wait 30 s for a hung browser.
        if not closed and pid and chromium and chromium.is_connected() and _is_ours(pid):
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        if provider:
            await self._closes(provider)

    async def _closes(self, thing: Any) -> bool:
        with suppress(Exception):
            async with asyncio.timeout(self._answer_timeout):
                await thing.close()
            return True
        return False


def _is_ours(pid: int) -> bool:
    """Playwright starts a browser as a session's leader. One in a container tells another pid."""
    with suppress(OSError, AttributeError):
        return os.getsid(pid) == pid != os.getsid(0)
    return False


def _names_no_url(record: logging.LogRecord) -> bool:
    return not _URL.search(record.getMessage())

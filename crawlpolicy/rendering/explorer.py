"""Scrolls a page and presses its controls, for as long as that brings something new."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Frame
from scrapy.settings import BaseSettings

from crawlpolicy.policy.partial import Partial
from crawlpolicy.rendering.loader import Loader
from crawlpolicy.rendering.routes import Routes
from crawlpolicy.rendering.words import WORDS

#: Steps that bring nothing may take this share of the time that loading has left.
_EXPLORING_TIME = 0.6
#: For how many milliseconds a page may keep changing with no traffic, at first and after that.
_SETTLE_MS, _SHORT_SETTLE_MS = 4000, 300
#: In the order in which they are tried: a page is read to its end before "next" replaces it.
_AUTOMATIC = ("more", "scroll", "fold", "next", "number", "tab", "guess")
#: Each group has the limit to itself, so that a fold in every record does not cut a list short.
_GROUP_OF = {"scroll": "scroll", "fold": "panel", "tab": "panel"}
#: An error message is something new too, but it is shorter than this many texts and links.
_MORE_THAN_A_MESSAGE = 3


@dataclass(slots=True)
class Stopwatch:
    """The seconds of a render that count against its time-out."""

    spent: float = 0.0


class Explorer:
    """Reads one frame, through the functions of `js/reading.js`."""

    def __init__(
        self, frame: Frame, routes: Routes, loader: Loader, watch: Stopwatch, settings: BaseSettings
    ) -> None:
        #: After how many scrolls the page was still growing, if it was.
        self.cut_at = 0
        self._frame, self._routes, self._loader, self._watch = frame, routes, loader, watch
        self._click: str = settings["CRAWLPOLICY_CLICK"]
        self._timeout = settings.getfloat("CRAWLPOLICY_RENDER_TIMEOUT")
        self._scrolls = settings.getint("CRAWLPOLICY_RENDER_SCROLLS")
        self._presses = settings.getint("CRAWLPOLICY_RENDER_PRESSES")
        self._settle_ms = _SETTLE_MS

    async def settle(self) -> None:
        """Wait until the page neither loads nor grows."""
        while True:
            await self._routes.idle.wait()
            events = self._routes.events
            settled = await self.call("settle", self._settle_ms)
            if events == self._routes.events:
                self._settle_ms = self._settle_ms if settled else _SHORT_SETTLE_MS
                return

    async def explore(self) -> None:
        await self.call("begin", {"words": WORDS, "selector": self._click})
        kinds = {"auto": _AUTOMATIC, "none": ("scroll",)}.get(self._click, ("scroll", "named"))
        await self._take_steps([kind for kind in kinds if kind != "scroll" or self._scrolls])
        if self._click != "auto" and await self.call("choose", ["more", "next", "number"]):
            self._loader.partial.add(Partial.UNPRESSED)
        self._loader.note_awaited(await self.call("awaitedPosts"))

    async def open_menus(self) -> None:
        """Only their links are kept. It comes last, since an entry may open its page too."""
        if self._click == "auto":
            await self._take_steps(["menu"])

    async def call(self, name: str, *arguments: object) -> Any:
        """Call a function of `js/reading.js`, again if the page reloads itself meanwhile."""
        code, failures = f"(all) => crawlpolicy.{name}(...all)", 0
        while True:
            try:
                return await self._frame.evaluate(code, list(arguments))
            except Exception:
                if (failures := failures + 1) >= self._routes.loads:
                    raise

    async def _take_steps(self, kinds: list[str]) -> None:
        watch, taken = self._watch, Counter[str]()
        deadline = watch.spent + _EXPLORING_TIME * (self._timeout - watch.spent)
        while step := await self.call("choose", kinds):
            kind, group = step["kind"], _GROUP_OF.get(step["kind"], "list")
            if watch.spent > deadline:
                self._loader.partial.add(Partial.TIME)
                return
            if taken[group] >= (self._scrolls if kind == "scroll" else self._presses):
                self._cut(kind)
                kinds.remove(kind)
                continue
            before = watch.spent
            result = await self._take(kind, is_guarded=step["isGuarded"])
            if result["isOver"]:
                return
            if result["news"]:
                taken[group] += 1
                watch.spent = before
                self._loader.renew()

    async def _take(self, kind: str, *, is_guarded: bool) -> Any:
        loader, failures = self._loader, self._loader.failures
        with self._routes.stepping(kind, is_guarded=is_guarded) as step:
            await self.call("take")
            await self.settle()
            result = await self.call("review", step.target)
            # A wrong guess is the last step, and what it has begun must not be sent later.
            step.lasts = is_guarded and result["isOver"]
        if loader.failures > failures and result["news"] < _MORE_THAN_A_MESSAGE:
            loader.partial.add(Partial.NOT_LOADED)
        return result

    def _cut(self, kind: str) -> None:
        if kind == "scroll":
            self.cut_at = self._scrolls
        if kind != "guess":
            self._loader.partial.add(Partial.SCROLLS if kind == "scroll" else Partial.PRESSES)

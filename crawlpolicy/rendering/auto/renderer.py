"""`render=auto`: reads a page's scripts, and tries a browser where they could matter."""

import asyncio
from collections.abc import Hashable
from functools import lru_cache, partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse

from crawlpolicy.discovery.urls.template import family_of
from crawlpolicy.network.responses import ResponseInfo, parsed_page
from crawlpolicy.rendering.additions import additions
from crawlpolicy.rendering.auto.budget import TrialBudget
from crawlpolicy.rendering.auto.groups import PageGroup, PageGroups
from crawlpolicy.rendering.auto.script_sample import ScriptSample
from crawlpolicy.rendering.auto.signature import Script, ServedPage
from crawlpolicy.rendering.controls import has_load_more
from crawlpolicy.rendering.loader import Loader
from crawlpolicy.rendering.renderer import Renderer, Rendering
from crawlpolicy.rendering.resources import ResourceRequest
from crawlpolicy.rendering.shells import has_scripts

_MOST_HOSTS = 5000
#: Of all hosts' samples together, at some 250 bytes each.
_MOST_TRAITS = 200_000


class _Host:
    """What has been learned of one host."""

    def __init__(self) -> None:
        self.budget = TrialBudget()
        self.groups = PageGroups(self.budget)
        self.sample = ScriptSample(self.budget)


class _Choice(NamedTuple):
    """A response that was chosen, and whether the browser was worth it."""

    rendering: Rendering
    #: Whether a browser has added something of the page's own.
    gained: bool = False


class AutomaticRenderer(Renderer):
    """Renders only the pages that need it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._hosts: dict[str, _Host] = {}
        self._traits = 0
        self._trials: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def render(self, plain: HtmlResponse, info: ResponseInfo, loader: Loader) -> Rendering:
        page = loader.page
        host = self._hosts[page.host] = self._hosts.pop(page.host, _Host())
        while len(self._hosts) > _MOST_HOSTS or (self._traits > _MOST_TRAITS and self._hosts):
            self._traits -= self._hosts.pop(next(iter(self._hosts))).sample.size
        host.budget.pages += 1
        # The HTML says nothing of a route. A page that a browser added to must not lose that.
        if "#" in page.url or (loader.was_rendered and has_scripts(plain.body)):
            return await super().render(plain, info, loader)
        if not has_scripts(plain.body):
            return Rendering(plain, info)
        if has_load_more(parsed_page(plain, page.url).tree):
            return await super().render(plain, info, loader)
        served, sample = ServedPage.of(parsed_page(plain, page.url)), host.sample
        choose = partial(self._choose, plain, info, loader, host.groups, served)
        own = sample.own_scripts(served.linked)
        if not own:
            return (await choose(served.linked)).rendering
        before = sample.size
        traits = sample.traits(page.url, served, own)
        if page.host in self._hosts:
            self._traits += sample.size - before

        async def read_all() -> Rendering:
            choice = await choose(served.linked)
            sample.learn(traits, own, gained=choice.gained)
            return choice.rendering

        async with self._turn(page.host, ScriptSample):
            is_proven = sample.is_proven(traits)
            if not is_proven and sample.wants(traits, own):
                return await read_all()
        if is_proven:
            return await read_all()
        rendering = (await choose([url for url in served.linked if url not in own])).rendering
        return rendering._replace(is_doubtful=rendering.is_doubtful or sample.has_gained(traits))

    def _turn(self, host: str, group: Hashable) -> asyncio.Lock:
        """The pages of a group wait for the one that is on trial, whose result decides on them."""
        return self._trials.setdefault((host, group), asyncio.Lock())

    async def _choose(
        self,
        plain: HtmlResponse,
        info: ResponseInfo,
        loader: Loader,
        groups: PageGroups,
        served: ServedPage,
        scripts: list[str],
    ) -> _Choice:
        """Read the *scripts*, and render the page if its group calls for that."""
        signature = served.signature(await _read(scripts, loader))
        if signature is None:
            return _Choice(Rendering(plain, info, is_doubtful=loader.may_do_better))
        group, shape = groups.of(signature), family_of(loader.page.url)
        async with self._turn(loader.page.host, signature):
            if not groups.wants(group, shape):
                return _Choice(Rendering(plain, info, is_doubtful=group.is_doubtful))
            if not group.is_proven(shape):
                gains = group.whole.gains
                rendering = await self._try(plain, info, loader, groups, group)
                return _Choice(rendering, group.whole.gains > gains)
        return _Choice(await super().render(plain, info, loader), gained=True)

    async def _try(
        self,
        plain: HtmlResponse,
        info: ResponseInfo,
        loader: Loader,
        groups: PageGroups,
        group: PageGroup,
    ) -> Rendering:
        rendering = await super().render(plain, info, loader)
        response, shape = rendering.response, family_of(loader.page.url)
        group.loads_data |= loader.has_data
        if response is plain:
            groups.fail(group, shape)
            return rendering
        if rendering.overrules(info):
            groups.learn(group, shape, gained=True)
            return rendering
        added = additions(info, rendering.info)
        if added or not (loader.may_do_better or loader.partial):
            groups.learn(group, shape, gained=groups.is_news(added))
        else:
            groups.fail(group, shape)
        if added:
            return rendering
        note = f"{rendering.note}, which added nothing"
        return Rendering(plain, info, note, group.is_doubtful or loader.may_do_better)


async def _read(scripts: list[str], loader: Loader) -> list[Script]:
    headers = {"accept": "*/*", "referer": loader.page.url}
    found = await asyncio.gather(
        *(loader.follow(ResourceRequest(url, is_code=True, headers=headers)) for url in scripts)
    )
    loader.check()
    return [_script(each[1].body) for each in found if each and each[1].status == 200]


@lru_cache(maxsize=64)
def _script(code: bytes) -> Script:
    return Script.of(code.decode(errors="replace"))

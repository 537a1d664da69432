"""`render=auto`: reads a page's scripts, and tries a browser where they could matter."""

import asyncio
from collections.abc import Hashable
from functools import lru_cache
from weakref import WeakValueDictionary

from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse

from crawlpolicy.network.responses import ResponseInfo
from crawlpolicy.rendering.js_detection import Script, Signs, Source
from crawlpolicy.rendering.kinds import Kind, Kinds, shape_of
from crawlpolicy.rendering.loader import Loader
from crawlpolicy.rendering.render_diff import additions, changes_directives
from crawlpolicy.rendering.renderer import Renderer, Rendering
from crawlpolicy.rendering.resources import ResourceRequest

_MOST_HOSTS = 5000


class AutomaticRenderer(Renderer):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._hosts: dict[str, Kinds] = {}
        self._trials: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def render(self, plain: HtmlResponse, info: ResponseInfo, loader: Loader) -> Rendering:
        page = loader.page
        kinds = self._hosts[page.host] = self._hosts.pop(page.host, Kinds())
        if len(self._hosts) > _MOST_HOSTS:
            del self._hosts[next(iter(self._hosts))]
        kinds.pages += 1
        if (signs := await _signs_of(plain, loader)) is None:
            return Rendering(plain, info, is_doubtful=loader.may_do_better)
        kind, shape = kinds.of(signs), shape_of(page.url)
        # The pages of a kind wait for the one that is on trial, whose result decides on them.
        async with self._trials.setdefault((page.host, signs), asyncio.Lock()):
            if not kinds.wants(kind, shape):
                return Rendering(plain, info, is_doubtful=kind.is_doubtful)
            if not kind.is_proven(shape):
                return await self._try(plain, info, loader, kinds, kind)
        return await super().render(plain, info, loader)

    async def _try(
        self, plain: HtmlResponse, info: ResponseInfo, loader: Loader, kinds: Kinds, kind: Kind
    ) -> Rendering:
        rendering = await super().render(plain, info, loader)
        response, shape = rendering.response, shape_of(loader.page.url)
        kind.loads_data |= loader.has_data
        if response is plain:
            kinds.fail(kind, shape)
            return rendering
        if not isinstance(response, HtmlResponse) or changes_directives(info, rendering.info):
            kinds.learn(kind, shape, gained=True)
            return rendering
        added = additions((plain.text, info), (response.text, rendering.info))
        if added or not loader.may_do_better:
            kinds.learn(kind, shape, gained=kinds.is_news(added))
        else:
            kinds.fail(kind, shape)
        if added:
            return rendering
        note = f"{rendering.note}, which added nothing"
        return Rendering(plain, info, note, kind.is_doubtful or loader.may_do_better)


async def _signs_of(plain: HtmlResponse, loader: Loader) -> Signs | None:
    markup = plain.body.lower()
    if b"<script" not in markup and b"onload" not in markup:
        return None
    source = Source.of(plain.text, loader.page.url)
    headers = {"accept": "*/*", "referer": loader.page.url}
    found = await asyncio.gather(
        *(
            loader.follow(ResourceRequest(url, is_code=True, headers=headers))
            for url in source.linked
        )
    )
    loader.check()
    return source.signs(_script(each[1].body) for each in found if each and each[1].status == 200)


@lru_cache(maxsize=64)
def _script(code: bytes) -> Script:
    return Script.of(code.decode(errors="replace"))

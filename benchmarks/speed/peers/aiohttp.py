"""The limit: a bare loop with the same fast libraries, no policy and no store."""

import asyncio
import json
import sys
from functools import cache
from pathlib import Path

import aiohttp
import uvloop
from ada_url import join_url
from turbohtml import parse


async def crawl(start, feed, rules):
    queue, seen, resolve = asyncio.Queue(), {start}, cache(join_url)
    origin = join_url(start, "/")
    queue.put_nowait(start)

    async def work(session):
        while url := await queue.get():
            async with session.get(url) as response:
                tree = parse(await response.text(errors="replace"))
            found = {name: tree.select_one(css.removesuffix("::text")) for name, css in rules}
            fields = {name: element and element.text for name, element in found.items()}
            print(json.dumps({"url": url} | fields), file=feed)
            for anchor in tree.iter_elements(("a",)):
                if href := (anchor.attr("href") or "").partition("#")[0]:
                    link = resolve(origin if href[0] == "/" else url, href)
                    if link not in seen and link.startswith(origin):
                        seen.add(link)
                        queue.put_nowait(link)
            queue.task_done()

    async with aiohttp.ClientSession() as session, asyncio.TaskGroup() as group:
        workers = [group.create_task(work(session)) for _ in range(16)]
        await queue.join()
        for worker in workers:
            worker.cancel()


with Path(sys.argv[2]).open("w") as items:
    uvloop.run(crawl(sys.argv[1], items, json.loads(sys.argv[3]).items()))

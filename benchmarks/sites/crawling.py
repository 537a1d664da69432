"""Which pages a recorded site has, and running the real commands against it."""

import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from urllib.parse import urldefrag, urljoin

from parsel import Selector

from benchmarks.sites.catalog import Site
from benchmarks.sites.serving import HOST, ORIGIN, Recording
from tests.harness import Runner, Server

_MOST_URLS = 3000
_MOST_PARAMETERS = 2


def population(site: Site, recording: Recording) -> list[str]:
    """The paths of the HTML pages that links lead to and that are not noindex.

    This shares no code with the crawler.
    """
    kept = recording.folder / "pages.json"
    if not kept.exists():
        kept.write_text(json.dumps(_walk(site, recording)))
    return json.loads(kept.read_text())


def _walk(site: Site, recording: Recording) -> list[str]:
    queue, met, pages = deque([site.start]), {site.start}, []
    for _ in range(_MOST_URLS):
        if not queue:
            break
        path = queue.popleft()
        response = recording(path)
        links = re.findall(r"(?m)^Location: (.*)", head := "\n".join(response.header_lines()))
        if response.status == 200 and "text/html" in head:
            tree = Selector(response.content(None).decode(errors="replace"), type="html")
            robots = tree.css("meta[name=robots]::attr(content)").get("")
            if "noindex" not in robots:
                pages.append(path)
            if "nofollow" not in robots:
                links = tree.css("a:not([rel~=nofollow])::attr(href)").getall()
        for link in links:
            url = urldefrag(urljoin(ORIGIN + path, link.strip())).url
            target = url.removeprefix(ORIGIN)
            if target[:1] == "/" and url != target and target not in met:
                met.add(target)
                if target.count("=") <= _MOST_PARAMETERS:
                    queue.append(target)
    return pages


@contextmanager
def visiting(recording: Recording) -> Iterator[tuple[Runner, Server]]:
    """The server is to be the commands' proxy. It has no other site."""
    with (
        TemporaryDirectory() as folder,
        Runner(folder, echo=False) as runner,
        Server({f"{HOST}/*": lambda request: recording(request.path)}) as server,
    ):
        yield runner, server

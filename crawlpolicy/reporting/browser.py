"""What a summary says about pages that are drawn by scripts."""

import shlex
from collections.abc import Iterator, Mapping

from crawlpolicy.reporting.wording import counted, program

#: The stats in which a run keeps the first URL of each sort.
DATA_URL = "crawlpolicy/render/data_url"
AWAITED_POST = "crawlpolicy/render/awaited_post"


def needs_browser(pages: int, render: object) -> str:
    mode = "always" if render == "auto" else "auto"
    verb = "is empty until its" if pages == 1 else "are empty until their"
    return f"{counted(pages, 'page')} {verb} scripts run. Add -a render={mode} to use a browser."


def browser_hints(stats: Mapping[str, object]) -> Iterator[str]:
    if url := stats.get(AWAITED_POST):
        argument = shlex.quote(f"allow_post={url}")
        yield f"A page waited for a POST to {url}. If that only reads, add -a {argument}"
    if url := stats.get(DATA_URL):
        seed = shlex.quote(f"seeds={url}")
        command = f"{program()} crawl site -a {seed} -a rows=auto -O rows.jsonl"
        yield f"A rendered list came from {url}. To read that with no browser: {command}"

"""The lines at the foot of the terminal while a crawl runs. The log scrolls above them."""

import heapq
import logging
import sys

from rich.console import Group
from rich.live import Live
from rich.table import Table
from rich.text import Text
from scrapy.utils.log import get_scrapy_root_handler

from crawlpolicy.reporting.logs import printable
from crawlpolicy.reporting.snapshot import Snapshot
from crawlpolicy.reporting.terminal import bar, console
from crawlpolicy.reporting.wording import counted, duration

_SHOWN_HOSTS = 5
_BAR_WIDTH = 40


class Display:
    """Draws a crawl's progress in place."""

    def __init__(self) -> None:
        self._console = console(stderr=True)
        self._live = Live(
            console=self._console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._live.start()
        # A run that is killed could not bring a hidden cursor back.
        self._console.show_cursor(True)
        self._handler = None
        handler = get_scrapy_root_handler()
        if isinstance(handler, logging.StreamHandler) and handler.stream is sys.stderr:
            self._handler = handler
            handler.setStream(self)

    def write(self, lines: str) -> None:
        """Stand in for the log's stream."""
        self._console.print(Text.from_ansi(lines.removesuffix("\n")), soft_wrap=True)

    def show(self, snapshot: Snapshot, pace: str, elapsed: float) -> None:
        counts = snapshot.counts
        width = min(_BAR_WIDTH, self._console.width // 2)
        done = bar(counts.pages / max(counts.pages + counts.pending, 1), width, "green")
        done.append(("-" if self._console.options.ascii_only else "─") * (width - len(done)), "dim")
        totals = Text.assemble(
            (counted(counts.pages, "page"), "bold"),
            "   ",
            (counted(counts.items, "item"), "bold green"),
            f"   {counts.pending:,} queued   {snapshot.fetching:,} fetching",
            no_wrap=True,
            overflow="ellipsis",
        )
        top = Text.assemble(done, f"  {duration(elapsed)}  {pace}", no_wrap=True)
        self._live.update(Group(top, totals, _waits(snapshot)), refresh=True)

    def close(self) -> None:
        if self._handler:
            self._handler.setStream(sys.stderr)
        self._live.stop()


def _waits(snapshot: Snapshot) -> Table:
    table = Table.grid(padding=(0, 2))
    for wait in heapq.nlargest(_SHOWN_HOSTS, snapshot.waits, key=lambda wait: wait.seconds):
        why = f"waits {duration(wait.seconds)}: {printable(wait.why)}"
        table.add_row(Text(printable(wait.host), "cyan", no_wrap=True), Text(why, no_wrap=True))
    if (others := len(snapshot.waits) - _SHOWN_HOSTS) > 0:
        table.add_row(Text(f"and {counted(others, 'more host')}", "dim"))
    return table

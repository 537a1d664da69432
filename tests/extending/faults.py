"""Components that make the crawler itself faulty or slow."""

import asyncio
import time

from crawlpolicy.frontier.frontier import Frontier
from crawlpolicy.ledger.writer import LedgerWriter
from crawlpolicy.network.handler import Handler


class FaultyHandler(Handler):
    """It fails on the URLs that hold the text of the setting FAULTY."""

    async def download_request(self, request):
        if self._crawler.settings["FAULTY"] in request.url:
            raise TypeError("a mistake of our own")
        return await super().download_request(request)


class BusyMachine:
    """Keeps a slow commit under way at all times, so that whatever ends does so during one."""

    def __init__(self):
        commit = LedgerWriter.commit
        LedgerWriter.commit = lambda *arguments: time.sleep(0.03) or commit(*arguments)
        Frontier.until_due = lambda self: asyncio.sleep(0)

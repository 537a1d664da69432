"""Every request says which bot it is."""

from scrapy import Request
from scrapy.crawler import Crawler

from crawlpolicy import __version__
from crawlpolicy.middlewares.base import Middleware


class IdentityMiddleware(Middleware):
    """Sets the default headers, and a User-Agent that holds the bot's name."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._token = self.network.bot.lower().encode()
        self._product = f"{self.network.bot}/{__version__}".encode()
        own = settings["USER_AGENT"] if settings.getpriority("USER_AGENT") else None
        self._agent = self._signed(own.encode()) if own else self._product
        self._defaults = [
            (name.title().encode(), str(value).encode())
            for name, value in settings.getdict("DEFAULT_REQUEST_HEADERS").items()
            if value is not None
        ]

    def process_request(self, request: Request) -> None:
        headers = request.headers
        for name, value in self._defaults:
            headers.setdefault(name, value)
        own = headers.get(b"User-Agent")
        headers[b"User-Agent"] = self._signed(own) if own else self._agent

    def _signed(self, agent: bytes) -> bytes:
        """A site can only address the bot by a name that it sees."""
        return agent if self._token in agent.lower() else b"%s %s" % (agent, self._product)

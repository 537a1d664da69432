"""What the user's own typing allows: plain HTTP, private addresses and credentials."""

from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import unquote_to_bytes

from ada_url import URL

from crawlpolicy.job import Job
from crawlpolicy.policy.scope import Scope

PRIVATE_ADDRESS_MODES = ("seeds", "never", "always")


class Trust:
    """Knows the seeds, and so which requests may do more than a link from a stranger may."""

    def __init__(self, scope: Scope, *, https_only: bool, private_addresses: str) -> None:
        self.scope = scope
        #: The user's headers, for the seeds' own origins.
        self.headers: Mapping[str, str] = {}
        #: The `file:` and `data:` URLs that the user typed, which no rule of a site concerns.
        self.local_urls: set[str] = set()
        self._https_only = https_only
        self._private_addresses = private_addresses
        self._origins: dict[str, Mapping[str, str]] = {}

    def add_job(self, job: Job, scope: Scope) -> None:
        self.scope, self.headers = scope, job.headers
        for url in job.sites() if job.explicit else (line.text for line in job.starts()):
            self.add_seed(url)

    def add_seed(self, url: str) -> None:
        """Give a seed's origin the user's headers, and the seed's own user name and password."""
        if not self.headers and "@" not in url:
            return
        parts = URL(url)
        headers = self._origins.get(parts.origin, self.headers)
        if parts.username or parts.password:
            secret = b64encode(unquote_to_bytes(f"{parts.username}:{parts.password}")).decode()
            headers = {"Authorization": f"Basic {secret}", **self.headers}
        self._origins[parts.origin] = headers
        # The same site over TLS is no stranger.
        self._origins.setdefault(f"https://{parts.host}", headers)

    def headers_for(self, origin: str) -> Mapping[str, str] | None:
        return self._origins.get(origin)

    def allows_http(self, url: str, inherited: bool = False) -> bool:
        return not self._https_only and (inherited or self.scope.allows_http(url))

    def allows_private(self, host: str) -> bool:
        if self._private_addresses == "seeds":
            return self.scope.typed(host)
        return self._private_addresses == "always"

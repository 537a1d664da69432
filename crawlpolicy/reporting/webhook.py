"""Telling the user's own server that a round has ended."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Any

from crawlpolicy import __version__
from crawlpolicy.document.urls import authority_of, without_credentials

logger = logging.getLogger(__name__)

_PAUSES = (1.0, 2.0, 4.0)
_TIMEOUT = 15.0
_PASSING = (408, 425, 429)


async def notify(url: str, summary: dict[str, Any], pauses: Sequence[float] = _PAUSES) -> None:
    """POST `summary` as JSON, again after each pause if need be. A failure is only logged."""
    # The path and the query of such a URL are often its secret.
    host = authority_of(without_credentials(url))
    for pause in (*pauses, None):
        try:
            status = await _post(url, summary)
        except Exception as error:
            # The error's own text may quote the URL.
            problem = type(error).__name__
        else:
            if 200 <= status < 300:
                logger.info("Sent the summary to the webhook at %s", host)
                return
            problem = f"HTTP {status}"
            if status < 500 and status not in _PASSING:
                break
        if pause is not None:
            await asyncio.sleep(pause)
    logger.warning("The webhook at %s did not take the summary: %s", host, problem)


async def _post(url: str, summary: dict[str, Any]) -> int:
    import aiohttp
    from yarl import URL

    async with (
        aiohttp.ClientSession(
            trust_env=True,
            timeout=aiohttp.ClientTimeout(total=_TIMEOUT),
            headers={"User-Agent": f"crawlpolicy/{__version__}"},
        ) as session,
        # A redirect would turn the POST into a GET, and quoting anew would break a signed URL.
        session.post(URL(url, encoded=True), json=summary, allow_redirects=False) as response,
    ):
        return response.status

"""A `Request` of the user's own code, as a URL and what the ledger keeps of the rest."""

import json
import logging
from collections.abc import Iterable
from typing import Any

from scrapy import Request, Spider

from crawlpolicy.document.urls import resolve
from crawlpolicy.network.requests import META_KEY
from crawlpolicy.store.packing import item_to_json

logger = logging.getLogger(__name__)

# Spiders copy `meta` from responses. These belong to the earlier request, or may hold a password.
_NOT_KEPT = (META_KEY, "proxy", "_auth_proxy", "_scheme_proxy", "download_latency", "dont_cache")


def pack_requests(requests: Iterable[Request], spider: Spider) -> dict[str, str | None]:
    """Each request's URL, with the JSON of its callbacks, `cb_kwargs` and `meta` if it has any."""
    packed: dict[str, str | None] = {}
    for request in requests:
        try:
            url = resolve(request.url)
            if url is None or request.method != "GET":
                raise ValueError("only GET requests for http(s) URLs are sent")
            details = _details(request, spider)
            packed.setdefault(url, item_to_json(details) if details else None)
        except (TypeError, ValueError) as error:
            logger.error("Cannot queue %s: %s", request, error)
    return packed


def request_arguments(packed: str | None, spider: Spider) -> dict[str, Any]:
    arguments: dict[str, Any] = json.loads(packed) if packed else {}
    for name in arguments.keys() & {"callback", "errback"}:
        arguments[name] = getattr(spider, arguments[name])
    return arguments


def _details(request: Request, spider: Spider) -> dict[str, Any]:
    if request.headers or request.cookies:
        logger.warning("%s goes without its headers: only the argument headers sends any", request)
    details = request.to_dict(spider=spider)
    details["meta"] = {key: value for key, value in request.meta.items() if key not in _NOT_KEPT}
    if details["callback"] == "parse":
        details["callback"] = None
    names = ("callback", "errback", "cb_kwargs", "meta")
    return {name: details[name] for name in names if details[name]}

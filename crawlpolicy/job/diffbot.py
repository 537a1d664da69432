"""Diffbot's crawl parameters whose values, and not only their names, differ from ours."""

import re
from typing import get_args

from crawlpolicy.job import values
from crawlpolicy.job.errors import ArgumentError
from crawlpolicy.job.model import Extract

_ENDPOINT = re.compile(r"/v\d/(\w+)")
_MODE = re.compile(r"[?&]mode=(\w+)")


def meaning(name: str, value: object) -> dict[str, str]:
    """The arguments that a parameter stands for. Those that the user gives outrank them."""
    if name == "apiUrl":
        return _extraction(str(value))
    if name == "restrictSubdomain" and not values.is_empty(value):
        try:
            return {"scope": "auto" if values.boolean(value) else "domain"}
        except ValueError as error:
            raise ArgumentError(f"{name}: {error}") from None
    return {}


def _extraction(api_url: str) -> dict[str, str]:
    endpoint = found[1] if (found := _ENDPOINT.search(api_url)) else None
    if endpoint == "analyze":
        mode = _MODE.search(api_url)
        return {"extract": "auto"} | ({"types": mode[1]} if mode else {})
    if endpoint in get_args(Extract) and endpoint != "custom":
        return {"extract": str(endpoint)}
    return {}

"""What real shop, forum and blog software answered as http://shop.test, to be served as a proxy."""

from functools import cache

from tests.data import rows
from tests.harness.responses import Response

ORIGIN = "http://shop.test"


@cache
def sites():
    return {site["site"]: site for site in rows("recorded.jsonl.xz")}


def routes(name):
    return {
        f"shop.test{each['path']}": Response(
            each["body"],
            each["status"],
            {"Location": each["location"]} if each["location"] else {},
            each["content_type"],
        )
        for each in sites()[name]["responses"]
    }


def truth(name):
    """What the site's database held."""
    return sites()[name]["truth"]

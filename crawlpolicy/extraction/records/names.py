"""The names of a record's fields."""

import re
from collections.abc import Iterable

#: A crawl gives these to every record.
OURS = ("key", "url", "page_url", "fetched_at", "directives", "usage", "input", "pages")
ID_NAME = re.compile(r"_?(?:id|uuid|guid|pk|rowid|objectid|sku)", re.IGNORECASE)


def distinct_names(names: Iterable[str]) -> list[str]:
    """A site's name that is one of ours, or that came before, gets a number: `url_2`."""
    wanted = list(names)
    given = dict.fromkeys(OURS)
    for name in wanted:
        free, number = name, 1
        while free in given or (number > 1 and free in wanted):
            number += 1
            free = f"{name}_{number}"
        given[free] = None
    return list(given)[len(OURS) :]

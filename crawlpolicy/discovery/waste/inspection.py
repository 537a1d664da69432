"""What a page that was just read says about traps."""

from collections.abc import Iterable, Sequence

from crawlpolicy.discovery.urls.shapes import is_neighbour, is_plain
from crawlpolicy.discovery.waste.novelty import Novelty
from crawlpolicy.discovery.waste.repeats import echoes

# Until a near-duplicate is seen, only pages with many new links, and a sample, are compared.
_MANY_LINKS = 8
_SAMPLE = 8
_ALERT_FOR = 200
#: From this hop on, a numbered page that only leads to the next number may be counting for ever.
_DEEP = 50


def is_suspect(url: str, hop: int, new_links: Sequence[str]) -> bool:
    """A page at a plain URL is taken for real however little it says, unless it leads on and on."""
    if not is_plain(url) or echoes(url, new_links, 1):
        return True
    counts_on = hop >= _DEEP and len(new_links) < _MANY_LINKS
    return counts_on and any(is_neighbour(link, url) for link in new_links)


class Inspector:
    def __init__(self) -> None:
        self._novelty = Novelty()
        self._pages = 0
        self._alert_until = _ALERT_FOR

    def is_due(self, new_links: Sequence[str]) -> bool:
        """Whether a page is worth a closer look, which may cost as much as its scan."""
        self._pages += 1
        return (
            self._pages <= self._alert_until
            or self._pages % _SAMPLE == 0
            or len(new_links) >= _MANY_LINKS
        )

    def is_near_duplicate(
        self, host: str, url: str, passages: Iterable[str], links: Sequence[str]
    ) -> bool:
        if near_duplicate := not self._novelty.is_new(host, url, passages, links):
            self._alert_until = self._pages + _ALERT_FOR
        return near_duplicate

"""Which of the items that a job remembers are now against their site's wishes."""

from collections.abc import Iterator

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.robots import Robots
from crawlpolicy.policy.usage import judge_usage
from crawlpolicy.store.catalog import Catalog
from crawlpolicy.store.records import Flag, Row


def is_forbidden(row: Row) -> bool:
    """A URL that is only linked under nofollow has said nothing of itself."""
    if row.outcome == Outcome.META_BLOCKED:
        return bool(row.flags & Flag.FETCHED)
    return row.outcome in (Outcome.ROBOTS_BLOCKED, Outcome.USAGE_RESERVED)


def forbidden_by(
    robots: Robots, origin: str, catalog: Catalog, purpose: str | None
) -> Iterator[list[str]]:
    """The pages that a robots.txt forbids, whether or not the round will meet them."""
    if robots.is_silent:
        return
    for urls in catalog.pages_under(f"{origin}/"):
        yield [url for url in urls if _forbids(robots, url, purpose)]


def _forbids(robots: Robots, url: str, purpose: str | None) -> bool:
    # One that takes long to judge is judged when it is met.
    verdict = robots.judge_quickly(url)
    if verdict and not verdict.ok:
        return True
    return purpose is not None and not judge_usage(robots.usage(url), purpose).ok

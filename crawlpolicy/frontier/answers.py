"""The end of a visit that has brought no page."""

import logging

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawlpolicy.frontier.messages import Done
from crawlpolicy.frontier.page import timestamp
from crawlpolicy.frontier.visit import Visit
from crawlpolicy.network.reading import redirect_target
from crawlpolicy.network.ticket import Refused
from crawlpolicy.policy.outcomes import Outcome, Verdict

logger = logging.getLogger(__name__)


def end_of_response(visit: Visit, response: Response) -> Done | None:
    """None for a response that is a page, or confirms a stored one."""
    status = response.status
    if 200 <= status < 300 or (status == 304 and visit.memory):
        return None
    done = Done(visit=visit, verdict=visit.failure, fetched_at=_when(visit))
    if done.verdict:
        return done
    try:
        done.location = redirect_target(response)
    except ValueError:
        done.verdict = Verdict(Outcome.INVALID_URL, f"HTTP {status} redirects to a malformed URL")
        return done
    if "internal" in response.flags:
        done.verdict = Verdict(Outcome.REDIRECTED, "plain HTTP is fetched as HTTPS")
    elif done.location and "rendered" in response.flags:
        done.verdict = Verdict(Outcome.REDIRECTED, "a script redirects")
    elif done.location:
        done.verdict = Verdict(Outcome.REDIRECTED, f"HTTP {status} redirect")
    elif b"Location" in response.headers:
        done.verdict = Verdict(Outcome.INVALID_URL, f"HTTP {status} redirects to no http(s) URL")
    else:
        done.verdict = Verdict(Outcome.HTTP_ERROR, f"HTTP {status} with nowhere to go")
    return done


def end_of_error(visit: Visit, error: BaseException | None) -> Done:
    if isinstance(error, Refused):
        verdict = error.verdict
    elif isinstance(error, IgnoreRequest):
        verdict = Verdict(Outcome.NOT_MATCHED, f"a downloader middleware ignored it: {error}")
    else:
        logger.error("Failed on %s", visit.url, exc_info=error)
        verdict = Verdict(Outcome.EXTRACT_FAILED, f"reading it raised {type(error).__name__}")
    return Done(visit=visit, verdict=verdict, fetched_at=_when(visit))


def _when(visit: Visit) -> str | None:
    return timestamp() if visit.status else None

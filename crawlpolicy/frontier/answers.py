"""The end of a visit that has brought no page."""

import logging

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawlpolicy.frontier.page import timestamp
from crawlpolicy.frontier.task import CrawlTask
from crawlpolicy.ledger.messages import TaskDone
from crawlpolicy.network.requests import Refused
from crawlpolicy.network.responses import redirect_target
from crawlpolicy.policy.outcomes import Outcome, Verdict

logger = logging.getLogger(__name__)


def end_of_response(task: CrawlTask, response: Response) -> TaskDone | None:
    """None for a response that is a page, or confirms a stored one."""
    status = response.status
    if 200 <= status < 300 or (status == 304 and task.memory):
        return None
    done = TaskDone(task=task, verdict=task.failure, fetched_at=_when(task))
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


def end_of_error(task: CrawlTask, error: BaseException | None) -> TaskDone:
    if isinstance(error, Refused):
        verdict = error.verdict
    elif isinstance(error, IgnoreRequest):
        verdict = Verdict(Outcome.NOT_MATCHED, f"a downloader middleware ignored it: {error}")
    else:
        logger.error("Failed on %s", task.url, exc_info=error)
        verdict = Verdict(Outcome.EXTRACT_FAILED, f"reading it raised {type(error).__name__}")
    return TaskDone(task=task, verdict=verdict, fetched_at=_when(task))


def _when(task: CrawlTask) -> str | None:
    return timestamp() if task.status else None

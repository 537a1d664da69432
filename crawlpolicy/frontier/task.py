"""A task on its way through Scrapy, and how it ends when it brings no page."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawlpolicy.document.formats import MAX_DOCUMENT_SIZE, is_document, is_markdown
from crawlpolicy.document.sitemaps import MAX_SIZE
from crawlpolicy.document.urls import without_route, without_session
from crawlpolicy.ledger.messages import CrawlTask, TaskDone
from crawlpolicy.network.requests import META_KEY, BodyLimit, Refused, RequestState
from crawlpolicy.network.responses import media_type_of, redirect_target
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.partial import Partial
from crawlpolicy.policy.real_pages import CHALLENGE, SOFT_404, WALLS
from crawlpolicy.store.records import Flag

logger = logging.getLogger(__name__)

#: A task that has to wait for longer than this leaves its share of the limits to other hosts.
LONG_WAIT = 3.0

_HTML = ("text/html", "application/xhtml+xml", "")
# What servers call a gzipped sitemap.
_PACKED = ("gzip", "gunzip", "gzip-compressed", "gzipped", "/x-compressed", "octet-stream")
# Enough of an image for its size, and of an error page to keep the connection.
_GLANCE = BodyLimit(64 * 1024, cut=True)
_NOTHING = BodyLimit(0, cut=True)
_MARK_OF = {CHALLENGE: Flag.CHALLENGE, SOFT_404: Flag.SOFT_404} | dict.fromkeys(
    WALLS, Flag.STAND_IN
)


@dataclass(slots=True, eq=False)
class TaskState(RequestState):
    """The state of a request that the frontier made for a task."""

    task: CrawlTask = field(kw_only=True)
    #: The request to send next, if it is to be tried again.
    retry: Request | None = None
    #: Something to add to its row's reason.
    note: str | None = None
    #: Why its page held more than was read, if it did.
    partial: tuple[Partial, ...] = ()
    #: Whether a later round may take the page on trust after a 304.
    is_confirmable: bool = True
    #: As in `TaskDone`.
    is_counted: bool = False
    #: Its HTML is empty, and something that its scripts asked for failed in a way that may pass.
    is_half_loaded: bool = False
    #: For a page that shows nothing: its end, unless its markup carries data all the same.
    if_empty: Verdict | None = None
    #: A browser has shown it, whether or not that added anything.
    was_explored: bool = False
    #: Whether routes after a `#` are pages, as they are when rendering.
    has_routes: bool = False
    #: Whether the limits keep room for its page. Without that, it must not be sent.
    is_reserved: bool = True
    #: The ledger has been sent its links.
    is_read: bool = False
    #: Its end has been reported, or nothing about it may be any more.
    ended: bool = False

    @classmethod
    def of(cls, task: CrawlTask) -> Self:
        return cls(
            task.url,
            task=task,
            plain_http=bool(task.flags & Flag.PLAIN_HTTP),
            last_chance=task.last_chance,
            remembered=task.cached.tags if task.cached else None,
        )

    def timestamp(self) -> str:
        """When the site gave the answer that has just arrived."""
        return (self.cached_at or datetime.now(UTC)).isoformat(timespec="seconds")

    def add_note(self, note: str) -> None:
        self.note = f"{self.note}; {note}" if self.note else note

    def mark_partial(self, cause: Partial) -> None:
        if cause not in self.partial:
            self.partial += (cause,)

    def gives_way(self, wait: float) -> bool:
        return self.is_scheduled and (wait > LONG_WAIT or not self.is_reserved)

    def body_limit(self, status: int, headers: Mapping[str, str], usual: int) -> BodyLimit:
        """Only what one of its roles can use is downloaded."""
        if not 200 <= status < 300:
            return _GLANCE
        media_type = media_type_of(headers.get("Content-Type"))
        if self.task.flags & Flag.EXTRACTED and is_document(
            media_type, self.url, headers.get("Content-Disposition", "")
        ):
            most, size = max(usual, MAX_DOCUMENT_SIZE), headers.get("Content-Length", "")
            # One that is too large is still an item, with no text.
            return _NOTHING if size.isdecimal() and int(size) > most else BodyLimit(most, cut=True)
        is_text = media_type.startswith("text/") or media_type.endswith(("xml", "json"))
        if self.task.flags & Flag.SITEMAP:
            return BodyLimit(max(usual, MAX_SIZE))
        if media_type in _HTML:
            return BodyLimit(usual)
        if self.task.flags & Flag.START and (is_text or media_type.endswith(_PACKED)):
            return BodyLimit(max(usual, MAX_SIZE))
        if is_markdown(media_type, self.url):
            return BodyLimit(usual)
        if not self.task.flags & Flag.EXTRACTED:
            return _NOTHING
        if media_type.startswith("image/"):
            return _GLANCE
        return BodyLimit(usual) if is_text else _NOTHING

    def done(self, verdict: Verdict | None, **details: Any) -> TaskDone:
        details.setdefault("fetched_at", self.timestamp() if self.status else None)
        if self.stand_in and verdict == self.failure:
            details["marks"] = _MARK_OF.get(self.stand_in, 0)
        if location := details.get("location"):
            details["location"] = without_session(location)
        details["is_counted"] = self.is_counted
        return TaskDone(self.task, verdict, self.attempts, self.status, note=self.note, **details)

    def done_by_response(self, response: Response) -> TaskDone | None:
        """None for a response that is a page, or confirms a stored one."""
        status = response.status
        if self.failure:
            return self.done(self.failure)
        marks = Flag.SET_COOKIE if b"Set-Cookie" in response.headers else 0
        if (
            200 <= status < 300
            and (info := self.info)
            and info.refresh
            and not info.directives.nofollow
        ):
            verdict = Verdict(Outcome.REDIRECTED, "a refresh with no delay redirects")
            return self.done(verdict, location=info.refresh, marks=marks)
        if 200 <= status < 300 or (status == 304 and self.task.cached):
            return None
        try:
            location = redirect_target(response, routes=self.has_routes)
        except ValueError:
            reason = f"HTTP {status} redirects to a malformed URL"
            return self.done(Verdict(Outcome.INVALID_URL, reason))
        is_upgrade = "internal" in response.flags
        if is_upgrade:
            verdict = Verdict(Outcome.REDIRECTED, "plain HTTP is fetched as HTTPS")
        elif location and "rendered" in response.flags:
            is_cut = location == without_route(self.url) != self.url
            reason = "it shows the page before its #" if is_cut else "a script redirects"
            verdict = Verdict(Outcome.REDIRECTED, reason)
        elif location:
            verdict = Verdict(Outcome.REDIRECTED, f"HTTP {status} redirect")
        elif b"Location" in response.headers:
            verdict = Verdict(Outcome.INVALID_URL, f"HTTP {status} redirects to no http(s) URL")
        else:
            verdict = Verdict(Outcome.HTTP_ERROR, f"HTTP {status} with nowhere to go")
        return self.done(verdict, location=location, is_upgrade=is_upgrade, marks=marks)

    def done_by_error(self, error: BaseException | None) -> TaskDone:
        if isinstance(error, Refused):
            return self.done(error.verdict)
        if self.failure:
            return self.done(self.failure)
        if isinstance(error, IgnoreRequest):
            return self.done(Verdict(Outcome.NOT_MATCHED, f"a middleware ignored it: {error}"))
        logger.error("Failed on %s", self.url, exc_info=error)
        reason = f"reading it raised {type(error).__name__}"
        return self.done(Verdict(Outcome.EXTRACT_FAILED, reason))


def task_state(request: Request | None) -> TaskState | None:
    """None for a request that is no task's, such as one for robots.txt or a pipeline's."""
    state = request.meta.get(META_KEY) if request else None
    return state if isinstance(state, TaskState) else None

"""Answers a 304 with the page's kept copy, when its stored item was made in another way."""

from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from scrapy import Request
from scrapy.http import Response, TextResponse
from scrapy.responsetypes import responsetypes

from crawlpolicy.extensions.run import Run
from crawlpolicy.frontier.task import TaskState, task_state
from crawlpolicy.ledger.messages import CachedPage
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.store.copies import KeptPage
from crawlpolicy.store.database import StoreError


class KeptPagesMiddleware(Middleware):
    """What comes after it sees the page as if the site had sent it again."""

    def process_response(
        self, request: Request, response: Response
    ) -> Response | Awaitable[Request | Response]:
        state = task_state(request) if response.status == 304 else None
        if state and state.task.is_read_from_copy:
            return self._from_copy(request, response, state)
        return response

    async def _from_copy(
        self, request: Request, response: Response, state: TaskState
    ) -> Request | Response:
        copy, earlier = None, state.task.earlier
        with suppress(StoreError):
            copy = await Run.of(self.crawler).ledger.read(
                lambda job: job.tables.copies.get(state.url)
            )
        if copy and earlier and [*copy.validators] == [earlier.etag, earlier.modified]:
            state.add_note("it is unchanged, and was read from its kept copy")
            return _response_of(copy, earlier, response)
        # The copy is damaged, or of another version of the page.
        again = request.replace(dont_filter=True)
        for name in state.task.conditions():
            again.headers.pop(name, None)
        state.task = state.task._replace(is_read_from_copy=False)
        return again


def _response_of(copy: KeptPage, earlier: CachedPage, answer: Response) -> Response:
    document, headers = copy.document, answer.headers.copy()
    remembered = {
        "Content-Language": document.language,
        "Link": earlier.canonical and f"<{earlier.canonical}>; rel=canonical",
        **earlier.tags.headers,
    }
    # As in an HTTP cache, a 304's headers replace the stored ones of the same name.
    for name, value in remembered.items():
        if value:
            headers.setdefault(name, value)
    for name, value in ("Etag", earlier.etag), ("Last-Modified", earlier.modified):
        headers[name] = value.encode("latin-1") if value else []
    headers["Content-Type"] = f"{document.media_type}; charset={document.encoding}"
    headers.pop("Content-Encoding", None)
    flags = [*answer.flags, "kept", *(["truncated"] if document.truncated else [])]
    kind = responsetypes.from_mimetype(document.media_type)
    text: dict[str, Any] = {"encoding": document.encoding} if issubclass(kind, TextResponse) else {}
    return kind(answer.url, headers=headers, body=document.body, flags=flags, **text)

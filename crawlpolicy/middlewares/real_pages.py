"""Notes when an answer is a bot challenge, a wall or a soft 404, and not the page."""

from functools import cache, partial
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from crawlpolicy.document.appearance import Appearance, appearance_of, headings_of
from crawlpolicy.frontier.task import TaskState, task_state
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.responses import parsed_page, with_encoding
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.policy.real_pages import (
    CHALLENGE,
    CHALLENGE_HEADERS,
    LONGEST_WALL,
    NOT_LOADED,
    SOFT_404,
    Answer,
    is_bare,
    judge_answer,
)

_LARGEST = 2**20
_MOST_HOSTS = 10_000
# A shorter text may be the shell of a site that scripts fill, and a longer one its front page.
_NOTICE_LENGTHS = range(20, 1200)


class _NotFound(NamedTuple):
    """What a host has said with a real 404."""

    size: int
    title: str
    text_hash: int


class RealPagesMiddleware(Middleware):
    """It stands before the pace, to which a challenge with status 503 is no sign of overload."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._not_found: dict[str, _NotFound] = {}

    def process_response(self, request: Request, response: Response) -> Response:
        state = task_state(request)
        if state is not None:
            response = with_encoding(response, state.url)
            state.stand_in = self._judge(state, response)
        return response

    def _judge(self, state: TaskState, response: Response) -> Verdict | None:
        headers = response.headers.keys()
        for name in CHALLENGE_HEADERS:
            if name in headers and response.headers[name] in (b"challenge", b"captcha"):
                return CHALLENGE
        body, status = response.body, response.status
        if not isinstance(response, HtmlResponse) or len(body) > _LARGEST or 300 <= status < 400:
            return None
        answer = Answer(
            asked=state.task.requested_url or state.url,
            url=state.url,
            status=status,
            body=body,
            headings=headings_of(body, response.encoding),
            look=cache(partial(_appearance, response, state.url)),
        )
        verdict = judge_answer(answer)
        if verdict is None and status == 404:
            self._remember(state.origin, answer)
        elif verdict is None and status == 200 and self._repeats_a_404(state.origin, answer):
            return SOFT_404
        return verdict

    def _remember(self, origin: str, answer: Answer) -> None:
        if origin not in self._not_found and len(answer.look().prose) in _NOTICE_LENGTHS:
            if len(self._not_found) >= _MOST_HOSTS:
                self._not_found.clear()
            self._not_found[origin] = _NotFound(len(answer.body), answer.headings[0], _hash(answer))

    def _repeats_a_404(self, origin: str, answer: Answer) -> bool:
        known = self._not_found.get(origin)
        if known is None or known.title != answer.headings[0]:
            return False
        if abs(known.size - len(answer.body)) > 1024:
            return False
        # Some sites answer every unknown URL with their front page, or with /404.html.
        name = urlsplit(answer.asked).path.strip("/").partition(".")[0]
        return name not in ("", "index", "404") and known.text_hash == _hash(answer)


class RenderedRealPagesMiddleware(RealPagesMiddleware):
    """Judges a page again once scripts have drawn it."""

    def __init__(self, crawler: Crawler) -> None:
        if crawler.settings["CRAWLPOLICY_RENDER"] == "never":
            raise NotConfigured
        super().__init__(crawler)

    def process_response(self, request: Request, response: Response) -> Response:
        if "rendered" in response.flags:
            response = super().process_response(request, response)
        state = task_state(request)
        if state and state.is_half_loaded and isinstance(response, HtmlResponse):
            # Applications say "not found" whatever has failed, and that must delete no item.
            seen = _appearance(response, state.url)
            if state.stand_in == SOFT_404 or (not state.stand_in and is_bare(seen)):
                state.stand_in = NOT_LOADED
        return response


def _appearance(response: HtmlResponse, url: str) -> Appearance:
    return appearance_of(parsed_page(response, url).tree, LONGEST_WALL)


def _hash(answer: Answer) -> int:
    """Of the page's text, without the URL that it may echo."""
    text, path = answer.look().text, urlsplit(answer.url).path
    for echo in (answer.url, path, unquote(path)):
        text = text.replace(echo, "")
    return hash(text)

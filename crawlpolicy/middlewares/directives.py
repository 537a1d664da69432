"""Reads each response's directives and opt-outs, for all that comes after to obey."""

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from crawlpolicy.document.scan import scan
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.requests import Kind, state_of
from crawlpolicy.network.responses import (
    ResponseInfo,
    RobotsTags,
    header,
    is_html,
    markup_of,
    media_type_of,
)


class DirectivesMiddleware(Middleware):
    """Scans each HTML body once, for its directives and its links alike."""

    def process_response(self, request: Request, response: Response) -> Response:
        state = state_of(request)
        bot = self.network.bot
        page = None
        # Scrapy goes by the URL's ending too, and so misses pages that a browser shows.
        media_type = media_type_of(header(response, b"Content-Type"))
        if not isinstance(response, HtmlResponse) and is_html(media_type, response.body):
            response = response.replace(cls=HtmlResponse)
        if isinstance(response, HtmlResponse) and response.body and state.kind is not Kind.ROBOTS:
            page = scan(markup_of(response), state.url, response.encoding)
        said = RobotsTags.of(response, page, bot)
        if response.status == 304 and (before := state.remembered):
            # As in an HTTP cache, a 304's headers replace the stored ones of the same name.
            said = RobotsTags(before.meta, before.headers | said.headers)
        directives = said.directives(bot)
        if directives.nofollow and response.status == 200:
            # To Scrapy a meta refresh is a redirect, but it is one of the page's links.
            request.meta["dont_redirect"] = True
        site = self.network.origins.get(state.origin)
        usage = said.usage(
            robots=site.robots.usage(state.url) if site else {},
            tdmrep=site.tdmrep.reserved(state.url) if site and site.tdmrep else None,
            noai=directives.noai,
        )
        state.info = ResponseInfo(scan=page, tags=said, directives=directives, usage=usage)
        return response

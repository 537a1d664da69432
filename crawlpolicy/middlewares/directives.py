"""Reads each response's directives and opt-outs, for all that comes after to obey."""

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from crawlpolicy.document.scan import scan
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.reading import Reading, Statements, markup_of
from crawlpolicy.network.ticket import Kind, ticket_of


class DirectivesMiddleware(Middleware):
    def process_response(self, request: Request, response: Response) -> Response:
        ticket = ticket_of(request)
        bot = self.network.bot
        page = None
        if isinstance(response, HtmlResponse) and response.body and ticket.kind is not Kind.ROBOTS:
            page = scan(markup_of(response), ticket.url, response.encoding)
        said = Statements.of(response, page, bot)
        if response.status == 304 and (before := ticket.remembered):
            # As in an HTTP cache, a 304's headers replace the stored ones of the same name.
            said = Statements(before.meta, before.headers | said.headers)
        directives = said.directives(bot)
        if directives.nofollow and response.status == 200:
            # To Scrapy a meta refresh is a redirect, but it is one of the page's links.
            request.meta["dont_redirect"] = True
        site = self.network.sites.get(ticket.origin)
        usage = said.usage(
            robots=site.robots.usage(ticket.url) if site else {},
            tdmrep=site.tdmrep.reserved(ticket.url) if site and site.tdmrep else None,
            noai=directives.noai,
        )
        ticket.reading = Reading(scan=page, statements=said, directives=directives, usage=usage)
        return response

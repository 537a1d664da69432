"""What the browser made of a page, and the response that follows from it."""

from dataclasses import dataclass

from scrapy.http import HtmlResponse, Response

from crawlpolicy.document.scan import scan
from crawlpolicy.document.urls import without_route
from crawlpolicy.network.extension import Network
from crawlpolicy.network.responses import ResponseInfo, RobotsTags, parsed_page
from crawlpolicy.policy.usage import combined

FLAG = "rendered"


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    """A page as its scripts have left it."""

    markup: str = ""
    #: Where a script sent the browser instead.
    location: str | None = None
    #: After how many scrolls the page was still growing, if it was.
    cut_at: int = 0

    def response(self, plain: HtmlResponse) -> Response:
        flags = [*plain.flags, FLAG]
        if self.location:
            return Response(without_route(plain.url), 302, {"Location": self.location}, flags=flags)
        # The page's own encoding decides how the queries of its links are sent.
        try:
            encoding, body = plain.encoding, self.markup.encode(plain.encoding)
        except UnicodeEncodeError:
            encoding, body = "utf-8", self.markup.encode(errors="replace")
        response = plain.replace(body=body, encoding=encoding, flags=flags)
        response.headers.pop(b"Content-Length", None)
        return response


def reread(plain: ResponseInfo, response: HtmlResponse, url: str, network: Network) -> ResponseInfo:
    """Read the rendered page. A script can add to the site's wishes, but never take one back."""
    bot, obeys = network.bot, network.obeys_directives
    page = scan(parsed_page(response, url), obeys_nofollow=obeys, routes=True)
    if plain.scan:
        # A link that lost its rel=nofollow is one such wish.
        marked = set(plain.scan.nofollow).intersection(page.links)
        page.nofollow.extend(each for each in page.links if each in marked)
        page.links[:] = [each for each in page.links if each not in marked]
    said = RobotsTags.of(response, page, bot)
    if not obeys:
        said = said.without_directives()
    directives = plain.directives.stricter(said.directives(bot))
    usage = combined([*plain.usage.items(), *said.usage({}, None, directives.noai).items()])
    return ResponseInfo(scan=page, tags=said, directives=directives, usage=usage)

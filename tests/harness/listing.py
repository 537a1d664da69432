"""A shop whose listing runs over several pages, for a `Server` to answer with."""

from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from tests.harness.pages import prose, status
from tests.harness.responses import Response


@dataclass
class Listing:
    """`/list?page=N` has a card for each number in `prices`, and `/item/N` is its page."""

    prices: dict
    size: int = 4
    #: What the listing says that it has, beyond what it shows. None says nothing.
    surplus: int | None = 0
    #: Answers that take the place of the usual ones, by path.
    instead: dict = field(default_factory=dict)

    def __call__(self, request):
        if request.path in self.instead:
            return self.instead[request.path]
        parts = urlsplit(request.path)
        if parts.path == "/list":
            return self._page(int(parse_qs(parts.query).get("page", ["1"])[0]))
        number = parts.path.removeprefix("/item/")
        if number.isdigit() and int(number) in self.prices:
            return self._item(int(number))
        return status(404)

    def _page(self, number):
        shown = list(self.prices)[(number - 1) * self.size :][: self.size]
        cards = "".join(
            f'<li class=card><h3><a href="/item/{n}">Kettle {n}</a></h3>'
            f"<span class=price>${self.prices[n]}.00</span></li>"
            for n in shown
        )
        more = number * self.size < len(self.prices)
        pager = f'<a rel=next href="/list?page={number + 1}">Next</a>' if more else ""
        total = ""
        if self.surplus is not None:
            first = (number - 1) * self.size + 1
            span = f"{first}–{first + len(shown) - 1} of {len(self.prices) + self.surplus}"
            total = f"<p>Showing {span} results</p>"
        return Response(
            "<!doctype html><title>Kettles</title><nav><a href=/about>About</a></nav>"
            f"<main><h1>Kettles</h1>{total}<ul>{cards}</ul><div class=pager>{pager}</div></main>",
            etag=True,
        )

    def _item(self, number):
        return Response(
            f"<!doctype html><title>Kettle {number}</title><main><h1>Kettle {number}</h1>"
            f"<p class=about>{prose(number, 2)}</p><p class=sku>K-{number}</p></main>",
            etag=True,
        )

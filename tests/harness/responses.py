"""What a test server answers, and how badly."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Response:
    #: Text, bytes, or a function of the request that returns either.
    body: object = b""
    status: int = 200
    #: A list as a value sends the header once for each entry.
    headers: dict = field(default_factory=dict)
    content_type: str | None = "text/html; charset=utf-8"
    #: Seconds of silence before the first byte.
    delay: float = 0
    #: Send the body `piece` bytes at a time, with a pause of `drip` seconds between them.
    drip: float = 0
    piece: int = 16
    #: Hang up after this many bytes of the body; at -1, before the status line.
    cut: int | None = None
    #: Send an ETag, and answer 304 to a request that holds it.
    etag: bool = False
    #: False leaves Content-Length out, so that the body ends with the connection.
    sized: bool = True
    #: The body is all that is sent, the status line and headers included.
    raw: bool = False

    def content(self, request):
        body = self.body(request) if callable(self.body) else self.body
        return body.encode() if isinstance(body, str) else body

    def header_lines(self):
        if self.content_type and "content-type" not in map(str.lower, self.headers):
            yield f"Content-Type: {self.content_type}"
        for name, values in self.headers.items():
            for value in values if isinstance(values, list) else [values]:
                yield f"{name}: {value}"

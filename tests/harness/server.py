"""A loopback web server that keeps a log, and can pose as the proxy to any host name."""

import select
import socket
import threading
import time
import traceback
import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.client import responses as phrases
from itertools import accumulate, pairwise
from urllib.parse import urlsplit

from tests.harness.certificates import server_context
from tests.harness.pages import status
from tests.harness.responses import Response


@dataclass
class Request:
    """One line of the log.

    `start` is taken after the client sent the request and `end` before it can have had the last
    byte, so a gap in the log is never shorter than the one the client left, however busy the
    machine is. If the client hung up first, `end` stays at `start`.
    """

    method: str
    scheme: str
    #: As in the Host header, so with the port unless it is the default.
    host: str
    #: With the query.
    path: str
    headers: Message
    body: bytes
    start: float
    end: float
    status: int | None = None
    #: Bytes of the body that were sent.
    sent: int = 0
    #: Whether that was all of it.
    complete: bool = False
    #: The address that it came from.
    client: str | None = None

    @property
    def origin(self):
        return f"{self.scheme}://{self.host}"

    @property
    def url(self):
        return self.origin + self.path


class Server:
    """Serves `routes`, which may be changed while it runs.

    A key is the first that exists of `https://host/path`, `host/path`, `/path` (each with the
    query), `host/*` and `*`. A value is a `Response`, markup, a status code, a function of the
    `Request` that returns one of these, or a list of them to give in turn, the last for ever.

    With `tls`, the port speaks HTTPS beside HTTP. As a proxy the server answers for every host
    itself and forwards nothing. `certificates` maps a host name to `untrusted`, `expired`,
    `wrong-name`, `no-intermediate`, the only cipher that it offers, or `none` for no HTTPS.
    """

    def __init__(self, routes=None, *, address="127.0.0.1", port=0, tls=False, certificates=None):
        if not address.startswith("127."):
            raise ValueError(f"{address} is not a loopback address")
        self.routes = {"*": routes} if callable(routes) else dict(routes or {})
        self.address, self.tls, self.certificates = address, tls, certificates or {}
        self.log = []
        #: The `host:port` of each CONNECT.
        self.tunnels = []
        self.connections = 0
        self._turns = Counter()
        self._errors = []
        self._open = set()
        self._lock = threading.Lock()
        self._listener = socket.create_server((address, port), backlog=512)
        self.port = self._listener.getsockname()[1]
        self.host = f"{address}:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def url(self, path="/", scheme=None):
        return f"{scheme or ('https' if self.tls else 'http')}://{self.host}{path}"

    def requests(self, path=None, host=None):
        """The log in order of arrival, or the part of it for a path or a host."""
        return [r for r in list(self.log) if path in (None, r.path) and host in (None, r.host)]

    def paths(self, host=None):
        """Every path asked for, in order of arrival."""
        return [r.path for r in self.requests(host=host)]

    def pages(self, host=None):
        """The paths asked for but for robots.txt: sorted, and repeated if asked for again."""
        return sorted(path for path in self.paths(host) if path != "/robots.txt")

    def urls(self):
        """As `pages`, with scheme and host."""
        return sorted(r.url for r in self.requests() if r.path != "/robots.txt")

    def forget(self):
        """Empty the log. Lists of answers go on where they were."""
        self.log = []

    def close(self):
        """Refuse connections from now on, and drop those that are open."""
        for sock in [self._listener, *self._open.copy()]:
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        if self._errors:
            raise RuntimeError(f"a route failed:\n{self._errors[0]}")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                sock, _ = self._listener.accept()
                self.connections += 1
                threading.Thread(target=self._converse, args=[sock], daemon=True).start()

    def _converse(self, sock):
        # TLS takes a socket over, so a copy is what stays usable for hanging up.
        with sock.dup() as plain, sock:
            self._open.add(plain)
            try:
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                if sock.recv(1, socket.MSG_PEEK) != b"\x16":  # the first byte of a handshake
                    self._serve(sock, plain, "http")
                elif self.tls:
                    self._serve_tls(sock, plain, self.address)
                else:
                    sock.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            except OSError:
                pass
            except Exception:
                self._errors.append(traceback.format_exc())
            finally:
                self._open.discard(plain)

    def _serve_tls(self, sock, plain, name):
        context = server_context(name, self.certificates.get(name, "valid"))
        with context.wrap_socket(sock, server_side=True) as secure:
            self._serve(secure, plain, "https")

    def _serve(self, sock, plain, scheme):
        with sock.makefile("rb") as stream:
            while request := _read(stream, scheme):
                if request.method == "CONNECT":
                    return self._tunnel(sock, plain, request.path)
                request.client = plain.getpeername()[0]
                self.log.append(request)
                if not _send(self._answer(request), request, sock, plain):
                    break
        return None

    def _tunnel(self, sock, plain, target):
        self.tunnels.append(target)
        name = target.rpartition(":")[0]
        if self.certificates.get(name) == "none":
            sock.sendall(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")
        else:
            sock.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
            self._serve_tls(sock, plain, name)

    def _answer(self, request):
        keys = [request.url, request.host + request.path, request.path, f"{request.host}/*", "*"]
        answer = next((self.routes[key] for key in keys if key in self.routes), 404)
        while not isinstance(answer, Response):
            if isinstance(answer, list):
                with self._lock:
                    turn = self._turns[request.url]
                    self._turns[request.url] += 1
                answer = answer[min(turn, len(answer) - 1)]
            elif isinstance(answer, int):
                answer = status(answer)
            elif isinstance(answer, str | bytes):
                answer = Response(answer)
            else:
                answer = answer(request)
        return answer


def _read(stream, scheme):
    words = stream.readline().decode("latin-1").split()
    now = time.monotonic()
    if len(words) != 3:
        return None
    method, target, _ = words
    headers = Message()
    while line := stream.readline().decode("latin-1").strip():
        name, _, value = line.partition(":")
        headers[name] = value.strip()
    body = stream.read(int(headers.get("Content-Length", 0)))
    host = headers.get("Host", "")
    if target.startswith("http://"):
        host = urlsplit(target).netloc
        target = target.removeprefix(f"http://{host}") or "/"
    return Request(method, scheme, host, target, headers, body, start=now, end=now)


def _send(response, request, sock, plain):
    """Write the response, and tell whether the connection can take another request."""
    body, lines, code = response.content(request), list(response.header_lines()), response.status
    if response.raw:
        sock.sendall(body)
        return False
    if response.etag:
        tag = f'"{zlib.crc32(body):x}"'
        lines.append(f"ETag: {tag}")
        if request.headers.get("If-None-Match") == tag:
            code = 304
    if code != 304:
        lines.append(f"Content-Length: {len(body)}" if response.sized else "Connection: close")
    if code == 304 or request.method == "HEAD":
        body = b""
    head = "\r\n".join([f"HTTP/1.1 {code} {phrases.get(code, 'Odd')}", *lines, "", ""]).encode()

    if response.delay and _hangs_up(plain, response.delay):
        return False
    if response.cut == -1:
        request.end = time.monotonic()
        return False
    request.status, body = code, body[: response.cut]
    if response.drip:
        sock.sendall(head)
        head = b""
        while len(body) - request.sent > response.piece:
            sock.sendall(body[request.sent : request.sent + response.piece])
            request.sent += response.piece
            if _hangs_up(plain, response.drip):
                return False
    rest, request.sent, request.end = body[request.sent :], len(body), time.monotonic()
    request.complete = response.cut is None
    sock.sendall(head + rest)
    return response.sized and response.cut is None


def _hangs_up(sock, seconds):
    """Wait. A client sends nothing while it awaits an answer, so any input means it has left."""
    watcher = select.poll()
    watcher.register(sock, select.POLLIN)
    return bool(watcher.poll(seconds * 1000))


def gaps(requests):
    """The seconds from the end of each response to the start of the next request."""
    return [b.start - a.end for a, b in pairwise(sorted(requests, key=lambda r: r.start))]


def most_at_once(requests):
    """The largest number of these requests that were being answered together."""
    answered = [r for r in requests if r.end > r.start]
    changes = sorted([(r.start, 1) for r in answered] + [(r.end, -1) for r in answered])
    return max(accumulate(change for _, change in changes), default=0)

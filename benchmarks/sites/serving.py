"""Asking a site for a page, and keeping the answer so that later runs need no PHP or Django."""

import dbm.dumb
import mimetypes
import os
import shelve
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from http.client import HTTPConnection, parse_headers
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote

from tests.harness import Response, wait_until

HOST = "site.test"
ORIGIN = f"http://{HOST}"
_KEPT_HEADERS = ("Content-Type", "Location", "Link", "X-Robots-Tag")

Answer = Callable[[str], Response]
#: Starts the site in a folder, and gives the answer to each path.
Serve = Callable[[Path], AbstractContextManager[Answer]]


def files(root: str) -> Serve:
    """As nginx would serve a folder."""

    @contextmanager
    def serve(folder: Path) -> Iterator[Answer]:
        def answer(target: str) -> Response:
            path = target.partition("?")[0]
            file = folder / root / unquote(path).lstrip("/")
            if file.is_dir() and not path.endswith("/"):
                return Response(status=301, headers={"Location": f"{path}/"})
            if file.is_dir():
                file /= "index.html"
            if not file.is_file():
                return Response("Not found", 404)
            return Response(file.read_bytes(), content_type=mimetypes.guess_type(file)[0])

        yield answer

    return serve


@contextmanager
def running(folder: Path, *command: str | Path) -> Iterator[None]:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, **quiet) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def application(folder: Path, *command: str, port: int = 0) -> Iterator[Answer]:
    """*command* starts a web server at `{address}`, or on loopback at `{port}`."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        address = probe.getsockname()

    def is_up() -> bool:
        with socket.socket() as client:
            return client.connect_ex(address) == 0

    def answer(target: str) -> Response:
        connection = HTTPConnection(*address)
        connection.request("GET", target, headers={"Host": HOST})
        reply = connection.getresponse()
        return _response(reply.read(), reply.status, reply.headers)

    place = {"address": "{}:{}".format(*address), "port": address[1]}
    with running(folder, *(word.format(**place) for word in command)):
        wait_until(is_up, 60)
        yield answer


def cgi(program: str | Path, script: str, target: str, **variables: str) -> Response:
    """The answer of a CGI *program* that is mounted at the path *script*."""
    path, _, query = target.partition("?")
    if not path.startswith(script):
        return Response("Not found", 404)
    variables |= {"PATH": os.defpath, "REQUEST_METHOD": "GET", "HTTP_HOST": HOST}
    variables |= {"SCRIPT_NAME": script, "REQUEST_URI": target, "QUERY_STRING": query}
    variables["PATH_INFO"] = unquote(path.removeprefix(script))
    output = BytesIO(subprocess.run([program], env=variables, capture_output=True).stdout)
    headers = parse_headers(output)
    return _response(output.read(), int(headers.get("Status", "200")[:3]), headers)


def _response(body: bytes, status: int, headers) -> Response:
    kept = {name: headers.get_all(name) for name in _KEPT_HEADERS if name in headers}
    return Response(body, status, kept, content_type=None)


class Recording(ExitStack):
    """A site's answers. The site itself is started only for one that is not recorded yet."""

    def __init__(self, folder: Path, serve: Serve) -> None:
        super().__init__()
        self.folder, self._serve = folder, serve
        self._answers = shelve.Shelf(dbm.dumb.open(folder / "recording"))  # noqa: SIM115
        self.callback(self._answers.close)
        self._answer: Answer | None = None
        self._lock = threading.Lock()

    def __call__(self, target: str) -> Response:
        with self._lock:
            if target not in self._answers:
                self._answer = self._answer or self.enter_context(self._serve(self.folder))
                self._answers[target] = self._answer(target)
            return self._answers[target]

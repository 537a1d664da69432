"""nginx on loopback, and what its log says. As a proxy, it answers for any host name."""

import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tests.harness import wait_until

_CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr crit;
worker_rlimit_nofile 8192;
events {{ worker_connections 4096; }}
http {{
    types {{ text/html html; text/plain txt; }}
    default_type text/html;
    charset utf-8;
    log_format brief '$msec $request_time $status $host $request_uri';
    access_log access.log brief;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    keepalive_requests 1000000;
    server {{ listen 127.0.0.1:{port} backlog=4096; root {root}; {rules} }}
}}
"""


class Hit(NamedTuple):
    start: float
    end: float
    status: int
    host: str
    path: str


class Nginx:
    def __init__(self, folder: Path, root: Path, rules: str = "") -> None:
        program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
        if program is None:
            sys.exit("The benchmark needs nginx; on Debian, install nginx-light.")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.origin = f"http://127.0.0.1:{self._port}"
        self._log = folder / "access.log"
        configuration = folder / "nginx.conf"
        configuration.write_text(_CONFIGURATION.format(port=self._port, root=root, rules=rules))
        self._process = subprocess.Popen([program, "-p", folder, "-c", configuration])
        wait_until(self._listens, patience=10)

    def take_log(self) -> list[Hit]:
        """The requests since the last call."""
        lines = [line.split(" ", 4) for line in self._log.read_text().splitlines()]
        self._log.write_text("")
        return [
            Hit(float(end) - float(took), float(end), int(status), host, path)
            for end, took, status, host, path in lines
        ]

    def _listens(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self._port)):
            return True
        return False

    def __enter__(self) -> "Nginx":
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.terminate()
        self._process.wait()

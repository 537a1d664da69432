"""A real PostgreSQL server on loopback that lasts as long as the tests need it."""

import os
import pwd
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from tests.harness.needs import need
from tests.harness.ports import OWN_ADDRESS, spare_port
from tests.harness.runner import wait_until

USER, PASSWORD = "crawler", "s3cret-of-the-store"


class Cluster:
    """`settings` are the server's. Its files are thrown away, so by default they are not synced."""

    def __init__(self, **settings):
        self._programs = need("postgresql")
        self._folder = Path(tempfile.mkdtemp(prefix="postgresql-"))
        self._numbers = count()
        self._as_owner = {"cwd": self._folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            self._as_owner |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        self.port = spare_port()
        self._settings = {
            "listen_addresses": OWN_ADDRESS,
            "port": self.port,
            "unix_socket_directories": "",
            "fsync": "off",
        } | settings
        password = self._folder / "password"
        password.write_text(PASSWORD)
        password.chmod(0o644)
        options = f"-D data -U {USER} -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        initdb = [self._programs / "initdb", *options.split()]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self._as_owner)
        self.start()

    def url(self, database="postgres"):
        return f"postgresql://{USER}:{PASSWORD}@{OWN_ADDRESS}:{self.port}/{database}"

    def create_database(self):
        """The URL of a new, empty database."""
        name = f"crawl{next(self._numbers)}"
        query(self.url(), f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        options = [f"--{name}={value}" for name, value in self._settings.items()]
        with (self._folder / "log").open("ab") as log:
            self._server = subprocess.Popen(
                [self._programs / "postgres", "-D", "data", *options],
                stdout=log,
                stderr=log,
                **self._as_owner,
            )
        self.pid = self._server.pid
        wait_until(self._answers)

    def stop(self):
        """End at once, as in a crash: the next start recovers from the write-ahead log."""
        self._server.send_signal(signal.SIGQUIT)
        self._server.wait()

    def _answers(self):
        assert self._server.poll() is None, (self._folder / "log").read_text()
        try:
            return query(self.url(), "SELECT 1")
        except psycopg.OperationalError:
            return None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self._folder)


class Relay:
    """Stands between a client and the database at `url`, as a network that can go wrong."""

    def __init__(self, url, round_trip=0):
        self._round_trip = round_trip
        target = urlsplit(url)
        self._target = (target.hostname, target.port)
        self._listener = socket.create_server((OWN_ADDRESS, 0))
        self.url = url.replace(f":{target.port}/", f":{self._listener.getsockname()[1]}/")
        #: While set, whatever is sent is swallowed. A connection that lost something stays dead.
        self.silent = False
        #: Hang up once, `before` or `after` the database has had the next COMMIT.
        self.break_commit = None
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._carry, args=[client], daemon=True).start()

    def _carry(self, client):
        with client, suppress(OSError), socket.create_connection(self._target) as server:
            is_answered = True
            for sock in client, server:
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(2**16)):
                    return
                if self.silent:
                    while client.recv(2**16):
                        pass
                    return
                if self.break_commit == ("before" if source is client else "after") and (
                    b"COMMIT\0" in data
                ):
                    self.break_commit = None
                    return
                if source is client and is_answered:
                    time.sleep(self._round_trip)
                is_answered = source is server
                (server if source is client else client).sendall(data)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


def query(url, sql, parameters=None):
    """Run one statement, which sees the store's tables, and return its rows if it has any."""
    with psycopg.connect(url, autocommit=True, options="-c search_path=crawlpolicy") as connection:
        cursor = connection.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else None

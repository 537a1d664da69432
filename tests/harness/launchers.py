"""Programs for a shell's PATH that have `Forks` run the script of the same name."""

import json
import sys
import threading
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingUnixStreamServer
from tempfile import TemporaryDirectory

_LAUNCHER = """#!{python} -SI
import json, os, socket, sys
line = socket.socket(socket.AF_UNIX)
line.connect({address!r})
command = [{script!r}, *sys.argv[1:]], dict(os.environ), os.getcwd(), os.getpid()
line.sendall(json.dumps(command).encode() + b"\\n")
sys.exit(int(line.recv(9)))
"""


class Launchers(ThreadingUnixStreamServer):
    """The programs are in `folder`. Each waits for its fork, and lends it its output."""

    daemon_threads = True

    def __init__(self, forks):
        self.forks, self._temporary = forks, TemporaryDirectory()
        self.folder = Path(self._temporary.name)
        super().__init__(str(self.folder / "socket"), _Launch)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def add(self, script):
        text = _LAUNCHER.format(
            python=sys.executable, address=self.server_address, script=str(script)
        )
        (self.folder / script.name).write_text(text)
        (self.folder / script.name).chmod(0o755)

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
        self._temporary.cleanup()


class _Launch(StreamRequestHandler):
    def handle(self):
        words, env, cwd, pid = json.loads(self.rfile.readline())
        fork = self.server.forks.start(words, env, cwd, f"/proc/{pid}/fd/1", f"/proc/{pid}/fd/2")
        self.wfile.write(b"%d" % fork.wait())

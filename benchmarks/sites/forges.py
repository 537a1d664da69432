"""A Gitea with one repository. Needs `gitea` on the path, as conda-forge has it."""

import os
import socket
from pathlib import Path

from benchmarks.manuals.building import run
from benchmarks.sites.blogs import write
from benchmarks.sites.serving import ORIGIN, application
from benchmarks.sites.wikis import repository

COMMITS = 190
_SETTINGS = f"""
[server]
ROOT_URL = {ORIGIN}/
HTTP_ADDR = 127.0.0.1
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[repository]
ENABLE_PUSH_CREATE_USER = true
DEFAULT_PUSH_CREATE_PRIVATE = false
[cron.update_checker]
ENABLED = false
"""


def gitea(folder: Path) -> None:
    repository(folder, COMMITS, "gitea")
    write(folder / "app/custom/conf/app.ini", _SETTINGS)
    if os.geteuid() == 0:
        run(folder, "chown", "-R", "nobody", "app")
    run(folder, *_command(folder, "migrate"))
    user = "--username=ann", "--password=only-here", "--email=ann@site.test"
    run(folder, *_command(folder, "admin", "user", "create", *user, "--must-change-password=false"))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with application(folder, *_command(folder, "web", "--port", "{port}"), port=port):
        remote = f"http://ann:only-here@127.0.0.1:{port}/ann/notes.git"
        run(folder / "notes", "git", "push", "-q", remote, "HEAD:refs/heads/main")


def serve_gitea(folder: Path):
    return application(folder, *_command(folder, "web", "--port", "{port}"))


def _command(folder: Path, *words: str) -> list[str]:
    """Gitea does not run as root. The user nobody takes over, and must reach the cache."""
    user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] * (os.geteuid() == 0)
    home = folder / "app"
    return [*user, "env", f"HOME={home}", "gitea", "--work-path", str(home), *words]

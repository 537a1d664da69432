"""Shops that run on Django, with their default templates."""

import shutil
from pathlib import Path

from benchmarks.manuals.building import pip_install, run
from benchmarks.sites.blogs import SAMPLES, write_content
from benchmarks.sites.serving import application
from benchmarks.sites.texts import texts

_MANAGE = "venv/bin/python", "manage.py"


def oscar(folder: Path) -> None:
    pip_install(folder, "django-oscar[sorl-thumbnail]~=3.2.6", "whoosh")
    shutil.copy(SAMPLES / "oscar.py", folder / "manage.py")
    write_content(folder, products=texts("product", 100, "oscar"))
    run(folder, *_MANAGE, "migrate")
    run(folder, *_MANAGE, "fill")


def cartridge(folder: Path) -> None:
    """Mezzanine's shop, with its blog."""
    pip_install(folder, "cartridge==1.3.4", "django<4.1", "setuptools<80")
    run(folder, "venv/bin/mezzanine-project", "-a", "cartridge", "store", ".")
    with (folder / "store/local_settings.py").open("a") as settings:
        settings.write("\nALLOWED_HOSTS = ['*']\nSHOP_CURRENCY_LOCALE = 'C.UTF-8'\n")
    products, posts = texts("product", 100, "cartridge"), texts("article", 40, "cartridge")
    write_content(folder, products=products, posts=posts)
    run(folder, *_MANAGE, "createdb", "--noinput", "--nodata")
    run(folder, *_MANAGE, "shell", "-c", (SAMPLES / "cartridge.py").read_text())


def serve_django(folder: Path):
    return application(folder, *_MANAGE, "runserver", "--noreload", "{address}")

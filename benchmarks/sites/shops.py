"""Shops that run on Django, with their default templates."""

import shutil
from pathlib import Path

from benchmarks.manuals.building import pip_install, run
from benchmarks.sites.blogs import SAMPLES, write_content
from benchmarks.sites.serving import application
from benchmarks.sites.texts import texts

_MANAGE = "venv/bin/python", "manage.py"
# Cartridge takes its currency from the locale, and a bare machine has none with a currency.
_CARTRIDGE_SETTINGS = """
import locale
DEBUG = False
ALLOWED_HOSTS = ["*"]
SHOP_CURRENCY_LOCALE = "C.UTF-8"
locale._override_localeconv.update(
    currency_symbol="$", mon_decimal_point=".", frac_digits=2, int_frac_digits=2,
    p_cs_precedes=1, p_sep_by_space=0, p_sign_posn=1,
)
"""


def oscar(folder: Path) -> None:
    pip_install(folder, "django-oscar[sorl-thumbnail]~=3.2.6", "whoosh")
    shutil.copy(SAMPLES / "oscar.py", folder / "manage.py")
    write_content(folder, products=texts("product", 100, "oscar"))
    run(folder, *_MANAGE, "migrate")
    run(folder, *_MANAGE, "fill")


def cartridge(folder: Path) -> None:
    """Mezzanine's shop, with its blog."""
    pip_install(folder, "cartridge==1.3.4", "django<4.1", "setuptools<80")
    run(folder, "venv/bin/mezzanine-project", "-a", "cartridge", "market", ".")
    with (folder / "market/local_settings.py").open("a") as settings:
        settings.write(_CARTRIDGE_SETTINGS)
    products, posts = texts("product", 100, "cartridge"), texts("article", 40, "cartridge")
    write_content(folder, products=products, posts=posts)
    run(folder, *_MANAGE, "createdb", "--noinput", "--nodata")
    run(folder, *_MANAGE, "shell", "-c", (SAMPLES / "cartridge.py").read_text())


def serve_django(folder: Path):
    return application(folder, *_MANAGE, "runserver", "--noreload", "{address}")

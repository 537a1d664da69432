"""For `scrapyd-deploy` and `shub deploy`, which build an egg. The metadata is in pyproject.toml."""

from setuptools import setup

setup()

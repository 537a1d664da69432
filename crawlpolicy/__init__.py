"""A polite Scrapy crawler: give it seeds or a URL pattern, get structured items."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crawlpolicy.addon import Addon

__all__ = ["Addon", "__version__"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    # Extraction workers import this package too, and must not pay for Scrapy.
    if name == "Addon":
        from crawlpolicy.addon import Addon

        return Addon
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

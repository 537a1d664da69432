"""Why a page may have held more than was read. A link's absence from it is then no evidence."""

from enum import Enum


class Partial(Enum):
    """Each cause, as its row says it, and what would help. The state keeps their names."""

    LINKS = "it has more links than are read from one page", "narrow the page with its own filters"
    LOAD_MORE = "it has a control that loads more, which no browser pressed", "add render=auto"
    UNPRESSED = "it has a control that loads more, which click left out", "use click=auto"
    POST = "its scripts waited for a POST, which was not sent", "name the POST's URL in allow_post"
    PRESSES = "it still had more at the limit on presses", "raise CRAWLPOLICY_RENDER_PRESSES"
    SCROLLS = "it still had more at the limit on scrolls", "raise CRAWLPOLICY_RENDER_SCROLLS"
    TIME = "time ran out before its end was reached", "raise CRAWLPOLICY_RENDER_TIMEOUT"
    EMPTY = "its scripts drew nothing", "see whether it needs a cookie or a WebSocket"
    NOT_LOADED = "part of it failed to load", "see what its row says was missing"

    def __init__(self, cause: str, advice: str) -> None:
        self.cause, self.advice = cause, advice

"""The ways in which a page gets no rendering."""


class RenderFailed(Exception):
    """The browser gave nothing, and the page's row gives this cause."""


class BrowserLost(RenderFailed):
    """The browser crashed or hung, which need not be this page's doing."""


class NoBrowser(Exception):
    """The browser does not start, so no page can be rendered."""

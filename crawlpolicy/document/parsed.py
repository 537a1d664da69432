"""An HTML response, parsed once for everything in a process that reads it."""

import copy

from turbohtml import Document as Tree

from crawlpolicy.document.encoding import decode
from crawlpolicy.document.tree import flattened, needs_flattening, parse_html


class ParsedPage:
    """A page whose tree is built on first use, and kept until it is released."""

    __slots__ = ("_is_flat", "_tree", "body", "encoding", "url")

    def __init__(self, body: bytes, url: str, encoding: str = "utf-8") -> None:
        self.body, self.url, self.encoding = body, url, encoding
        self._tree: Tree | None = None
        self._is_flat = False

    @property
    def tree(self) -> Tree:
        """It has all of the page's links, and is built in linear time. Readers share it."""
        if self._tree is None:
            markup = decode(self.body, self.encoding)
            self._is_flat = needs_flattening(markup)
            self._tree = parse_html(flattened(markup) if self._is_flat else markup)
        return self._tree

    def copy_of_tree(self) -> Tree:
        """For a reader that changes the tree."""
        return copy.deepcopy(self.tree)

    def take_tree(self, body: bytes) -> Tree | None:
        """Hand the tree over to its last reader, if it is built and is all of this very *body*."""
        tree, self._tree = self._tree, None
        return tree if not self._is_flat and self.body == body else None

    def release(self) -> None:
        """A tree takes many times the size of its page."""
        self._tree = None

"""The crawled sites as a tree of paths, pruned while it grows."""

import re
from dataclasses import dataclass, field

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.reporting.wording import meaning
from crawlpolicy.store.reader import LedgerEntry

_DEPTH = 6
_CHILDREN = 20
#: A path that holds less of the ledger than this is not divided further.
_SMALLEST_SHARE = 1 / 500
_URL = re.compile(r"(https?://[^/]+/)([^?]*\??)")
_SEGMENT = re.compile(r"[^/]*/|[^/]+")

#: What became of a URL, at the grain of the tree's bars.
FATES = ("processed", "crawled", "waiting", "wish", "failed", "skipped")


@dataclass(slots=True)
class Node:
    """A path, with the counts of the URLs below it."""

    name: str
    #: What each of its URLs starts with.
    prefix: str
    urls: int = 0
    crawled: int = 0
    fates: dict[str, int] = field(default_factory=lambda: dict.fromkeys(FATES, 0))
    children: list["Node"] = field(default_factory=list)
    #: The children that were too small or too many to keep, as one.
    rest: "Node | None" = None

    @property
    def skipped(self) -> int:
        return self.urls - self.fates["processed"] - self.fates["crawled"]

    def absorb(self, other: "Node") -> None:
        self.urls += other.urls
        self.crawled += other.crawled
        for fate, count in other.fates.items():
            self.fates[fate] += count


class PathTree:
    """Takes entries in the order of their URLs, so that only one branch is open at a time."""

    def __init__(self, total: int) -> None:
        self._smallest = total * _SMALLEST_SHARE
        self._branch = [Node("", "")]

    def add(self, entry: LedgerEntry) -> None:
        if entry.outcome == Outcome.OUT_OF_SCOPE or not (found := _URL.match(entry.url)):
            return
        names = [found[1], *_SEGMENT.findall(found[2])[:_DEPTH]]
        shared = 0
        for node, name in zip(self._branch[1:], names, strict=False):
            if node.name != name:
                break
            shared += 1
        self._close(down_to=shared + 1)
        for name in names[shared:]:
            self._branch.append(Node(name, self._branch[-1].prefix + name))
        leaf = self._branch[-1]
        leaf.urls += 1
        leaf.crawled += entry.crawled
        leaf.fates[_fate(entry)] += 1

    def finish(self) -> Node:
        """The root, whose children are the sites."""
        self._close(down_to=1)
        root = self._branch[0]
        _prune(root)
        return root

    def _close(self, down_to: int) -> None:
        while len(self._branch) > down_to:
            node = self._branch.pop()
            parent = self._branch[-1]
            parent.absorb(node)
            if node.children:
                _prune(node)
            if node.urls < self._smallest:
                node.children, node.rest = [], None
            elif len(node.children) == 1 and (only := node.children[0]).urls == node.urls:
                only.name = node.name + only.name
                node = only
            parent.children.append(node)
            if len(parent.children) > 10 * _CHILDREN:
                _prune(parent)


def _prune(node: Node) -> None:
    node.children.sort(key=lambda child: -child.urls)
    for child in node.children[_CHILDREN:]:
        node.rest = node.rest or Node("", node.prefix)
        node.rest.absorb(child)
    del node.children[_CHILDREN:]


def _fate(entry: LedgerEntry) -> str:
    if entry.processed or entry.outcome == Outcome.UNCHANGED:
        return "processed"
    if entry.crawled:
        return "crawled"
    tone = meaning(entry.outcome).tone
    return "skipped" if tone == "good" else tone

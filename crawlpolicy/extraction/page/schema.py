"""schema.org data from JSON-LD, microdata and RDFa, behind one forgiving interface."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from turbohtml import Document, Element, parse_fragment

from crawlpolicy.document.json_ld import json_ld_of
from crawlpolicy.document.text import line_of, squeeze, text_of

_VOCABULARY = re.compile(r".*[/:#]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_VALUE_ATTRIBUTES = {"link": "href", "time": "datetime", "data": "value", "meter": "value"}
_VALUE_ATTRIBUTES |= dict.fromkeys(("img", "source", "video", "iframe", "embed"), "src")
_URL_PROPERTIES = frozenset({"url", "item", "image", "contentUrl", "embedUrl", "availability"})
# What a template leaves where it has no value.
_PLACEHOLDER = re.compile(
    r"null|undefined|n/a|nan|\[object \w+\]|.*\{\{.*\}\}.*|\$\{.*\}", re.IGNORECASE
)
#: An object's properties, and whether it is a subject of the page.
_Object = tuple[dict[str, Any], bool]


class Thing:
    """One schema.org object. Any property may be absent, single or repeated."""

    __slots__ = ("_data", "_ids", "element", "types")

    def __init__(self, data: dict[str, Any], ids: dict[str, dict[str, Any]]) -> None:
        if isinstance(reference := data.get("@id"), str) and ids.get(reference, data) is not data:
            data = ids[reference] | data
        self._data = data
        self._ids = ids
        #: Lower case, without the vocabulary.
        self.types = _types(data)
        element = data.get("@element")
        self.element = element if isinstance(element, Element) else None

    def __bool__(self) -> bool:
        return bool(self._data)

    def has(self, name: str) -> bool:
        return bool(self._data.get(name))

    def things(self, *names: str) -> list[Thing]:
        values = (value for name in names for value in self._values(name))
        return [Thing(value, self._ids) for value in values if isinstance(value, dict)]

    def thing(self, *names: str) -> Thing:
        return next(iter(self.things(*names)), NOTHING)

    def listed(self, name: str) -> list[str]:
        """As `texts`. In microdata one element may hold a list, whose items are then the values."""
        for holder in self._values(name):
            if isinstance(holder, Element) and not holder.attr("content"):
                parts = holder.select("a") or holder.select("li") or holder.select(":scope > span")
                if len(texts := list(filter(None, map(line_of, parts)))) > 1:
                    return texts
        return self.texts(name)

    def texts(self, name: str, inner: str = "name") -> list[str]:
        """The property's values; an object stands for its property *inner*."""
        texts = []
        for value in self._values(name):
            if isinstance(value, dict):
                thing = Thing(value, self._ids)
                value = next(iter(thing._values(inner) or thing._values("@value")), None)
            if isinstance(value, Element):
                value = _element_value(value, name)
            if not isinstance(value, str | bool):
                continue
            text = squeeze(unescape(str(value)))
            if text and (len(text) > 60 or not _PLACEHOLDER.fullmatch(text)):
                texts.append(_SURROGATE.sub("", text))
        return texts

    def text(self, *names: str, inner: str = "name") -> str | None:
        """The first value of the first of these properties that has one."""
        return next((text for name in names for text in self.texts(name, inner)), None)

    def passage(self, name: str) -> str | None:
        """A longer text, which keeps its lines and loses any markup."""
        value = next(iter(self._values(name)), None)
        if isinstance(value, Element):
            return value.attr("content") or text_of(value) or None
        if not isinstance(value, str):
            return None
        value = _SURROGATE.sub("", value)
        if "</" in value or "<br" in value:
            return text_of(parse_fragment(value)) or None
        return "\n".join(filter(None, map(squeeze, unescape(value).splitlines()))) or None

    def _values(self, name: str) -> list[Any]:
        value = self._data.get(name) or self._data.get(name.lower())
        if value is None:
            value = self._data.get(name[0].upper() + name[1:])
        if not isinstance(value, list):
            return [] if value is None else [value]
        return [each for item in value for each in (item if isinstance(item, list) else [item])]


class Schema:
    def __init__(self, tree: Document) -> None:
        roots = json_ld_of(tree)
        roots += _scoped(tree, "itemscope", "itemtype", "itemprop")
        roots += _scoped(tree, "typeof", "typeof", "property")
        found = list(_objects(roots))
        ids: dict[str, dict[str, Any]] = {}
        for data, _ in found:
            if isinstance(key := data.get("@id"), str) and len(data) > len(ids.get(key, ())):
                ids[key] = data
        found = _with_variants_in_groups(found, ids)
        #: Outermost first.
        self.things = [Thing(data, ids) for data, _ in found]
        #: What the page is about, as opposed to what those things mention.
        self.subjects = [thing for thing, (_, top) in zip(self.things, found, strict=True) if top]

    def all(self, types: frozenset[str]) -> list[Thing]:
        return [thing for thing in self.things if not types.isdisjoint(thing.types)]

    def first(self, types: frozenset[str]) -> Thing:
        return next((each for each in self.things if not types.isdisjoint(each.types)), NOTHING)


def _objects(roots: list[Any]) -> Iterator[_Object]:
    """Every typed object, breadth first, and whether it is a subject of the page."""
    queue = [(root, True) for root in roots]
    for value, top in queue:
        if isinstance(value, list):
            queue += [(each, top) for each in value if isinstance(each, dict | list)]
        elif isinstance(value, dict):
            if "@type" in value:
                yield value, top
            for name, each in value.items():
                if isinstance(each, dict | list):
                    queue.append((each, top and name in ("@graph", "mainEntity")))


def _with_variants_in_groups(found: list[_Object], ids: dict[str, dict[str, Any]]) -> list[_Object]:
    """List each product that names its group by `isVariantOf` in that group's `hasVariant`."""
    named = {
        data["productGroupID"]: data
        for data, _ in found
        if isinstance(data.get("productGroupID"), str)
    }
    groups: dict[int, tuple[dict[str, Any], list[dict[str, Any]]]] = {}
    for data, top in found:
        group = _group_of(data, ids, named)
        if top and group is not None and group is not data:
            groups.setdefault(id(group), (group, []))[1].append(data)
    subjects: dict[int, bool] = {}
    merged = set()
    for group, variants in groups.values():
        # A lone variant is on a page of its own, and its group only adds what all have in common.
        if len(variants) == 1 and not group.get("hasVariant"):
            variants[0].update(
                {name: group[name] for name in group.keys() - variants[0].keys() - {"@id"}}
            )
            merged.add(id(group))
        elif len(variants) > 1:
            if "@type" not in group:
                # The page only refers to the group, and declares it elsewhere.
                group |= {"@type": "ProductGroup", "brand": variants[0].get("brand")}
                found = [(group, True), *found]
            group["hasVariant"] = group.get("hasVariant") or variants
            subjects |= {id(group): True} | dict.fromkeys(map(id, variants), False)
    return [(data, subjects.get(id(data), top)) for data, top in found if id(data) not in merged]


def _group_of(
    data: dict[str, Any], ids: dict[str, dict[str, Any]], named: dict[str, dict[str, Any]]
) -> dict[str, Any] | None:
    """The one object that stands for the group, however many times the variants spell it out."""
    group = data.get("isVariantOf") or data.get("inProductGroupWithID")
    if isinstance(group, list):
        group = group[0]
    if isinstance(group, str):
        return ids.get(group) or named.setdefault(group, {})
    if not isinstance(group, dict):
        return None
    key = Thing(group, {}).text("@id", "productGroupID", "name") or ""
    return ids.get(key) or named.setdefault(key, group)


def _types(data: dict[str, Any]) -> frozenset[str]:
    declared = data.get("@type")
    names = declared if isinstance(declared, list) else [declared]
    return frozenset(_local(name).lower() for name in names if isinstance(name, str))


def _local(name: str) -> str:
    return name if name.isalnum() else _VOCABULARY.sub("", name.strip().rstrip("/"))


def _scoped(tree: Document, scope: str, kind: str, prop: str) -> list[dict[str, Any]]:
    """Microdata or RDFa, shaped like JSON-LD. A plain value stays an element until it is read."""
    objects: dict[Element, dict[str, Any]] = {
        element: {"@type": (element.attr(kind) or "").split(), "@element": element}
        for element in tree.select(f"[{scope}]")
    }
    if not objects:
        return []
    roots = dict(objects)
    for element in tree.select(f"[{prop}]"):
        parent = element.parent
        owner = parent.closest(f"[{scope}]") if isinstance(parent, Element) else None
        if owner in objects:
            roots.pop(element, None)
            for name in map(_local, (element.attr(prop) or "").split()):
                if not name.startswith("@"):
                    objects[owner].setdefault(name, []).append(objects.get(element, element))
    return list(roots.values())


def _element_value(element: Element, name: str) -> str:
    attribute = "href" if name in _URL_PROPERTIES and element.tag == "a" else None
    attribute = attribute or _VALUE_ATTRIBUTES.get(element.tag, "value")
    return element.attr("content") or element.attr(attribute) or line_of(element)


NOTHING = Thing({}, {})

"""Microdata and RDFa, shaped like JSON-LD. A plain value stays an element until it is read."""

from collections.abc import Iterator
from typing import Any

from turbohtml import Document, Element

_Objects = dict[Element, dict[str, Any]]


def microdata_of(
    tree: Document, scopes: list[Element], properties: list[Element]
) -> list[dict[str, Any]]:
    objects = _objects(scopes, "itemtype", "itemid")
    if not objects:
        return []
    pairs = [(_owner(each, "[itemscope]"), each) for each in properties]
    pairs += _referenced(tree, objects)
    return _assemble(objects, [(owner, each.attr("itemprop"), each) for owner, each in pairs])


def rdfa_of(tree: Document, scopes: list[Element]) -> list[dict[str, Any]]:
    objects = _objects(scopes, "typeof", "about")
    if not objects:
        return []
    triples = []
    for element in tree.select("[typeof] :is([property], [rel])"):
        owner = _owner(element, "[typeof]")
        triples.append((owner, element.attr("property"), element))
        if relation := element.attr("rel"):
            # A relation with no target of its own holds for the objects inside its element.
            inside = [] if element in objects else element.select("[typeof]")
            targets = [each for each in inside if _owner(each, "[typeof]") == owner]
            triples += [(owner, relation, target) for target in targets or [element]]
    return _assemble(objects, triples)


def _objects(scopes: list[Element], kind: str, identifier: str) -> _Objects:
    return {
        each: {
            "@type": (each.attr(kind) or "").split(),
            "@id": each.attr(identifier),
            "@element": each,
        }
        for each in scopes
    }


def _owner(element: Element, scope: str) -> Element | None:
    parent = element.parent
    return parent.closest(scope) if isinstance(parent, Element) else None


def _referenced(tree: Document, objects: _Objects) -> Iterator[tuple[Element, Element]]:
    """The properties that an `itemref` takes in from elsewhere on the page."""
    referring = [(each, names) for each in objects if (names := each.attr("itemref"))]
    by_id = {each.attr("id"): each for each in tree.select("[id]")[::-1]} if referring else {}
    for owner, names in referring:
        for target in filter(None, map(by_id.get, names.split())):
            around = _owner(target, "[itemscope]")
            for each in (target, *target.select("[itemprop]")):
                if around != owner and _owner(each, "[itemscope]") == around:
                    yield owner, each


def _assemble(
    objects: _Objects, triples: list[tuple[Element | None, str | None, Element]]
) -> list[dict[str, Any]]:
    """Give each object its properties, and return those that are no property of another."""
    roots = dict(objects)
    for owner, names, value in triples:
        if names and owner in objects:
            roots.pop(value, None)
            for name in names.split():
                if not name.startswith("@"):
                    objects[owner].setdefault(name, []).append(objects.get(value, value))
    return list(roots.values())

"""The items of a crawl: one class per page type, each open to custom fields."""

from collections.abc import Collection, Iterable, Iterator, KeysView, Mapping
from typing import Any

from scrapy import Field, Item

#: Present only when the `include` argument names them.
OPTIONAL_FIELDS = ("markdown", "html", "links")
_RECORD_FIELDS = {
    "posts": ("author", "date", "text", "thread"),
    "variants": ("name", "options", "price", "regular_price", "currency", "availability", "sku"),
    "sections": ("headings", "text", "markdown"),
}


class _OpenFields(dict[str, Field]):
    """Exporters ask for every field's metadata, and a custom field declares none."""

    def __missing__(self, name: str) -> Field:
        return Field()


class CustomItem(Item):
    """An item that also takes fields it does not declare, such as those of custom rules."""

    url = Field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Item's own storage is private, and takes only the declared fields.
        self._fields = dict(*args, **kwargs)

    def __getitem__(self, key: str) -> Any:
        return self._fields[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self._fields[key] = value

    def __delitem__(self, key: str) -> None:
        del self._fields[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def keys(self) -> KeysView[str]:
        return self._fields.keys()


class UrlItem(CustomItem):
    """What `extract=url` gives, with no request for the page."""

    parent_url = Field()
    hop = Field()


class PageItem(CustomItem):
    """The fields of every automatically extracted page."""

    type = Field()
    requested_url = Field()
    canonical_url = Field()
    seed = Field()
    parent_url = Field()
    hop = Field()
    status = Field()
    fetched_at = Field()
    title = Field()
    text = Field()
    language = Field()
    snippet = Field()
    images = Field()
    preview_image = Field()
    translatable = Field()
    directives = Field()
    usage = Field()


class ArticleItem(PageItem):
    """A story or a blog post."""

    authors = Field()
    date_published = Field()
    date_modified = Field()
    site_name = Field()
    tags = Field()
    breadcrumbs = Field()
    next_page = Field()


class ProductItem(PageItem):
    """Something for sale, with the values of one offer."""

    name = Field()
    price = Field()
    regular_price = Field()
    currency = Field()
    availability = Field()
    sku = Field()
    gtin = Field()
    mpn = Field()
    brand = Field()
    variants = Field()
    specs = Field()
    rating = Field()
    breadcrumbs = Field()


class ImageItem(PageItem):
    """A picture, or a page that is there to show one."""

    image_url = Field()
    caption = Field()
    width = Field()
    height = Field()


class VideoItem(PageItem):
    """A page that is there to show a video."""

    video_url = Field()
    embed_url = Field()
    duration = Field()
    preview_seconds = Field()
    authors = Field()
    date_published = Field()


class DiscussionItem(PageItem):
    """A thread, with its posts."""

    posts = Field()
    participants = Field()
    next_page = Field()


class ListItem(PageItem):
    """A listing, with its entries."""

    # Item's metaclass moves fields out of the class, so the method `items()` still works.
    items = Field()  # type: ignore[assignment]
    next_page = Field()


class EventItem(PageItem):
    """Something that takes place at a time."""

    name = Field()
    start = Field()
    end = Field()
    venue = Field()
    address = Field()


class JobItem(PageItem):
    """A job advert."""

    name = Field()
    employer = Field()
    locations = Field()
    remote = Field()
    salary = Field()
    date_published = Field()


ITEM_CLASSES: dict[str, type[PageItem]] = {
    "page": PageItem,
    "article": ArticleItem,
    "product": ProductItem,
    "image": ImageItem,
    "video": VideoItem,
    "discussion": DiscussionItem,
    "list": ListItem,
    "event": EventItem,
    "job": JobItem,
}

_ALL: tuple[type[CustomItem], ...] = (CustomItem, UrlItem, *ITEM_CLASSES.values())
for _class in _ALL:
    _class.fields = _OpenFields(_class.fields)


def make_item(fields: Mapping[str, Any]) -> CustomItem:
    """Wrap *fields* in the class of their `type`. Absent fields stay absent."""
    item_class: type[CustomItem] | None = ITEM_CLASSES.get(str(fields.get("type")))
    if item_class is None:
        item_class = UrlItem if fields.keys() == UrlItem.fields.keys() else CustomItem
    return item_class(fields)


def columns(kind: str, include: Collection[str] = (), rule_names: Iterable[str] = ()) -> list[str]:
    """Every field that a job's items can have, in a fixed order."""
    if kind == "url":
        return list(UrlItem.fields)
    if kind == "auto":
        declared = [name for item_class in ITEM_CLASSES.values() for name in item_class.fields]
    else:
        declared = list(ITEM_CLASSES.get(kind, CustomItem).fields)
    included = (name for name in OPTIONAL_FIELDS if name in include)
    names = list(dict.fromkeys([*declared, *rule_names, *included]))
    # Programs may read the older columns by their position.
    return sorted(names, key=lambda name: name == "next_page" and name in declared)


def record_columns(rows: str, kind: str, rule_names: Iterable[str] = ()) -> list[str]:
    """The fields that all of a job's records have. Those of cards and tables depend on the page."""
    declared = () if kind == "custom" else _RECORD_FIELDS.get(rows, ())
    return list(dict.fromkeys([*declared, *rule_names]))

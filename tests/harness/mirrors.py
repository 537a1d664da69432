"""The three copies of what a site holds, each read as a dict from key to item."""

import json


def replayed(path):
    """The items that a change file leaves. Each line must follow from those before it."""
    items = {}
    for line in changes_in(path):
        assert (line["key"] in items) == (line["change"] != "new"), line
        if line["change"] == "deleted":
            del items[line["key"]]
        else:
            items[line["key"]] = line["item"]
    return items


def changes_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def exported(crawl, **arguments):
    lines = crawl.command("export", "--all", "-O", "-:jsonl", **arguments).stdout.splitlines()
    return {item.get("key", item["url"]): item for item in map(json.loads, lines)}


def in_folder(folder):
    """Each file's front matter, with its body as `markdown`."""
    items = {}
    for path in folder.rglob("*.md"):
        head, _, body = path.read_text("utf-8").removeprefix("---\n").partition("\n---\n")
        pairs = (line.partition(": ") for line in head.split("\n"))
        item = {name: json.loads(value) for name, _, value in pairs}
        assert item["url"] not in items, f"{item['url']} has two files"
        items[item["url"]] = item | {"markdown": body.strip()}
    return items

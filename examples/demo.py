"""Serve the example shop, crawl its products, and show the first of them.

python -m examples.demo [FOLDER]
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import threading
from pathlib import Path

from examples.shop import Shop

SHOWN = ("url", "type", "name", "price", "currency", "availability")


def open_shop() -> Shop:
    try:
        shop = Shop()
    except OSError:
        shop = Shop(port=0)
    threading.Thread(target=shop.serve_forever, daemon=True).start()
    return shop


def main() -> int:
    parser = argparse.ArgumentParser(description="Crawl the example shop.")
    parser.add_argument("folder", type=Path, nargs="?", default=Path("demo"), help="for the output")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    items, report = folder / "items.jsonl", folder / "report.html"

    shop = open_shop()
    lines = [
        ["scrapy", "crawl", "site", "-a", f"seeds={shop.origin}/"],
        ["-a", "crawl_patterns=/category/", "-a", "process_patterns=/product/"],
        ["-a", "delay=0.1", "-a", f"report={report}", "-O", str(items)],
    ]
    print(f"The example shop is at {shop.origin}/ for as long as this runs.\n")
    print("$", " \\\n    ".join(map(shlex.join, lines)), end="\n\n", flush=True)
    command = [sys.executable, "-m", *(word for line in lines for word in line)]
    # A company's proxy could not reach this machine's loopback address.
    if code := subprocess.call(command, env=os.environ | {"no_proxy": "127.0.0.1"}):
        return code

    products = [json.loads(line) for line in items.read_text(encoding="utf-8").splitlines()]
    print(f"\n{items} holds {len(products)} items. Some fields of the first three:\n")
    for product in products[:3]:
        print(json.dumps({field: product[field] for field in SHOWN if field in product}))
    print(f"\nOpen {report} to see what became of every URL.")
    return 0


if __name__ == "__main__":
    sys.exit(main())

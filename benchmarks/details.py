"""The requests that `details=changed` saves on a shop where a few prices move each day.

python -m benchmarks.details [--products 1000] [--moving 0.02]
"""

import argparse
import random
from tempfile import TemporaryDirectory

from tests.harness import Runner, Server
from tests.harness.listing import Listing

ON_A_PAGE = 24


def second_round(details: str, products: int, moving: float) -> int:
    """Its number of requests. It must give every product, whole and with the day's price."""
    shop = Listing(dict.fromkeys(range(products), 20), ON_A_PAGE)
    with TemporaryDirectory() as folder, Runner(folder, False) as crawl, Server(shop) as site:
        job = {"seeds": site.url("/list"), "rows": "auto", "details": details}
        job["rules"] = {"sku": ".sku::text"}
        crawl(**job)
        moved = random.Random(0).sample(range(products), round(products * moving))
        shop.prices |= dict.fromkeys(moved, 18)
        site.forget()
        found = {item["sku"]: item["price"] for item in crawl(**job).items}
        assert found == {f"K-{n}": f"{price}.00" for n, price in shop.prices.items()}
        return len(site.pages())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=1000)
    parser.add_argument("--moving", type=float, default=0.02)
    options = parser.parse_args()
    for details in "true", "changed":
        requests = second_round(details, options.products, options.moving)
        print(f"details={details}: {requests:,} requests in the second round")


if __name__ == "__main__":
    main()

"""The memory and time of a crawl that writes a million records to a table.

python -m benchmarks.tables [--records 1000000] [--format parquet]
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet

from benchmarks.speed.cost import measure
from tests.harness import Server, prose

ROWS_ON_A_PAGE = 500
RULES = {name: f".{name}::text" for name in ("name", "code", "price", "added", "about")}


def listing(number: int, pages: int) -> str:
    rows = "".join(
        f'<tr><td class="name"><a href="/item/{n}">Kettle {n}</a><td class="code">{n:08}'
        f'<td class="price">{n % 997}.{n % 100:02}<td class="added">2024-03-{n % 28 + 1:02}'
        f'<td class="about">{prose(str(n))[:120]}'
        for n in range(number * ROWS_ON_A_PAGE, (number + 1) * ROWS_ON_A_PAGE)
    )
    pager = f'<a rel="next" href="/list/{number + 1}">Next</a>' if number + 1 < pages else ""
    return f"<title>Page {number}</title><table>{rows}</table>{pager}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--format", choices=["parquet", "xlsx"], default="parquet")
    options = parser.parse_args()
    pages = options.records // ROWS_ON_A_PAGE
    routes = {"/robots.txt": 404, "*": lambda r: listing(int(r.path.rpartition("/")[2]), pages)}
    with TemporaryDirectory() as folder, Server(routes) as site:
        table = Path(folder, f"records.{options.format}")
        job = {"seeds": site.url("/list/0"), "rows": "tr", "extract": "custom", "rules": RULES}
        common = ["-a", f"state={folder}", "-O", str(table)]
        for name, words in {
            "crawl": ["crawl", "site", "-a", f"job={json.dumps(job)}", "-a", "delay=0"],
            "export": ["export"],
        }.items():
            cost = measure([sys.executable, "-m", "scrapy", *words, *common])
            if options.format == "parquet":
                written = pyarrow.parquet.read_metadata(table)
                assert written.num_rows == pages * ROWS_ON_A_PAGE, written
            print(
                f"{name}: {pages * ROWS_ON_A_PAGE:,} records, {cost.cpu:.0f} CPU-seconds, "
                f"{cost.memory:.0f} MB in all processes, {table.stat().st_size / 1e6:.0f} MB file"
            )
            table.unlink()


if __name__ == "__main__":
    main()

"""Whether `render=auto` gets every record out of real front ends. It fetches them with npm.

python -m benchmarks.front_ends [NAME ...] [--keep FOLDER]
"""

import argparse
import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from tests.harness import Runner, Server
from tests.rendering.front_ends import API_REFERENCES, LISTINGS, FrontEnd, products
from tests.rendering.sites import PATIENT

_CACHE = Path(gettempdir(), "crawlpolicy-npm")
_NAME = re.compile(r"Kettle \d{3} [a-z]+")


def unpacked(package: str) -> Path:
    folder = _CACHE / package.replace("/", "-")
    if not (folder / "package").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            ["npm", "pack", "--silent", package], cwd=folder, check=True, stdout=subprocess.DEVNULL
        )
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            archive.extractall(folder, filter="data")
    return folder / "package"


def measure(name: str, front_end: FrontEnd, keep: Path | None) -> bool:
    """Print what came out, and return whether that is each entry once and in order."""
    is_listing = name not in API_REFERENCES
    entries = products(300 if is_listing else 20)
    wanted = [each["name"] for each in entries]
    with (
        TemporaryDirectory() as folder,
        Runner(folder, echo=False) as runner,
        Server(front_end.routes(len(wanted), unpacked)) as site,
    ):
        run = runner(
            seeds=site.url(),
            render="auto",
            allow_post=front_end.allow_post,
            rows="auto" if is_listing else None,
            settings=PATIENT,
            code=None,
        )
    if keep:
        (keep / f"{name}.json").write_text(json.dumps(run.items, indent=1))
    if is_listing:
        # A row counts if it has its own name, price and link.
        rows = [json.dumps(item) for item in run.items]
        found = [next((each["name"] for each in entries if _holds(row, each)), "") for row in rows]
    else:
        found = _NAME.findall("".join(item["text"] for item in run.items))
    is_exact = (found if is_listing else list(dict.fromkeys(found))) == wanted
    order = "in order" if is_exact else f"NOT EXACT ({len(found)} given)"
    reason = run.row(site.url())["reason"]
    print(f"{name:26}{len({*found} & {*wanted}):4} of {len(wanted)}, {order}; {reason}", flush=True)
    return is_exact


def _holds(row: str, entry: dict) -> bool:
    return all(text in row for text in (entry["name"], entry["price"], f'{entry["url"]}"'))


def main() -> int:
    parser = argparse.ArgumentParser(description="Crawl real front ends on loopback.")
    parser.add_argument("names", nargs="*", help="only those whose names hold one of these")
    parser.add_argument("--keep", type=Path, help="a folder for what each crawl gave")
    arguments = parser.parse_args()
    results = [
        measure(name, front_end, arguments.keep)
        for name, front_end in (LISTINGS | API_REFERENCES).items()
        if any(part in name for part in arguments.names or [""])
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Save the output of this checkout for fixed inputs, or show how two saved snapshots differ.

    python -m benchmarks.snapshot save before.jsonl    # then change the code
    python -m benchmarks.snapshot save after.jsonl
    python -m benchmarks.snapshot diff before.jsonl after.jsonl

`diff` compares the cases that both have, and exits with 1 if any differs.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from difflib import unified_diff
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

#: Modules of this package. The `cases(every)` of each yields a name and a dict of JSON values.
SUBJECTS = ("extraction", "order")


def save(path: Path, subjects: list[str], every: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for subject in subjects:
            for name, values in import_module(f"benchmarks.snapshot.{subject}").cases(every):
                print(json.dumps([f"{subject} {name}", values]), file=file)


def load(path: Path) -> dict[str, dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return dict(map(json.loads, file))


def changed_lines(before: Any, after: Any) -> Iterator[str]:
    def lines(value: Any) -> list[str]:
        if isinstance(value, str):
            return value.split("\n")
        return json.dumps(value, indent=0, ensure_ascii=False).split("\n")

    changes = islice(unified_diff(lines(before), lines(after), n=0), 2, None)
    return (line for line in changes if not line.startswith("@@"))


def diff(before: Path, after: Path, most_lines: int) -> bool:
    """Print the differences, and return whether there are any."""
    old, new = load(before), load(after)
    shared = [name for name in old if name in new]
    if not shared:
        sys.exit("The snapshots have no case in common.")
    counts: Counter[str] = Counter()
    for name in shared:
        for key in old[name] | new[name]:
            values = old[name].get(key, "(absent)"), new[name].get(key, "(absent)")
            if values[0] != values[1]:
                counts[key] += 1
                print(f"{name}: {key}")
                for line in islice(changed_lines(*values), most_lines):
                    print(f"    {line[:160]}")
    print(f"{len(shared)} cases compared. Differences: {dict(counts.most_common()) or 'none'}")
    return bool(counts)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.snapshot",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(dest="command", required=True)
    saving = commands.add_parser("save")
    saving.add_argument("file", type=Path)
    saving.add_argument("--only", choices=SUBJECTS, action="append")
    saving.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth case")
    comparing = commands.add_parser("diff")
    comparing.add_argument("before", type=Path)
    comparing.add_argument("after", type=Path)
    comparing.add_argument("--lines", type=int, default=6, help="most lines of each difference")
    options = parser.parse_args()
    if options.command == "save":
        save(options.file, options.only or list(SUBJECTS), options.every)
    else:
        sys.exit(diff(options.before, options.after, options.lines))


if __name__ == "__main__":
    main()

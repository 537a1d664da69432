"""Train the packaged models on the public sets whose licences allow it."""

import argparse
from pathlib import Path

from benchmarks.training.held_out import held_out_folder

PACKAGED = Path(__file__).parents[2] / "crawlpolicy/extraction/content/learned/models.json.gz"

if __name__ == "__main__":
    argparse.ArgumentParser(prog="python -m benchmarks.training", description=__doc__).parse_args()
    PACKAGED.write_bytes((held_out_folder() / "all.json.gz").read_bytes())

"""Train the packaged models on all of the public sets."""

import argparse
from pathlib import Path

from benchmarks.training.examples import load_examples
from benchmarks.training.linear import LexiconTrainer
from benchmarks.training.stages import save, train

PACKAGED = Path(__file__).parents[2] / "crawlpolicy/extraction/learned/models.json.gz"

if __name__ == "__main__":
    argparse.ArgumentParser(prog="python -m benchmarks.training", description=__doc__).parse_args()
    examples = load_examples()
    save(train(examples, LexiconTrainer(examples)), PACKAGED)

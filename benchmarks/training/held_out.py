"""Models for the benchmark: a set for each fifth of the sites, trained without those sites."""

from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir

from benchmarks.extraction_metrics import FOLDS
from benchmarks.training.examples import load_examples
from benchmarks.training.linear import LexiconTrainer
from benchmarks.training.stages import save, train

_ROOT = Path(__file__).parents[2]
_SOURCES = (
    "benchmarks/training/*.py",
    "crawlpolicy/extraction/conventions/*.py",
    "crawlpolicy/extraction/learned/*.py",
    "crawlpolicy/extraction/outline.py",
    "crawlpolicy/extraction/source.py",
)


def held_out_folder() -> Path:
    """Where `0.json.gz` and the rest are. They are trained again when their sources change."""
    paths = sorted(path for pattern in _SOURCES for path in _ROOT.glob(pattern))
    digest = sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]
    folder = Path(gettempdir(), f"crawlpolicy-models-{digest}")
    if missing := [fold for fold in range(FOLDS) if not (folder / f"{fold}.json.gz").exists()]:
        examples = load_examples()
        lexicons = LexiconTrainer(examples)
        for fold in missing:
            others = [example for example in examples if example.fold != fold]
            save(train(others, lexicons), folder / f"{fold}.json.gz")
    return folder

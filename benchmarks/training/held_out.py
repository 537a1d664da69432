"""Models for the benchmark: a set for each fifth of the sites, trained without those sites."""

from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir

from benchmarks.extraction_metrics import FOLDS
from benchmarks.training.examples import load_examples
from benchmarks.training.stages import save, train

_ROOT = Path(__file__).parents[2]
_SOURCES = (
    "benchmarks/training/*.py",
    "crawlpolicy/extraction/page/conventions/*.py",
    "crawlpolicy/extraction/content/learned/*.py",
    "crawlpolicy/extraction/page/outline.py",
    "crawlpolicy/document/tree.py",
    "crawlpolicy/extraction/page/class_names.py",
    "crawlpolicy/extraction/page/outlined.py",
    "crawlpolicy/document/text.py",
)


def held_out_folder() -> Path:
    """Where `0.json.gz` to `4.json.gz` and `all.json.gz` are, trained from today's sources."""
    paths = sorted(path for pattern in _SOURCES for path in _ROOT.glob(pattern))
    digest = sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]
    folder = Path(gettempdir(), f"crawlpolicy-models-{digest}")
    if not (folder / "all.json.gz").exists():
        models = train(load_examples())
        for fold in range(FOLDS):
            save(models[fold], folder / f"{fold}.json.gz")
        save(models[None], folder / "all.json.gz")
    return folder

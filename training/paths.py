"""Where training reads and writes."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
BUILD = ROOT / "build"
DATA = ROOT / "listcrawl/core/models"
LABELS = Path(__file__).parent / "labels"
FOLDS = range(5)


def fold_file(name: str, fold: int | None) -> Path:
    """A learned part that has not seen the fold; with None, the one that has seen everything."""
    return BUILD / f"{name}-{'all' if fold is None else fold}.npz"

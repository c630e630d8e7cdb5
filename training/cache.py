"""Keeps the results of slow steps in build/, under a hash of all that they depend on, so none is ever stale."""

import ast
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from listcrawl.core.hashing import digest
from training.paths import BUILD, ROOT

T = TypeVar("T")


def cached(name: str, key: str, make: Callable[[], T]) -> T:
    """What `make` gives, or gave for the same key. It replaces the step's results for other keys."""
    path = BUILD / f"{name}.{key}.pickle"
    if not path.exists():
        store(name, key, make())
    return pickle.loads(path.read_bytes())


def store(name: str, key: str, value: object) -> None:
    BUILD.mkdir(exist_ok=True)
    path, draft = BUILD / f"{name}.{key}.pickle", BUILD / f"{name}.draft"
    draft.write_bytes(pickle.dumps(value))
    draft.replace(path)
    for stale in set(BUILD.glob(f"{name}.*.pickle")) - {path}:
        stale.unlink()


def code_hash(*patterns: str) -> str:
    """A hash of the Python files that match, apart from their comments, docstrings and layout."""
    return digest(*(_code(path) for pattern in patterns for path in sorted(ROOT.glob(pattern))))


def _code(path: Path) -> str:
    tree = ast.parse(path.read_text("utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.dump(tree)

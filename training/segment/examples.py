"""Labelled lists, read again from the pages in ../shared.

The labels are the gold set's and ours (`labels/*.jsonl`), both model-labelled. Ours hold no text of a page: each names
its list by the page and a hash of the first rows, and gives the cells as offsets. Lists of our own writing come last.
"""

import json
import pickle
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from listcrawl.core.find import parse_page
from listcrawl.core.hashing import digest
from listcrawl.core.model import CandidateList, Cells, PageEvidence, PageInfo
from listcrawl.sources import read_file
from training.paths import BUILD, LABELS, ROOT, SHARED
from training.segment.own_lists import WRITTEN, read_written

LABELLED_ROWS = 8

Label = dict[str, Any]


@dataclass(frozen=True)
class Example:
    """A whole list. `cells` covers only its first rows, and is empty unless `kind` is `record`."""

    collection: str
    """The name of the gold file, or of our file of labels."""
    is_gold: bool
    fold: int
    kind: str
    page: PageInfo
    evidence: PageEvidence
    candidate: CandidateList
    cells: Cells
    label: Label
    """The label as stored; a record's `columns` have `concept` and `names`."""

    @property
    def near_gold(self) -> bool:
        """Whether it is a gold list, or shares a page or a site with one, and so has that list's fold."""
        return self.is_gold or self.collection.startswith("gold-")


def load_examples() -> list[Example]:
    """Every labelled list whose rows the parser reproduces. Cached under build/ until labels or parser change."""
    files = [*sorted((SHARED / "gold").glob("*.jsonl")), *sorted(LABELS.glob("*.jsonl"))]
    if not (SHARED / "gold").is_dir():
        raise SystemExit(f"training needs the reference data in {SHARED}")
    inputs = [*files, Path(__file__), *sorted((ROOT / "listcrawl/core/find").glob("*.py"))]
    cache = BUILD / f"examples-{digest(*(path.read_text('utf-8') for path in inputs))}.pickle"
    if not cache.exists():
        BUILD.mkdir(exist_ok=True)
        draft = cache.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(list(_read_examples(files))))
        draft.replace(cache)
    return pickle.loads(cache.read_bytes()) + list(_written_examples())


def rows_hash(lines: list[str], labelled: int = 0) -> str:
    """What a label knows its list by: the first eight rows, or all that it gives cells for."""
    return digest(*lines[: max(labelled, LABELLED_ROWS)])[:12]


def _read_examples(files: list[Path]) -> Iterator[Example]:
    wanted: dict[str, dict[str | None, list[tuple[str, Label]]]] = defaultdict(lambda: defaultdict(list))
    for path in files:
        for label in map(json.loads, path.read_text("utf-8").splitlines()):
            wanted[label.get("file") or f"pages/{label['page']}"][label.get("doc")].append((path.stem, label))
    for file, documents in sorted(wanted.items()):
        for page in read_file(str(SHARED / file)):
            labels = documents.get(None) or documents.get(page.doc_id)
            if not labels:
                continue
            parsed = parse_page(page)
            for collection, label in labels:
                if candidate := _find(label, parsed.lists):
                    cells = tuple(tuple(span and tuple(span) for span in row) for row in label.get("spans", ()))
                    is_gold, kind = "lines" in label, label["kind"]
                    yield Example(
                        collection, is_gold, label["fold"], kind, parsed.page, parsed.evidence, candidate, cells, label
                    )


def _written_examples() -> Iterator[Example]:
    for path in sorted(WRITTEN.glob("*.txt")):
        for k, one in enumerate(read_written(path)):
            page = PageInfo(f"{path.stem}-{k}", "", path.name, title=one.title, language=one.language)
            label = {"kind": one.kind, "columns": one.columns, "spans": [[s and list(s) for s in r] for r in one.cells]}
            yield Example(
                f"written-{path.stem}", False, k % 5, one.kind, page, PageEvidence(), one.candidate, one.cells, label
            )


def _find(label: Label, lists: tuple[CandidateList, ...]) -> CandidateList | None:
    wanted = label.get("rows") or rows_hash(label["lines"])
    found = [candidate for candidate in lists if rows_hash(candidate.lines, len(label.get("spans", ()))) == wanted]
    return min(found, key=lambda candidate: abs(len(candidate.rows) - label.get("length", 0)), default=None)

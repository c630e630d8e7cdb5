"""Finds labelled lists on their pages in ../shared.

The project's labels (the `.jsonl` files here) are model-labelled, and hold no text of a page: each names its list by
the page and a hash of the first rows, and gives the cells as offsets. The gold set's labels hold the rows' text.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from listcrawl.core.hashing import digest
from listcrawl.core.model import CandidateList, Cells, Page, Span
from listcrawl.sources import read_file
from training.paths import SHARED

LABELLED_ROWS = 8
"""The rows that every label covers, if its list has so many. Some cover up to 16."""
_LEAST_LIKENESS = 0.6

Label = dict[str, Any]


def read_labels(files: Iterable[Path]) -> list[Label]:
    """Each label gains its `collection`, which is the name of its file, and its `origin` for messages."""
    if not (SHARED / "gold").is_dir():
        raise SystemExit(f"this needs the reference data in {SHARED}")
    return [
        {**json.loads(line), "collection": path.stem, "origin": f"{path.name}, line {number}"}
        for path in files
        for number, line in enumerate(path.read_text("utf-8").removesuffix("\n").split("\n"), 1)
    ]


def labelled_pages(labels: Iterable[Label]) -> Iterator[tuple[Page, list[Label]]]:
    """Each page with its labels. It fails if a page is missing."""
    wanted: dict[str, dict[str | None, list[Label]]] = defaultdict(lambda: defaultdict(list))
    for label in labels:
        wanted[label.get("file") or f"pages/{label['page']}"][label.get("doc")].append(label)
    for file, documents in sorted(wanted.items()):
        for page in read_file(str(SHARED / file)):
            if of_page := documents.pop(None, []) + documents.pop(page.doc_id, []):
                yield page, of_page
        require_matched([label for missing in documents.values() for label in missing])


def require_matched(unmatched: Sequence[Label]) -> None:
    if unmatched:
        origins = "\n".join(label["origin"] for label in unmatched[:20])
        raise SystemExit(f"{len(unmatched)} labels match no list of their page; mend or delete them:\n{origins}")


def rows_hash(lines: Sequence[str], labelled: int = 0) -> str:
    """What a label knows its list by: the first eight rows, or all that it gives cells for."""
    return digest(*lines[: max(labelled, LABELLED_ROWS)])[:12]


def find_labelled(label: Label, lists: Sequence[CandidateList]) -> tuple[CandidateList, Cells] | None:
    """The label's list and cells. Ours must match exactly; a gold label moves to the text as it is read today."""
    cells: Cells = tuple(tuple(span and (span[0], span[1]) for span in row) for row in label.get("spans", ()))
    wanted = label.get("rows") or rows_hash(label["lines"])
    if found := [one for one in lists if rows_hash(one.lines, len(cells)) == wanted]:
        return min(found, key=lambda one: abs(len(one.rows) - label.get("length", 0))), cells
    return realigned(label["lines"], cells, lists) if "lines" in label else None


def realigned(lines: Sequence[str], cells: Cells, lists: Sequence[CandidateList]) -> tuple[CandidateList, Cells] | None:
    """The list whose first rows are most like the lines, if any is like them, with the cells moved into its rows."""

    def likeness(candidate: CandidateList) -> float:
        return sum(map(_ratio, lines, candidate.lines)) / len(lines)

    best = max((one for one in lists if len(one.rows) >= len(cells)), key=likeness, default=None)
    if best is None or likeness(best) < _LEAST_LIKENESS:
        return None
    return best, tuple(map(_moved, lines, best.lines, cells))


def _ratio(old: str, new: str) -> float:
    return SequenceMatcher(None, old[:200], new[:200], autojunk=False).ratio()


def _moved(old: str, new: str, spans: tuple[Span | None, ...]) -> tuple[Span | None, ...]:
    """Each span over what has become of its text; None where that is gone."""
    places: dict[int, Span] = {}
    for _, first, after, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        for k in range(first, after if start < end else first):
            in_step = after - first == end - start
            places[k] = (start + k - first, start + k - first + 1) if in_step else (start, end)
    moved: list[Span | None] = []
    taken = 0
    for span in spans:
        kept = [places[k] for k in range(*span) if k in places and places[k][0] >= taken] if span else []
        moved.append((kept[0][0], kept[-1][1]) if kept else None)
        taken = kept[-1][1] if kept else taken
    return tuple(moved)

"""The lists to learn from: the labelled ones, read again from their pages, and those of our own writing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from listcrawl.core.find import parse_page
from listcrawl.core.hashing import digest
from listcrawl.core.model import CandidateList, Cells, PageEvidence, PageInfo
from training.cache import cached, code_hash
from training.labels import Label, find_labelled, labelled_pages, read_labels, require_matched
from training.paths import LABELS, SHARED
from training.segment.own_lists import WRITTEN, read_written

READING_CODE = (
    *("listcrawl/core/find/**/*.py", "listcrawl/core/text/*.py", "listcrawl/core/model.py", "listcrawl/sources/*.py"),
    *("training/labels/*.py", "training/segment/examples.py"),
)


@dataclass(frozen=True)
class Example:
    """A whole list, ungrouped. `cells` covers only its first rows, and is empty unless `kind` is `record`."""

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


@cache
def load_examples() -> list[Example]:
    """Every labelled list. It fails, naming them, if any labels no longer match their pages."""
    labels = read_labels([*sorted((SHARED / "gold").glob("*.jsonl")), *sorted(LABELS.glob("*.jsonl"))])
    key = digest(repr(labels), code_hash(*READING_CODE))
    return cached("examples", key, lambda: _read_examples(labels)) + list(_written_examples())


def _read_examples(labels: list[Label]) -> list[Example]:
    examples, unmatched = [], []
    for page, of_page in labelled_pages(labels):
        # With no options this gives the page's `li` lists, each by itself.
        parsed = parse_page(page)
        for label in of_page:
            is_gold, kind = "lines" in label, label["kind"]
            if found := find_labelled(label, parsed.lists):
                page_parts = parsed.page, parsed.evidence
                examples.append(Example(label["collection"], is_gold, label["fold"], kind, *page_parts, *found, label))
            # The gold set is not ours to mend, and has menus that a reader never sees.
            elif not is_gold or kind == "record":
                unmatched.append(label)
    require_matched(unmatched)
    return examples


def _written_examples() -> Iterator[Example]:
    for path in sorted(WRITTEN.glob("*.txt")):
        for k, one in enumerate(read_written(path)):
            page = PageInfo(f"{path.stem}-{k}", "", path.name, title=one.title, language=one.language)
            label = {"kind": one.kind, "columns": one.columns}
            yield Example(
                f"written-{path.stem}", False, k % 5, one.kind, page, PageEvidence(), one.candidate, one.cells, label
            )

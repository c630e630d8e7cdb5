"""Prints tables drawn at random from a default run over ../shared/corpus, whole, for reading.

    python -m benchmarks.draw_tables --seed 1 [--count 100]

Pages that have a list among the training labels are left out.
"""

import argparse
import json
from random import Random

from listcrawl.core.model import Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.sources import read_pages
from training.paths import LABELS, SHARED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    lines = (line for path in LABELS.glob("*.jsonl") for line in path.read_text("utf-8").splitlines())
    trained = {json.loads(line).get("doc") for line in lines}
    pages = read_pages([str(SHARED / "corpus/wikipedia"), str(SHARED / "corpus/wt10g")])
    tables = [table for page in pages if page.doc_id not in trained for table in extract(page, Options()).tables]
    print(f"{arguments.count} of {len(tables)} tables")
    for number, table in enumerate(Random(arguments.seed).sample(tables, arguments.count), 1):
        _show(number, table)


def _show(number: int, table: Table) -> None:
    print(f"\n{number}. {' > '.join([table.page.title or '', *table.section[-1:]])} ({table.confidence:.2f})")
    print("  ", " ¦ ".join(column.name.upper() for column in table.columns))
    for line, cells in zip(table.lines, table.rows, strict=True):
        lost = sum(map(str.isalnum, line)) - sum(map(str.isalnum, "".join(filter(None, cells))))
        print("  ", " ¦ ".join(cell or "" for cell in cells), *([f"   ← {line}"] if lost > 10 else []))


if __name__ == "__main__":
    main()

"""Shows what the default pipeline leaves between cells, and a random draw of the columns that it types.

python -m benchmarks.values INPUT... [--every N] [--columns N] [--seed N]
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random

from listcrawl.core.model import Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.core.values.types import convert_cells
from listcrawl.sources import read_file


def dropped(table: Table) -> set[str]:
    """The strings of the table's lines that are in no cell."""
    found: set[str] = set()
    for line, spans in zip(table.lines, table.cells, strict=True):
        edges = [0, *(edge for span in spans if span for edge in span), len(line)]
        found.update(line[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
    return found - {""}


def typed_columns(table: Table) -> Iterator[str]:
    for column, cells in zip(table.columns, zip(*table.rows, strict=True), strict=True):
        if column.type != "string":
            values = convert_cells(cells, column.type, table.page.language)
            pairs = [(cell, value, line) for cell, value, line in zip(cells, values, table.lines, strict=True) if cell]
            cell, value, line = max(pairs, key=lambda pair: len(pair[0]))
            heading = f"{table.page.language} {column.name} {column.type} {column.unit or ''}"
            yield f"{heading}: {cell} → {value} | {line[:90]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+")
    parser.add_argument("--every", type=int, default=1, help="read one page in so many")
    parser.add_argument("--columns", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    pages = (page for name in arguments.inputs for page in islice(read_file(name), 0, None, arguments.every))
    tables = [table for page in pages for table in extract(page, Options()).tables]
    strings = Counter(string for table in tables for string in dropped(table))
    columns = [column for table in tables for column in typed_columns(table)]
    print(f"{len(tables)} tables, {len(columns)} typed columns")
    for has_words in (False, True):
        counted = [
            (string, count) for string, count in strings.most_common() if any(map(str.isalnum, string)) == has_words
        ]
        print("\nDropped words:" if has_words else "\nDropped signs:", *(f"{s} ×{n}  " for s, n in counted[:120]))
    print("", *Random(arguments.seed).sample(columns, min(arguments.columns, len(columns))), sep="\n")


if __name__ == "__main__":
    main()

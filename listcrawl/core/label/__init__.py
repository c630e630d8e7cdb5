"""Names, concepts and types for the columns of tables."""

from dataclasses import replace

from listcrawl.core.label.values import infer_type
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import Column, Extraction, Table
from listcrawl.core.options import Options


def label_tables(extraction: Extraction, options: Options, lookups: Lookups = NO_LOOKUPS) -> Extraction:
    """The extraction with every column of its tables named and typed."""
    return replace(extraction, tables=tuple(map(_typed, extraction.tables)))


def _typed(table: Table) -> Table:
    columns = [
        Column(f"column_{number}", type=infer_type([cell for cell in cells if cell], table.page.language))
        for number, cells in enumerate(zip(*table.rows, strict=True), 1)
    ]
    return replace(table, columns=columns)

"""Names, concepts and types for the columns of tables. Importing this package loads neither numpy nor the model."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from listcrawl.core.lockstep import Work, alone
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import Extraction
from listcrawl.core.options import Options

if TYPE_CHECKING:
    from listcrawl.core.label.learned.network import Model


def label_tables(
    extraction: Extraction, options: Options, lookups: Lookups = NO_LOOKUPS, model: Model | None = None
) -> Extraction:
    """The extraction with the columns of its tables named and typed. `model` stands in for the shipped one."""
    return alone(labelling(extraction, options, lookups, model))


def labelling(
    extraction: Extraction, options: Options, lookups: Lookups = NO_LOOKUPS, model: Model | None = None
) -> Work[Extraction]:
    """`label_tables` as work that other pages may share."""
    if options.labeller == "none" or not extraction.tables:
        return extraction
    from listcrawl.core.label.labellers import labeller_named
    from listcrawl.core.label.learned.network import shipped_model
    from listcrawl.core.label.page import label_page

    labeller = labeller_named(options.labeller, lookups.search)
    tables = yield from label_page(extraction, labeller, model or shipped_model())
    return replace(extraction, tables=tables)

"""What every labeller takes and gives. `LABELLERS` in `listcrawl.core.options` says where each one is."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from listcrawl.core.lookups import Search
from listcrawl.core.model import Column
from listcrawl.core.options import LABELLERS

if TYPE_CHECKING:
    from listcrawl.core.label.evidence.table import TableEvidence

Labeller = Callable[["TableEvidence"], list[Column]]

_resolved = cache(resolve_name)


def labeller_named(name: str, search: Search | None) -> Labeller:
    return partial(_resolved(LABELLERS[name]), search=search)


def numbered_columns(count: int) -> list[Column]:
    return [Column(f"column_{number}") for number in range(1, count + 1)]


def no_names(table: TableEvidence, search: Search | None) -> list[Column]:
    return numbered_columns(len(table.samples))

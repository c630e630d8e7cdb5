"""The examples and column names that a user passes, checked."""

from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any, NamedTuple

from listcrawl.core.errors import UsageError
from listcrawl.core.examples.locating import Typed
from listcrawl.core.excerpts import excerpt
from listcrawl.core.recipe import MOST_COLUMNS, MOST_EXAMPLES


class Examples(NamedTuple):
    """Rows of one length. `names` is empty if the columns are left to the labeller."""

    rows: tuple[Typed, ...]
    names: tuple[str, ...] = ()

    def said(self, k: int) -> str:
        """An example, for a message."""
        cells = ", ".join(repr(excerpt(cell, 40)) if cell else "None" for cell in self.rows[k])
        return f"example {k + 1} ({cells})" if len(self.rows) > 1 else f"the example ({cells})"


def checked_examples(examples: Any, columns: Any = None) -> Examples:
    """Rows are lists of cells, or mappings from names to cells. Raises UsageError."""
    given = _listed(examples, "examples must be a list of rows, such as [['1994', 'Quiet Harbour']]")
    names = [] if columns is None else checked_names(columns)
    if given and all(isinstance(row, Mapping) for row in given):
        keys = list(dict.fromkeys(key for row in sorted(given, key=len, reverse=True) for key in row))
        names = names or checked_names(keys)
        if unknown := [key for key in keys if key not in names]:
            raise UsageError(f"the examples have a cell for {unknown[0]!r}, which is not one of the columns")
        given = [[row.get(name) for name in names] for row in given]
    if not 0 < len(given) <= MOST_EXAMPLES:
        raise UsageError(f"examples must have 1 to {MOST_EXAMPLES} rows, not {len(given):,}")
    checked = Examples(tuple(map(_row, given)), tuple(names))
    width, holder = (len(names), "there are {} columns") if names else (len(checked.rows[0]), "example 1 has {}")
    if width > MOST_COLUMNS:
        raise UsageError(f"an example may have {MOST_COLUMNS} cells, not {width:,}")
    for k, row in enumerate(checked.rows):
        if not any(row):
            raise UsageError(f"example {k + 1} is empty")
        if len(row) != width:
            hint = "; give None where a row has no such field" * (len(checked.rows) > 1 or len(row) < width)
            raise UsageError(f"{checked.said(k)} has {len(row)} cells, but {holder.format(width)}{hint}")
    return checked


def checked_names(columns: Any) -> list[str]:
    names = _listed(columns, "columns must be a list of names, such as ['year', 'film']")
    if not names or not all(isinstance(name, str) and name.strip() for name in names):
        raise UsageError(f"each column needs a name that is text, not {excerpt(repr(names))}")
    if twice := [name for name, count in Counter(name.casefold() for name in names).items() if count > 1]:
        raise UsageError(f"two columns are named {twice[0]!r}")
    return names


def _listed(value: Any, rule: str) -> list[Any]:
    if isinstance(value, str | bytes | Mapping | set) or not isinstance(value, Iterable):
        raise UsageError(f"{rule}, not {excerpt(repr(value))}")
    # A data frame's rows; iterating over it would give its column names.
    return list(value.to_dict("records") if hasattr(value, "itertuples") and hasattr(value, "to_dict") else value)


def _row(row: Any) -> Typed:
    return tuple(map(_cell, _listed(row, "each example must be a list of cells, as in examples=[['1994', 'Salt']]")))


def _cell(cell: Any) -> str | None:
    if cell is None or (isinstance(cell, float) and cell != cell):
        return None
    if isinstance(cell, bool) or not isinstance(cell, str | Number):
        raise UsageError(f"a cell of an example must be text as the page has it, or None, not {excerpt(repr(cell))}")
    return " ".join(str(cell).split()) or None

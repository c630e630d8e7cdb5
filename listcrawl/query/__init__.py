"""Queries over many small tables that share no schema: `select year, title from filmography`.

`import listcrawl` loads this module, so it imports nothing until a query is asked.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    import pyarrow as pa

    from listcrawl.dataset.reader import Location


def query(
    dataset: Location,
    text: str | None = None,
    *,
    keywords: str | Iterable[str] = (),
    min_confidence: float = 0.0,
    language: str | None = None,
    sql: bool = False,
    all_revisions: bool = False,
    explain: bool = False,
) -> pa.Table:
    """The matching rows of all matching tables as one Arrow table, each row once, with the list of its `sources`.

    With `sql`, the text is plain DuckDB SQL over the views `tables`, `columns`, `cells` and `pages`.
    With `explain`, the result has a row for each table that matched, with the column taken for each word.
    Where nothing matches, the table is empty and a logged warning says why. A malformed query raises a ValueError.
    """
    from listcrawl.query.filters import Filters
    from listcrawl.query.running import run_query

    filters = Filters((keywords,) if isinstance(keywords, str) else tuple(keywords), min_confidence, language)
    return run_query(dataset, text, filters, sql, all_revisions, explain)

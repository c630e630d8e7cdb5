"""Keeps a query from comparing kilometres with miles, or euros with dollars. Nothing is converted."""

from listcrawl.core.errors import UsageError
from listcrawl.query.rows import Rows
from listcrawl.query.values import unit_in


def check_comparisons(rows: Rows) -> None:
    """Refuses a comparison with a bare number, where the cells have several units."""
    for word, number in rows.condition.with_bare_numbers.items():
        if rows.search.may_have_units(word) and len(units := _units(rows, word, rows.unfiltered_sql)) > 1:
            raise UsageError(
                f"{word} is in {', '.join(units)}, and units are not converted; "
                f"say which is meant, as in '{number} {units[0]}'"
            )


def sorting_units(rows: Rows) -> dict[str, list[str]]:
    """For each word to sort by whose cells have several units, those units. The commonest sorts first."""
    words = [word for word, _ in rows.search.statement.order if rows.search.may_have_units(word)]
    found = {word: _units(rows, word, rows.sql) for word in words if rows.search.is_measured(word)}
    return {word: units for word, units in found.items() if len(units) > 1}


def _units(rows: Rows, word: str, sql: str) -> list[str]:
    found = rows.search.dataset.fetch(f"""
        SELECT unit FROM (SELECT {unit_in(f"reading_{rows.slot(word)}")} AS unit FROM ({sql}))
        WHERE unit NOTNULL GROUP BY 1 ORDER BY count(*) DESC, 1
    """)
    return [unit for (unit,) in found]

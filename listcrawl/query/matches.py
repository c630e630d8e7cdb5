"""Which tables a query found, and which of their columns it took."""

from listcrawl.core.text.headers import unique_names
from listcrawl.core.text.plurals import counted
from listcrawl.dataset.connection import identifier, literal
from listcrawl.query.finding import FROM_TITLE, PAGE_FIELDS, Search
from listcrawl.query.matching import NUMBERING, YEAR_OF_PAGE

_NAMES_SHOWN = 4


def summarise_matches(search: Search) -> str:
    """One line, such as `from 3 tables on 2 pages; year: ano (2), year (1)`."""
    [(tables, pages)] = search.dataset.fetch("SELECT count(*), count(DISTINCT found_page) FROM found")
    parts = [f"from {counted(tables, 'table')} on {counted(pages, 'page')}"]
    for word, names in search.taken.items():
        shown = [f"{name} ({count:,})" for name, count in names.most_common(_NAMES_SHOWN)]
        if shown:
            parts.append(f"{word}: {', '.join(shown)}{', …' if len(names) > _NAMES_SHOWN else ''}")
    return "; ".join(parts)


def matches_sql(search: Search) -> str:
    """A `SELECT` of each table found: where it is, what `from` matched, and the column taken for each word."""
    fixed = ["table_id", "page_title", "section", "matched_by", "rows"]
    implied = f"WHEN 0 THEN {literal(NUMBERING.name)} WHEN {FROM_TITLE} THEN {literal(YEAR_OF_PAGE.name)}"
    taken = "".join(
        f", CASE pick_{n} {implied} ELSE columns[abs(pick_{n})].name END AS {identifier(label)}"
        for n, label in enumerate(unique_names(search.words, reserved=fixed), 1)
    )
    return f"""
        SELECT table_id, page_title, {PAGE_FIELDS["section"]} AS section, matched_by,
            coalesce(list_count(list_filter(in_topic, lambda kept: kept)), len(lines)) AS rows {taken}
        FROM tables JOIN found USING (table_id) ORDER BY place
    """

"""Which record of a page is its newest. Every reader takes the answer from here."""

from listcrawl.dataset.records import LOST

# A lost page says nothing about the page, so it hides no reading of it. A wiki's revision numbers are surer than any
# clock, and the time of the fetch is surer than the order in which archives happened to be collected.
NEWEST_FIRST = f"""
    status IN {LOST},
    CASE WHEN regexp_full_match(revision, '[0-9]{{1,18}}') THEN CAST(revision AS BIGINT) END DESC NULLS LAST,
    fetched_at DESC NULLS LAST,
    run_id DESC,
    revision DESC
"""


def newest_records(pages: str) -> str:
    """DuckDB SQL for the newest record of each page in the relation named `pages`."""
    return f"SELECT * FROM {pages} QUALIFY row_number() OVER (PARTITION BY page_id ORDER BY {NEWEST_FIRST}) = 1"

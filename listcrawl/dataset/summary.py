"""What a dataset holds, in the figures that `show` prints and `report` draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from listcrawl.dataset.reader import Dataset

Counts = dict[str, int]

CONFIDENCE_STEPS = 10
SIZE_STEPS = (1, 3, 5, 10, 20, 50)
"""The smallest number of rows in each class of size."""
_COMMONEST = 15


@dataclass(frozen=True, slots=True)
class Summary:
    """Counts go from the commonest down. Pages and lists are counted from the records, not from the runs' reports."""

    runs: list[dict[str, Any]]
    pages: int
    lists: int
    tables: int
    rows: int
    earlier_tables: int
    """Tables of earlier revisions, which the other figures leave out."""
    statuses: Counts
    languages: Counts
    forms: Counts
    rejections: Counts
    columns: Counts
    concepts: Counts
    evidence: Counts
    sections: Counts
    sizes: list[int]
    """The number of tables in each of SIZE_STEPS."""
    confidences: list[int]
    """The number of tables in each tenth of confidence. Tables of the baselines have none."""


def summarize(dataset: Dataset) -> Summary:
    dataset.connection.execute("""
        CREATE TEMP TABLE outline AS
        SELECT language, form, section[-1] AS heading, confidence, len(offsets) AS height FROM tables;
        CREATE TEMP TABLE headers AS
        SELECT c.name, c.concept, c.evidence, count(*) AS columns
        FROM (SELECT unnest(columns) AS c FROM tables) GROUP BY ALL
    """)
    [(pages, lists)] = dataset.fetch("SELECT count(*), coalesce(sum(list_count), 0) FROM pages")
    [(tables, rows)] = dataset.fetch("SELECT count(*), coalesce(sum(height), 0) FROM outline")
    rejections = "(SELECT unnest(rejections, recursive := true) FROM pages)"
    return Summary(
        runs=[_run(report) for report in dataset.storage.reports()],
        pages=pages,
        lists=lists,
        tables=tables,
        rows=rows,
        earlier_tables=dataset.count_earlier_tables(),
        statuses=_counts(dataset, "status", "pages"),
        languages=_counts(dataset, "coalesce(language, 'unknown')", "outline"),
        forms=_counts(dataset, "form", "outline"),
        rejections=_counts(dataset, "reason", rejections, weight='"count"'),
        columns=_counts(dataset, "name", "headers", "columns", limit=_COMMONEST),
        concepts=_counts(dataset, "concept", "headers", "columns"),
        evidence=_counts(dataset, "evidence", "headers", "columns"),
        sections=_counts(dataset, "heading", "outline", limit=_COMMONEST),
        sizes=_histogram(dataset, "height", SIZE_STEPS),
        confidences=_histogram(
            dataset, "confidence", [f"{step / CONFIDENCE_STEPS}::FLOAT" for step in range(CONFIDENCE_STEPS)]
        ),
    )


def _counts(dataset: Dataset, value: str, source: str, weight: str = "1", limit: int | None = None) -> Counts:
    return dict(
        dataset.fetch(f"""
            SELECT {value}, sum({weight}) FROM {source} WHERE {value} NOTNULL
            GROUP BY 1 ORDER BY 2 DESC, 1 {f"LIMIT {limit}" if limit else ""}
        """)
    )


def _histogram(dataset: Dataset, value: str, steps: Sequence[object]) -> list[int]:
    [at_least] = dataset.fetch(f"SELECT {', '.join(f'count() FILTER ({value} >= {s})' for s in steps)}, 0 FROM outline")
    return [count - above for count, above in pairwise(at_least)]


def _run(report: dict[str, Any]) -> dict[str, Any]:
    counts = report.get("counts") or {}
    return {
        **{name: report.get(name) for name in ("run_id", "command", "started_at", "outcome", "failure")},
        **{name: counts.get(name, 0) for name in ("pages", "tables")},
    }

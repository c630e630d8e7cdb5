"""`listcrawl show`."""

from __future__ import annotations

import json
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from listcrawl.cli.filters import all_revisions_flag
from listcrawl.core.text.plurals import counted
from listcrawl.dataset.records import Record, json_line
from listcrawl.dataset.snapshot import again_if_replaced
from listcrawl.terminal import data_output, json_for_terminal, print_line, print_rows, say

if TYPE_CHECKING:
    from listcrawl.dataset.reader import Dataset
    from listcrawl.dataset.summary import Counts, Summary

_RUNS = 5
_EXAMPLES = """
    SELECT table_id, page_title, section[-1], form, array_to_string(list_transform(columns, lambda c: c.name), ', ')
    FROM (FROM tables LIMIT 500) ORDER BY confidence DESC NULLS LAST, table_id LIMIT 5
"""
_PER_LINE = 12
_JSON_FIELDS = (
    "runs",
    "pages",
    "lists",
    "tables",
    "rows",
    "statuses",
    "languages",
    "forms",
    "rejections",
    "columns",
    "sections",
)


@click.command("show", short_help="Summarise a dataset, or print one of its tables.")
@click.argument("dataset")
@click.argument("table_id", required=False)
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
@all_revisions_flag
@again_if_replaced
def command(dataset: str, table_id: str | None, form: str, all_revisions: bool) -> None:
    """Summarise DATASET, or print the table whose id is, or starts with, TABLE_ID."""
    from listcrawl.dataset.reader import open_dataset

    with open_dataset(dataset, all_revisions) as opened:
        if table_id is None:
            _show_dataset(opened, form)
        else:
            _show_table(*opened.table(table_id), form)


def _show_dataset(dataset: Dataset, form: str) -> None:
    from listcrawl.dataset.summary import summarize

    summary = summarize(dataset)
    if form == "json":
        fields = {name: value for name, value in asdict(summary).items() if name in _JSON_FIELDS}
        print(json_for_terminal(json.dumps(fields, ensure_ascii=False)), file=data_output())
    else:
        # All is read before anything is printed, since the reading may have to start over.
        examples = dataset.fetch(_EXAMPLES)
        _print_counts(dataset, summary)
        _print_runs(summary.runs)
        _print_examples(dataset.location, examples)
    if not summary.tables:
        say(dataset.explain_emptiness())


def _print_counts(dataset: Dataset, summary: Summary) -> None:
    earlier = f" ({summary.earlier_tables:,} more in earlier revisions)" if summary.earlier_tables else ""
    unread = {status: count for status, count in summary.statuses.items() if status not in ("ok", "truncated")}
    remarks = [f"cut short: {cut:,}"] if (cut := summary.statuses.get("truncated")) else []
    remarks += [f"not read: {_listed(unread)}"] if unread else []
    rejected = sum(summary.rejections.values())
    _print_facts(
        {
            "Dataset": dataset.location,
            "Runs": f"{len(summary.runs):,}",
            "Pages": f"{summary.pages:,}" + (f" ({'; '.join(remarks)})" if remarks else ""),
            "Tables": f"{summary.tables:,}, with {counted(summary.rows, 'row')}{earlier}",
            "Languages": _listed(summary.languages),
            "Forms": _listed(summary.forms),
            "Rejections": rejected
            and f"{rejected:,} of {counted(summary.lists, 'list')}: {_listed(summary.rejections)}",
            "Columns": _listed(summary.columns),
            "Sections": _listed(summary.sections),
        }
    )


def _print_runs(runs: list[dict[str, Any]]) -> None:
    if runs:
        print_line()
        header = "run" if len(runs) <= _RUNS else f"run (the last {_RUNS})"
        names = ["command", "outcome", "pages", "tables"]
        print_rows([header, *names], [[run["run_id"], *(run[name] for name in names)] for run in runs[-_RUNS:]])


def _print_examples(location: str, examples: list[tuple[Any, ...]]) -> None:
    if examples:
        print_line()
        print_rows(["some tables", "page", "section", "form", "columns"], examples)
        say(f"To see one: listcrawl show {location} {examples[0][0]}")


def _show_table(record: Record, is_current: bool, form: str) -> None:
    if form == "json":
        print(json_for_terminal(json_line(record)), file=data_output())
    else:
        _print_table(record)
    if not is_current:
        say("This table is of an earlier revision of its page.")


def _print_table(record: Record) -> None:
    confidence = "" if record["confidence"] is None else f", confidence {record['confidence']:.2f}"
    _print_facts(
        {
            "Table": record["table_id"],
            "Page": record["page_title"],
            "Section": " > ".join(record["section"]),
            "Under": record["parent"],
            "Lead-in": record["lead_in"],
            "Form": record["form"],
            "Selector": record["selector"],
            "Source": record["url"] or record["source"],
            "Revision": record["revision"],
            "Language": record["language"],
            "Licence": record["license"],
            "Extra": ", ".join(f"{name}={value}" for name, value in (record["extra"] or {}).items()),
            "Split by": record["segmenter"] + confidence,
        }
    )
    print_line()
    header, rows = [column["name"] for column in record["columns"]], record["rows"]
    if record["positions"] is not None:
        header, rows = ["#", *header], [[number, *row] for number, row in zip(record["positions"], rows, strict=True)]
    print_rows(header, rows)
    print_line()
    _print_columns(record["columns"], record["context_columns"])


def _print_columns(columns: list[dict[str, Any]], context: int) -> None:
    facts = {
        "column": [column["name"] for column in columns],
        **{name: [column[name] for column in columns] for name in ("concept", "type", "unit", "evidence")},
        "confidence": [f"{column['confidence'] or 0:.2f}" for column in columns],
        "context": ["yes" if at < context else None for at in range(len(columns))],
    }
    shown = {name: values for name, values in facts.items() if any(values)}
    print_rows(list(shown), list(zip(*shown.values(), strict=True)))


def _print_facts(facts: dict[str, Any]) -> None:
    width = max(map(len, facts))
    for name, text in facts.items():
        if text:
            print_line(f"{name:<{width}}  {text}")


def _listed(counts: Counts) -> str:
    shown = [f"{name} ({count:,})" for name, count in islice(counts.items(), _PER_LINE)]
    return ", ".join(shown) + (", ..." if len(counts) > _PER_LINE else "")

"""A copy of a dataset with its columns named again."""

from dataclasses import replace

from listcrawl.core.label import label_tables
from listcrawl.core.label.labellers import numbered_columns
from listcrawl.core.lookups import Lookups
from listcrawl.core.model import Extraction, FormQuery, PageEvidence, Table
from listcrawl.core.options import Options
from listcrawl.core.text.headers import unique_names
from listcrawl.dataset.compact import copy_dataset
from listcrawl.dataset.records import Record, column_record, table_from_record
from listcrawl.dataset.runlog import RunLog


def relabel_dataset(
    source: str, output: str, queries: tuple[FormQuery, ...], options: Options, lookups: Lookups
) -> RunLog:
    """Write the copy. Only the columns change, and not those that a recipe has named."""

    def rewrite(records: list[Record]) -> list[Record]:
        tables = tuple(map(table_from_record, records))
        if not tables or tables[0].segmenter == "recipe":
            return records
        if options.labeller == "none":
            tables = tuple(map(_unnamed, tables))
        evidence = PageEvidence(queries=queries)
        named = label_tables(Extraction(tables[0].page, tables=tables, evidence=evidence), options, lookups).tables
        if options.labeller == "auto":
            named = tuple(map(_with_page_names, tables, named))
        return [
            {**record, "columns": list(map(column_record, table.columns))}
            for record, table in zip(records, named, strict=True)
        ]

    arguments = {
        "labeller": options.labeller,
        "index": options.index,
        "search_wiki": options.search_wiki,
        "queries": {query.label: list(query.terms) for query in queries},
    }
    return copy_dataset(source, output, command="label", arguments=arguments, rewrite=rewrite)


def _with_page_names(old: Table, new: Table) -> Table:
    """Keep the names from a form, a table header or a card's markup: the dataset no longer has that evidence."""
    is_cards = old.candidate.form == "cards"
    columns = [
        before if (is_cards or before.evidence in ("form", "table_header")) and after.evidence != "form" else after
        for before, after in zip(old.columns, new.columns, strict=True)
    ]
    names = unique_names([column.name for column in columns])
    return replace(new, columns=[replace(column, name=name) for column, name in zip(columns, names, strict=True)])


def _unnamed(table: Table) -> Table:
    return replace(table, columns=numbered_columns(len(table.columns)))

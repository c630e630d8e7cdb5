"""Ordinary wide tables for other tools, or a corpus to publish, written as the dataset is read."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.dataset.destination import local_target, staged_file, staged_folder
from listcrawl.dataset.reader import Dataset
from listcrawl.export.chosen import Progress, drop_unlicensed, read_chosen
from listcrawl.export.layout import Exported, is_exported, write_file, write_folder, write_only
from listcrawl.export.lining import MAX_COLUMNS, layout_of
from listcrawl.export.reshaping import RECIPE, as_record, join_siblings, stack_all, stack_recipes
from listcrawl.export.wide import FIELDS, WideTable, widen, with_added_columns
from listcrawl.query.answering import choose_tables
from listcrawl.query.filters import Filters
from listcrawl.query.parsing import Statement

FORMATS = ("parquet", "csv", "xlsx", "jsonl")
_ONE_FILE_FORMATS = ("xlsx", "jsonl")
_MOST_KINDS = 1000


@dataclass(frozen=True, slots=True)
class Export:
    """What to export, and how. With no `format`, the output's ending gives it, or else it is CSV."""

    output: str
    format: str | None = None
    statement: Statement | None = None
    filters: Filters = Filters()  # noqa: RUF009
    join_siblings: bool = False
    records: bool = False
    stack: bool = False
    licensed_only: bool = False
    overwrite: bool = False


def export(dataset: Dataset, request: Export, on_progress: Progress = lambda done, total: None) -> Exported:
    """Write the chosen tables. If this raises, the output is as it was before."""
    target, ending = local_target(request.output, dataset.storage), Path(request.output).suffix[1:].lower()
    file_format = _format_of(request, ending)
    choose_tables(dataset, request.statement, request.filters)
    exported = Exported(unlicensed=drop_unlicensed(dataset) if request.licensed_only else 0)
    is_folder = ending not in FORMATS or target.is_dir() or request.output.endswith(("/", os.sep))
    takes_many = ending in _ONE_FILE_FORMATS
    stacks = request.stack or (not is_folder and not takes_many and _are_alike(dataset, request))
    one_file = not is_folder and (takes_many or stacks)
    _check_is_free(target, request, one_file)
    with staged_file(target) if one_file else staged_folder(target, is_exported) as staging:
        if file_format == "huggingface":
            from listcrawl.export.huggingface import write_corpus

            write_corpus(dataset, staging, target.name, _choice(request), exported, on_progress)
        else:
            tables = _tables(dataset, request, on_progress)
            if stacks:
                tables = stack_all(tables, exported)
            # In one file of JSON Lines all rows are together as it is, each with its own table's id.
            elif not (one_file and file_format == "jsonl"):
                tables = stack_recipes(tables, exported)
            write = write_folder if not one_file else write_only if stacks and file_format != "xlsx" else write_file
            write(exported.counting(map(with_added_columns, tables)), file_format, staging, exported)
        _check_is_free(target, request, one_file)
    return exported


def _format_of(request: Export, ending: str) -> str:
    file_format = request.format or (ending if ending in FORMATS else "csv")
    if ending in FORMATS and ending != file_format:
        raise UsageError(f"{request.output} ends in .{ending}, but the format is {file_format}")
    if file_format == "huggingface" and (request.join_siblings or request.records or request.stack):
        raise UsageError("a published corpus has its tables as stored, without --join-siblings, --records or --stack")
    return file_format


def _are_alike(dataset: Dataset, request: Export) -> bool:
    """Whether the chosen tables are one recipe's, the cards of one layout, or all have two named columns in common."""
    kinds = dataset.fetch(f"""
        SELECT DISTINCT segmenter, [lower(c.name) FOR c IN columns IF c.evidence != 'none'],
            IF(form = 'cards' AND segmenter != '{RECIPE}', [form, regexp_extract(url, '.*?//[^/]*'), selector], NULL)
        FROM tables SEMI JOIN chosen USING (table_id) LIMIT {_MOST_KINDS + 1}
    """)
    segmenters, headers, places = zip(*kinds, strict=True)
    if RECIPE in segmenters or request.records:
        return segmenters == (RECIPE,)
    if len(kinds) > _MOST_KINDS or len(set().union(*headers)) > MAX_COLUMNS // 2:
        return False
    is_one_layout = all(places) and len({layout_of(*place) for place in places}) == 1
    return is_one_layout or len(set(headers[0]).intersection(*headers)) > 1 or dataset.count("chosen") == 1


def _check_is_free(target: Path, request: Export, one_file: bool) -> None:
    if target.is_file() and not one_file:
        hint = "; --stack makes one file of unlike tables" if target.suffix[1:].lower() in FORMATS else ""
        raise ListcrawlError(f"{request.output} is a file, and this export is a folder{hint}")
    paths = [path for path in target.iterdir() if not path.name.startswith(".")] if target.is_dir() else []
    if not all(map(is_exported, paths)):
        raise ListcrawlError(f"{request.output} exists and holds other files than an export; choose a new folder")
    if not request.overwrite and (target.is_file() or paths):
        raise ListcrawlError(f"{request.output} exists already; --overwrite replaces it")


def _choice(request: Export) -> list[str]:
    """What a table had to be, in words that complete "only if it"."""
    return [*request.filters.tests(), *(["fits a query"] if request.statement else [])]


def _tables(dataset: Dataset, request: Export, on_progress: Progress) -> Iterator[WideTable]:
    tables = (
        (as_record(record, kept) if request.records else None) or widen(record, kept)
        for records, kept_rows in read_chosen(dataset, FIELDS, on_progress)
        for record, kept in zip(records.to_pylist(), kept_rows, strict=True)
    )
    return join_siblings(tables) if request.join_siblings else tables

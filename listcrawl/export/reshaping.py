"""What changes a table's shape: `key: value` lists as records, and several tables as one."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, groupby

from listcrawl.core.group.siblings import stored_siblings
from listcrawl.core.model import CandidateList
from listcrawl.core.values.types import infer_type
from listcrawl.core.vocabulary.names import GENERIC_NAMES, vocabulary
from listcrawl.dataset.records import Record
from listcrawl.export.copies import without_copies
from listcrawl.export.layout import Exported
from listcrawl.export.lining import lined_up
from listcrawl.export.wide import WideColumn, WideTable
from listcrawl.query.readings import MEASURED_CONCEPTS

RECIPE = "recipe"
"""The `segmenter` of the tables that a recipe has read."""
_AFTER_KEY = re.compile(r"[\s\"”»'’)\]]*[:：=]\s*")
_LONGEST_KEY = 80
_MOST_KEYS = 1000


def as_record(record: Record, kept: Sequence[int] | None) -> WideTable | None:
    """One row with a column for each key, or None if the list is not of `key: value` rows. `1994: Title` is not."""
    first = record["columns"][0] if record["columns"] else None
    if (
        is_by_recipe(record)
        or not first
        or first["type"] != "string"
        or first["concept"] in (*MEASURED_CONCEPTS, "person")
    ):
        return None
    pairs = list(map(_pair, record["lines"], record["rows"], record["offsets"]))
    keys = {key for key, _ in pairs if key}
    if len(keys) * 2 <= len(pairs) or len(pairs) > _MOST_KEYS:
        return None
    language = record["language"]
    columns = [
        WideColumn.converted(key or "note", None, infer_type([text] if text else [], language), [text], language)
        for key, text in (pairs if kept is None else [pairs[row] for row in kept])
    ]
    return WideTable((record,), columns, record["section"])


def _pair(line: str, cells: list[str | None], offsets: list[int | None]) -> tuple[str | None, str | None]:
    """A row's key and all that follows it. A row with no key is kept whole."""
    key, start = cells[0], offsets[0]
    colon = _AFTER_KEY.match(line, start + len(key)) if key and start is not None else None
    if not key or not colon or len(key) > _LONGEST_KEY or not any(map(str.isalpha, key)):
        return None, line
    values = [cell for cell in cells[1:] if cell]
    return key, values[0] if len(values) == 1 else line[colon.end() :] or None


def join_siblings(tables: Iterable[WideTable]) -> Iterator[WideTable]:
    """Holds one page's tables at a time. They lie together in a dataset."""
    for _, same_page in groupby(tables, lambda table: (table.first["page_id"], table.first["revision"])):
        everything = list(same_page)
        yield from (table for table in everything if is_by_recipe(table.first))
        of_page = [table for table in everything if not is_by_recipe(table.first)]
        places = [CandidateList(0, (), tuple(table.section), table.first["parent"]) for table in of_page]
        for family in stored_siblings(places, list(map(_shape, of_page))):
            siblings = [of_page[position] for position, _ in family]
            yield _joined(siblings, [label for _, label in family]) if len(family) > 1 else siblings[0]


def _shape(table: WideTable) -> Hashable:
    """Under one heading, `year, film` and `year, series` are alike. A page's top sections must agree in their names."""
    related = table.first["parent"] is not None or len(table.section) > 1
    return tuple((related and column.concept) or column.name.lower() for column in table.columns)


def _joined(siblings: list[WideTable], labels: list[str | None]) -> WideTable:
    table, section = _stacked(siblings), siblings[0].section
    nested = table.first["parent"] is not None
    label = replace(WideColumn.ours("parent" if nested else "section", table.by_row(labels)), is_context=True)
    columns = [label, *table.columns] if any(labels) else table.columns
    return replace(table, columns=columns, section=section if nested or len(set(labels)) == 1 else section[:-1])


def stack_recipes(tables: Iterable[WideTable], exported: Exported) -> Iterator[WideTable]:
    """The other tables as they come, then each recipe's as one. Those are held in memory."""
    stacks: dict[tuple[str, ...], list[WideTable]] = {}
    for table in tables:
        if is_by_recipe(table.first):
            stacks.setdefault(tuple(column.name for column in table.columns), []).append(table)
        else:
            yield table
    yield from (_stacked(_each_once(stack, exported)) for stack in stacks.values())


def stack_all(tables: Iterable[WideTable], exported: Exported) -> Iterator[WideTable]:
    """One table, held in memory, with its columns lined up. It says where rows stood if their headings differ."""
    every = _each_once(list(tables), exported)
    stack = _stacked(lined_up(every))
    if len({tuple(table.section) for table in every}) > 1 and not all(map(is_by_recipe, stack.records)):
        sections = [" > ".join(table.section) or None for table in every for _ in range(table.height)]
        stack = replace(stack, columns=[*stack.columns, WideColumn.ours("source_section", sections)])
    yield stack


def is_by_recipe(record: Record) -> bool:
    """The user has settled such a table's shape."""
    return bool(record["segmenter"] == RECIPE)


def _each_once(tables: list[WideTable], exported: Exported) -> list[WideTable]:
    kept = without_copies(tables)
    exported.repeats += len(tables) - len(kept)
    return kept


def _stacked(tables: list[WideTable]) -> WideTable:
    records = tuple(record for table in tables for record in table.records)
    columns = [
        _joined_column(parts, records[0]["language"])
        for parts in zip(*(table.columns for table in tables), strict=True)
    ]
    section = tables[0].section if len({tuple(table.section) for table in tables}) == 1 else ()
    return WideTable(records, columns, section, tuple(n for table in tables for n in table.heights or [table.height]))


def _joined_column(parts: Sequence[WideColumn], language: str | None) -> WideColumn:
    first, texts = parts[0], list(chain.from_iterable(part.texts for part in parts))
    values = list(chain.from_iterable(part.values for part in parts))
    types = {part.type for part in parts if any(part.texts)}
    units = {part.unit for part in parts if any(part.texts)}
    if types == {"integer", "decimal"} and len(units) == 1:
        types, values = {"decimal"}, [Decimal(value) if isinstance(value, int) else value for value in values]
    elif len(types) != 1 or len(units) != 1:
        types, units, values = {"string"}, {None}, list(texts)
    name = _shared_name(parts, language)
    return replace(first, name=name, type=types.pop(), texts=texts, values=values, unit=units.pop())


def _shared_name(parts: Sequence[WideColumn], language: str | None) -> str:
    concept = parts[0].concept
    if len({part.name.lower() for part in parts}) == 1 or concept not in GENERIC_NAMES:
        return parts[0].name
    return vocabulary()[GENERIC_NAMES[concept]].spelled((language or "en")[:2].lower(), concept)

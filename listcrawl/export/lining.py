"""Tables with unlike columns are given the same ones, so that they can be stacked. A site's pages differ in the fields
that they show, and a page of two products may have its names guessed otherwise than a page of fifty.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations
from operator import itemgetter

from listcrawl.core.errors import UsageError
from listcrawl.export.wide import WideColumn, WideTable
from listcrawl.net.addresses import host_of

MAX_COLUMNS = 200
_GUESSED = ("model", "pattern", "heading", "none")
_PLACE = itemgetter("form", "url", "selector")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")

Layout = tuple[str | None, str]


@dataclass(eq=False)
class _Field:
    """A column of the result: for each table that has it, by the table's number, its part."""

    parts: dict[int, WideColumn] = field(default_factory=dict)

    @cached_property
    def shapes(self) -> Counter[str]:
        return Counter(_NUMBER.sub("0", text) for part in self.parts.values() for text in part.texts if text)

    @property
    def names_rows(self) -> bool:
        """Whether each row has a text of its own here, as a title is."""
        parts = self.parts.values()
        return all(one.type == "string" and all(one.texts) and len(set(one.texts)) == len(one.texts) for one in parts)


def layout_of(form: str, url: str | None, selector: str | None) -> Layout | None:
    """The same for cards in one element of a site's pages. Lists are written by hand, so their place says nothing."""
    holder = (selector or "").partition(", ")[0].rpartition(" > ")[0]
    return (host_of(url or ""), holder) if form == "cards" else None


def lined_up(tables: list[WideTable]) -> list[WideTable]:
    """Each table with every column of any, in one order and under one name. What it lacks is empty."""
    fields = _by_name(tables)
    for rare, common in list(_namesakes(fields, tables)):
        common.parts.update(rare.parts)
        fields.remove(rare)
    models = [next(iter(one.parts.values())) for one in fields]
    return [
        replace(
            table,
            columns=[_part(one.parts.get(k), model, table.height) for one, model in zip(fields, models, strict=True)],
        )
        for k, table in enumerate(tables)
    ]


def _part(own: WideColumn | None, model: WideColumn, height: int) -> WideColumn:
    if own is None:
        return replace(model, texts=[None] * height, values=[None] * height)
    return replace(own, name=model.name, concept=model.concept)


def _by_name(tables: list[WideTable]) -> list[_Field]:
    """The widest table sets the order, and a column that it lacks follows its own left neighbour."""
    fields: list[_Field] = []
    named: dict[str, _Field] = {}
    for k, table in sorted(enumerate(tables), key=lambda pair: -len(pair[1].columns)):
        left = None
        for name, column in zip(map(str.casefold, table.names()), table.columns, strict=True):
            if name not in named:
                fields.insert(fields.index(left) + 1 if left else 0, named.setdefault(name, _Field()))
            left = named[name]
            left.parts[k] = column
        if len(fields) > MAX_COLUMNS:
            raise UsageError(f"stacked, the tables would have over {MAX_COLUMNS} columns; choose like ones by --query")
    return fields


def _namesakes(fields: list[_Field], tables: list[WideTable]) -> Iterator[tuple[_Field, _Field]]:
    """Each field that is a commoner one under a guessed name. Where there is a choice, both stay as they are."""
    layouts = [layout_of(*_PLACE(table.first)) for table in tables]
    found_in = {one: {layouts[k] for k in one.parts} for one in fields}
    size = {one: (one.shapes.total(), -position) for position, one in enumerate(fields)}
    pairs = [
        (rare, common)
        for rare, common in permutations([one for one in fields if None not in found_in[one]], 2)
        if size[rare] < size[common] and found_in[rare] <= found_in[common] and _may_be(rare, common, fields)
    ]
    for rare, common in pairs:
        rivals = [pair for pair in pairs if pair != (rare, common) and (rare in pair or common is pair[0])]
        rivals += [pair for pair in pairs if pair[1] is common and pair[0] is not rare and _meet(pair[0], rare)]
        if not rivals:
            yield rare, common


def _may_be(rare: _Field, common: _Field, fields: list[_Field]) -> bool:
    """Whether the rare field stands where its tables lack the common one, and holds the same kind of text."""
    if _meet(rare, common) or any(part.evidence not in _GUESSED for part in rare.parts.values()):
        return False
    low, high = sorted((fields.index(rare), fields.index(common)))
    if any(_meet(rare, between) and _meet(common, between) for between in fields[low + 1 : high]):
        return False
    shared = sum(count for shape, count in rare.shapes.items() if shape in common.shapes)
    return 2 * shared > rare.shapes.total() or (rare.names_rows and common.names_rows)


def _meet(one: _Field, other: _Field) -> bool:
    return not one.parts.keys().isdisjoint(other.parts)

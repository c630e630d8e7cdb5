"""Tables with unlike columns are given the same ones, so that they can be stacked. A site's pages differ in the fields
that they show, and a page of two products may have its names guessed otherwise than a page of fifty.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

from listcrawl.core.errors import UsageError
from listcrawl.export.wide import WideColumn, WideTable
from listcrawl.net.addresses import host_of

MAX_COLUMNS = 200
_GUESSED = ("model", "pattern", "heading", "none")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_POSITION = re.compile(r":nth-[\w-]+\([^)]*\)")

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
    _join_namesakes(fields, tables)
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
    named: dict[tuple[str, bool], _Field] = {}
    for k, table in sorted(enumerate(tables), key=lambda pair: -len(pair[1].columns)):
        left = None
        for name, column in zip(table.names(), table.columns, strict=True):
            # An `ol`'s numbers, which we call `position`, are not a player's position.
            key = (column.name if column.added else name).casefold(), column.added
            if key not in named:
                fields.insert(fields.index(left) + 1 if left else 0, named.setdefault(key, _Field()))
            left = named[key]
            left.parts[k] = column
        if len(fields) > MAX_COLUMNS:
            raise UsageError(f"stacked, the tables would have over {MAX_COLUMNS} columns; choose like ones by --query")
    return fields


def _join_namesakes(fields: list[_Field], tables: list[WideTable]) -> None:
    """A field that is a commoner one under a guessed name joins it. Where a page has two that it could be, all stay."""
    pairs, partners = _namesakes(fields, tables), defaultdict[_Field, set[_Field]](set)
    for rare, common in pairs:
        partners[rare].add(common)
        partners[common].add(rare)

    def has_choice(one: _Field, chosen: _Field) -> bool:
        return any(other is not chosen and other in fields and _meet(other, chosen) for other in partners[one])

    for rare, common in pairs:
        are_apart = rare in fields and common in fields and not _meet(rare, common)
        if are_apart and not has_choice(rare, common) and not has_choice(common, rare):
            common.parts.update(rare.parts)
            fields.remove(rare)


def _namesakes(fields: list[_Field], tables: list[WideTable]) -> list[tuple[_Field, _Field]]:
    """Each field of cards with each commoner one that it may be, the commonest first."""
    # A banner on one page moves its cards down a place.
    layouts = [layout_of(form, url, _POSITION.sub("", selector or "")) for form, url, selector in map(_place, tables)]
    found_in = {one: {layouts[k] for k in one.parts} for one in fields}
    ranked = sorted((one for one in fields if None not in found_in[one]), key=lambda one: -one.shapes.total())
    return [
        (rare, common)
        for common, rare in combinations(ranked, 2)
        if found_in[rare] <= found_in[common] and _may_be(rare, common, fields)
    ]


def _place(table: WideTable) -> tuple[str, str | None, str | None]:
    return table.first["form"], table.first["url"], table.first["selector"]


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

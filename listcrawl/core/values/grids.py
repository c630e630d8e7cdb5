"""Rows of cells as a user edits them, and as a notebook shows them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

_SHOWN = 30
_Grid = Sequence[Sequence[str | None]]


def checked_row(row: Any, number: int, width: int) -> tuple[str | None, ...]:
    """An edited row's cells. Raises ValueError if it no longer fits its table."""
    if not isinstance(row, list | tuple) or len(row) != width:
        raise ValueError(f"row {number} of the table must be a list of {width} cells, one for each column, not {row!r}")
    if wrong := [cell for cell in row if not isinstance(cell, str | None)]:
        raise ValueError(f"the cells of a table must be text or None, and row {number} has {wrong[0]!r}")
    return tuple(cell or None for cell in row)


def traced(edited: _Grid, read: _Grid, links: _Grid) -> Iterator[tuple[int | None, list[str | None]]]:
    """For each edited row, the row as read that it equals, if any, and the links of its cells.

    Equal rows are paired in order. A changed row comes from the one row that has one of its cells. Where that does
    not tell, a cell keeps a link only if its text has the same one all through its column.
    """
    equals: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
    holders: dict[tuple[int, str | None], list[int]] = defaultdict(list)
    for n, cells in reversed([*enumerate(read)]):
        equals[tuple(cells)].append(n)
        for key in enumerate(cells):
            holders[key] += [n] if key[1] else []
    agreed = {key: urls.pop() for key, rows in holders.items() if len(urls := {links[n][key[0]] for n in rows}) == 1}
    for cells in edited:
        if rows := equals.get(tuple(cells)):
            same = rows.pop() if rows[1:] else rows[0]
            yield same, list(links[same])
            continue
        origins = {holders[key][0] for key in enumerate(cells) if len(holders[key]) == 1}
        own = {key: links[n][key[0]] for n in origins if len(origins) == 1 for key in enumerate(read[n])}
        yield None, [own.get(key, agreed.get(key)) for key in enumerate(cells)]


def as_line(cells: Sequence[str | None]) -> tuple[str, tuple[tuple[int, int] | None, ...]]:
    """The cells with a space between them, and where each is in that text."""
    spans: list[tuple[int, int] | None] = []
    at = 0
    for cell in cells:
        spans.append((at, at + len(cell)) if cell else None)
        at += len(cell) + 1 if cell else 0
    return " ".join(filter(None, cells)), tuple(spans)


def as_html(caption: str, names: Sequence[str], rows: Sequence[Sequence[str | None]]) -> str:
    """The first rows. The classes keep a notebook from reading the text between two dollar signs as a formula."""

    def line(tag: str, cells: Iterable[str | None]) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{escape(c or "")}</{tag}>' for c in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows[:_SHOWN])
    more = f'<tr><td colspan="{len(names)}">and {len(rows) - _SHOWN:,} more</td></tr>' if rows[_SHOWN:] else ""
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"<thead>{line('th', names)}</thead><tbody>{body}{more}</tbody></table>"
    )

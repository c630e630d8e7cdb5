"""Cuts a block's rows as a recipe's examples are cut, part by part, and says which rows do not fit."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from listcrawl.core.examples.following import SURE, Cut, Follower
from listcrawl.core.find.cards.cuts import cut, joined
from listcrawl.core.model import CandidateList, Row, Span, Spans
from listcrawl.core.recipe import Part
from listcrawl.core.recipes.blocks import OWN, Parts, is_context, own_text
from listcrawl.core.recipes.fields import Aligner, are_akin, is_title
from listcrawl.core.recipes.notices import Notices
from listcrawl.core.recipes.plain import plain_cut
from listcrawl.core.text.pieces import moved
from listcrawl.core.values.grids import as_line

FITS = -3.0
"""A row is left out if its log odds of being one of the examples' kind are lower."""
_MOST_COMPARED = 8

_Key = tuple[str, int]
"""A place, and which of the example's parts at that place it is."""


class Read(NamedTuple):
    """A row of the table."""

    row: Row
    cells: Spans
    odds: float
    leftover: str | None = None
    """Text that looks like a field, and that no column takes."""

    @property
    def fits(self) -> bool:
        """A row that has several of the columns is less likely to be a notice or a link, and gets more room."""
        filled = len(self.cells) - self.cells.count(None)
        return filled > 0 and self.odds > FITS * min(filled, 2)


class _Matched(NamedTuple):
    """A row's parts, each with the example's part that it answers to, if any."""

    parts: list[tuple[Part, _Key, Part | None]]
    odds: float = SURE
    leftover: str | None = None


class Cutter:
    def __init__(self, examples: Sequence[Parts], follower: Follower) -> None:
        self._examples, self._follower = examples, follower
        self._width = max(len(part.cells) for part in examples[0])
        self._known = {own_text(parts): parts for parts in examples}
        self._models: dict[_Key, list[Part]] = defaultdict(list)
        for parts in examples:
            for key, part in zip(_keys(parts), parts, strict=True):
                self._models[key].append(part)
        self._notices = Notices(part for parts in examples for part in parts)

    def read(self, rows: Sequence[Parts], around: CandidateList) -> list[Read]:
        if around.form == "cards":
            aligner = Aligner([*self._examples, *rows])
            matched = [self._card(parts, aligner) for parts in rows]
        else:
            matched = list(map(self._text_row, rows))
        cuts = [[model and plain_cut(model, part) for part, _, model in one.parts] for one in matched]
        waiting: dict[_Key, list[tuple[int, int]]] = defaultdict(list)
        for k, one in enumerate(matched):
            for n, (_, key, model) in enumerate(one.parts):
                waiting[key] += [(k, n)] if model and not cuts[k][n] else []
        for key, places in waiting.items():
            followed = self._followed(key, [matched[k].parts[n][0].row for k, n in places], around) if places else []
            for (k, n), one_cut in zip(places, followed, strict=True):
                cuts[k][n] = one_cut
        return list(map(self._card_read if around.form == "cards" else self._text_read, matched, cuts))

    def _followed(self, key: _Key, rows: list[Row], around: CandidateList) -> list[Cut]:
        """A column that no example fills can only be in a row's own text."""
        used = {k for part in self._models[key] for k, span in enumerate(part.cells) if span}
        unseen = {k for k in range(self._width) if not any(p.cells[k] for parts in self._examples for p in parts)}
        columns = _in_row_order(sorted(used | unseen if key[0] == OWN else used), self._models[key])
        examples = {part.row: tuple(part.cells[k] for k in columns) for part in self._models[key] if any(part.cells)}
        cuts = self._follower.follow(examples, replace(around, rows=tuple(rows), context=(), fields=()))
        return [
            one._replace(cells=tuple(map(dict(zip(columns, one.cells, strict=True)).get, range(self._width))))
            for one in cuts
        ]

    def _text_row(self, parts: Parts) -> _Matched:
        return _Matched([(part, (part.place, 0), self._model(part)) for part in parts if part.row.text])

    def _model(self, part: Part) -> Part | None:
        """The example's part with this text, or else the one that is cut most."""
        models = [model for model in self._models.get((part.place, 0), ()) if any(model.cells)]
        return max(models, key=lambda m: (m.row.text == part.row.text, sum(map(bool, m.cells))), default=None)

    def _card(self, card: Parts, aligner: Aligner) -> _Matched:
        """The likest example cuts the card. The others fill the columns that it leaves empty."""
        context = self._text_row(tuple(filter(is_context, card))).parts
        card = tuple(part for part in card if not is_context(part))
        own = self._known.get(own_text(card))
        examples = [
            tuple(p for p in e if not is_context(p)) for e in ([own] if own else self._examples[:_MOST_COMPARED])
        ]
        ranked = sorted(
            ((e, *aligner.align(e, card, len(examples) > 1)) for e in examples),
            key=lambda way: -way[3] / (len(way[0]) + len(card)),
        )
        parts, filled, taken = list(context), set[int](), set[str]()
        for example, found, _, _ in ranked:
            new = [
                (found[k], key, model)
                for k, (key, model) in enumerate(zip(_keys(example), example, strict=True))
                if k in found
                and any(model.cells)
                and filled.isdisjoint(_columns(model))
                and found[k].row.text not in taken
            ]
            parts += new
            filled.update(column for _, _, model in new for column in _columns(model))
            taken.update(part.row.text for part, _, _ in new)
        example, found, rest, _ = ranked[0]
        missing = [m for k, m in enumerate(example) if any(m.cells) and filled.isdisjoint(_columns(m))]
        strays = [
            part.row.text for part in rest if part.row.text not in taken and any(are_akin(part, m) for m in missing)
        ]
        return _Matched(parts, _card_odds(example, found, len(rest)), "; ".join(strays) or None)

    def _text_read(self, matched: _Matched, cuts: list[Cut | None]) -> Read:
        cells: list[Span | None] = [None] * self._width
        at = 0
        for (part, _, _), one in zip(matched.parts, cuts, strict=True):
            for k, span in enumerate(moved(one.cells, at) if one else ()):
                cells[k] = (old[0], span[1]) if (old := cells[k]) and span else span or old
            at += len(part.row.text) + 1
        odds = cuts[-1].odds if cuts[-1] else 0
        rows = [part.row for part, _, _ in matched.parts]
        if cuts[-1] and self._notices.is_one(rows[-1], cuts[-1].cells):
            odds = min(odds, 3 * FITS)
        row = rows[0] if len(rows) == 1 else joined(rows, " ")
        if any(left[1] > right[0] for left, right in pairwise(filter(None, cells))):
            return Read(*_lined([cut(row, *span) if span else Row("") for span in cells]), odds, _leftover(cuts))
        return Read(row, tuple(cells), odds, _leftover(cuts))

    def _card_read(self, matched: _Matched, cuts: list[Cut | None]) -> Read:
        pieces: list[list[Row]] = [[] for _ in range(self._width)]
        unfit = [matched.leftover]
        for (part, _, _), one in zip(matched.parts, cuts, strict=True):
            if one and one.odds <= FITS:
                unfit.append(part.row.text)
            for k, span in enumerate(one.cells if one and one.odds > FITS else ()):
                pieces[k] += [cut(part.row, *span)] if span else []
        leftover = "; ".join(filter(None, [*unfit, _leftover(cuts)])) or None
        return Read(*_lined([joined(each, " ") for each in pieces]), matched.odds, leftover)


def _card_odds(example: Parts, found: dict[int, Part], others: int) -> float:
    """A card fits if it has most of the example's wanted fields; or has some, with its title and little else."""
    wanted = [k for k, model in enumerate(example) if any(model.cells)]
    share = sum(k in found for k in wanted) / max(len(wanted), 1)
    in_place = sum(example[k].place == part.place for k, part in found.items())
    if share > 0.5:
        fits = (in_place > 0 or not others) and others <= 2 * len(found) + 4
    else:
        has_title = all(k in found for k in wanted if is_title(example[k]))
        is_marked = in_place > 1 or share == 0.5 or any("." in example[k].place for k in found)
        fits = has_title and is_marked and in_place > others
    return 4 * share if fits else 3 * FITS


def _leftover(cuts: list[Cut | None]) -> str | None:
    return "; ".join(one.leftover for one in cuts if one and one.leftover) or None


def _lined(cells: list[Row]) -> tuple[Row, Spans]:
    """The line of a card, or of a row whose cells are wanted in another order: the cells, with a space between."""
    return joined([cell for cell in cells if cell.text], " "), as_line([cell.text for cell in cells])[1]


def _in_row_order(columns: list[int], models: list[Part]) -> list[int]:
    """Those that the fullest example has change places, to stand as they do in its text."""
    cells = max(models, key=lambda model: len(_columns(model))).cells
    ordered = iter(sorted((k for k in columns if cells[k]), key=lambda k: cells[k] or (0, 0)))
    return [next(ordered) if cells[k] else k for k in columns]


def _columns(part: Part) -> list[int]:
    return [k for k, span in enumerate(part.cells) if span]


def _keys(parts: Parts) -> Iterator[_Key]:
    seen: Counter[str] = Counter()
    for part in parts:
        yield part.place, seen[part.place]
        seen[part.place] += 1

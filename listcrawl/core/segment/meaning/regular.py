"""Cuts the lists whose rows all have one plain form, around a column of values, by that form.

The network has seen few lists with formulas, eras or CJK signs, and here there is nothing to guess.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from listcrawl.core.model import Cells, Mark, Row, Span, Spans
from listcrawl.core.segment.meaning.columns import marked_values
from listcrawl.core.segment.meaning.pieces import CJK, SEPARATOR, Cut, Cutter, titles, touches
from listcrawl.core.segment.meaning.uncut import is_grid, value_spans
from listcrawl.core.values.phrases import Phrase, find_phrases
from listcrawl.core.values.stretches import CURRENCY_SIGNS
from listcrawl.core.values.times import MONTHS

_TELLING = re.compile(rf"[\d¼-¾⅓-⅞{CJK}]|\b[IVX]+e? ")
_COMMA = re.compile(", ")
_AFTER_NAME = re.compile(r"[^,;:] ")
_OF = re.compile(r"((?: \([^()]+\))?) (?:of |de |d['’]|di )?")
_KITCHEN = frozenset(
    {"cup", "tsp", "tbsp", "spoon", "glass", "pinch", "g", "kg", "ml", "l", "oz", "lb", "pound", "cl", "dl"}
)
_STRANGE = re.compile(r"[\u0590-\u1cff\u2e80-\ud7ff\uff00-\uffef¼-¾⅓-⅞⁄]|\d \d/\d")
_BARE_SPACE = re.compile(r"[^\W\d] [^\W\d]")
_TWO_PRICES = re.compile(rf"[{CURRENCY_SIGNS}](?: ?\d[\d.,]*)?( [-–—] )(?:[A-Z]{{0,3}}|\d[\d.,]* ?)[{CURRENCY_SIGNS}]")
_LONGEST_ROW = 140


def regular_cells(rows: Sequence[Row], cells: Cells, *, is_record: bool, is_sure: bool) -> Cells | None:
    """None unless the rows' separators, with or without the network's cuts in `cells`, give each row the same form.

    Where the network is sure, and the rows are of a kind that it knows, it has the last word.
    """
    if len(rows) < 2 or not _is_telling(rows[0]):
        return None
    is_strange = _are_strange(rows[:8])
    if is_sure and not is_strange and not all(map(_has_uncut_separator, rows, cells)):
        return None
    if not all(map(_is_telling, rows)) or is_grid(rows, cells):
        return None
    if is_strange and all(SEPARATOR.search(row.text) or re.search(", |[가-힣] [가-힣]", row.text) for row in rows):
        cut, cells = cells, tuple(map(_without_bare_cuts, rows, cells))
        is_sure = is_sure and all(new.count(None) == old.count(None) for new, old in zip(cells, cut, strict=True))
    least = sorted(sum(map(bool, row)) for row in cells)[len(cells) // 2] - any(map(marked_values, rows[:8]))
    rows = _without_false_ranges(rows)
    cutter_of = cache(Cutter)
    for more_gaps in _attempts(rows, cells, commas_first=is_strange and not is_sure):
        if cuts := _cut_alike(map(cutter_of, rows), more_gaps):
            cuts = _with_values_parted(rows, cuts)
            slots = sorted({slot for cut in cuts for slot in cut.pieces})
            found = tuple(tuple(map(cut.pieces.get, slots)) for cut in cuts)
            is_full = all(2 * sum(map(bool, column)) >= len(rows) for column in list(zip(*found, strict=True))[:-1])
            if is_full and len(slots) >= least and _is_table(rows, found, is_record=is_record):
                return found
    return None


def _without_false_ranges(rows: Sequence[Row]) -> Sequence[Row]:
    """If one row's two prices are no range, as in `$88 - $71`, the dash between any row's is a break."""
    dashes = [[found.span(1) for found in _TWO_PRICES.finditer(row.text)] for row in rows]
    if all(touches(*dash, value_spans(row)) for row, own in zip(rows, dashes, strict=True) for dash in own):
        return rows
    breaks = ([Mark("break", *dash, None) for dash in own] for own in dashes)
    return [Row(row.text, (*row.marks, *own)) for row, own in zip(rows, breaks, strict=True)]


def _attempts(rows: Sequence[Row], cells: Cells, *, commas_first: bool) -> list[list[list[Span]]]:
    """The gaps to try beside the rows' own: the network's, the commas, and none.

    In a script that it hardly knows, commas outrank a network that is unsure or has cut at bare spaces.
    """
    attempts = [list(map(_between, rows, cells))] if len(cells[0]) > 1 else []
    commas = [[comma.span() for comma in _COMMA.finditer(row.text)] for row in rows]
    if any(commas):
        attempts.insert(0 if commas_first and all(commas) else len(attempts), commas)
    return [*attempts, [[] for _ in rows]]


def _is_telling(row: Row) -> bool:
    return len(row.text) <= _LONGEST_ROW and bool(_TELLING.search(row.text) or _has_special_marks(row))


def _are_strange(rows: Sequence[Row]) -> bool:
    """Whether some row has what the network's training had little of."""
    kinds = {mark.kind for row in rows for mark in row.marks}
    return "formula" in kinds or "struck" in kinds or bool(_STRANGE.search("\n".join([row.text for row in rows])))


def _has_uncut_separator(row: Row, cells: Spans) -> bool:
    breaks = [mark.start for mark in row.marks if mark.kind == "break"]
    spans = filter(None, cells)
    return any(SEPARATOR.search(row.text, *span) or any(span[0] < at < span[1] for at in breaks) for span in spans)


def _without_bare_cuts(row: Row, cells: Spans) -> Spans:
    """Join the cells that only a space between two words parts."""
    joined: list[Span] = []
    edges = {edge for mark in row.marks for edge in mark[1:3]}
    for start, end in filter(None, cells):
        is_bare = joined and joined[-1][1] == start - 1 and _BARE_SPACE.match(row.text, start - 2)
        joined.append((joined.pop()[0], end) if is_bare and edges.isdisjoint((start - 1, start)) else (start, end))
    return (*joined, *[None] * (len(cells) - len(joined)))


def _has_special_marks(row: Row) -> bool:
    return any(mark.kind in ("formula", "image") and mark.end > mark.start for mark in row.marks)


def _cut_alike(cutters: Iterable[Cutter], more_gaps: list[list[Span]]) -> list[Cut] | None:
    cuts: list[Cut] = []
    for cut in map(Cutter.cut, cutters, more_gaps):
        if cut is None or (cuts and cut.form != cuts[0].form):
            return None
        cuts.append(cut)
    return cuts


def _between(row: Row, cells: Spans) -> list[Span]:
    edges = [0, *(edge for span in cells if span for edge in span), len(row.text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _with_values_parted(rows: Sequence[Row], cuts: list[Cut]) -> list[Cut]:
    """Cut where only a space parts a value from a name: `2 cups | flour`, `1994 | Quiet Harbour`, `Tea | $2`."""
    firsts = [cut.pieces[0, True, 0] for cut in cuts]
    is_alone = not cuts[0].form
    parts = _opening(rows, firsts, is_alone=is_alone) or (_closing(rows, firsts) if is_alone else None)
    if not parts:
        return cuts
    return [
        cut._replace(pieces={**cut.pieces, (0, True, 0): left, (0, True, 1): right})
        for cut, (left, right) in zip(cuts, parts, strict=True)
    ]


def _opening(rows: Sequence[Row], spans: list[Span], *, is_alone: bool) -> list[tuple[Span, Span]] | None:
    phrases: list[Phrase] = []
    parts = []
    for row, (start, end) in zip(rows, spans, strict=True):
        phrase = next(find_phrases(row.text[start:end]), None)
        gap = _OF.match(row.text, start + phrase.end, end) if phrase and not phrase.start else None
        if not phrase or not gap or touches(gap.start(), gap.start() + 1, titles(row)):
            return None
        phrases.append(phrase)
        parts.append(((start, gap.end(1)), (gap.end() if phrase.unit else gap.end(1) + 1, end)))
    rests = [row.text[slice(*part[1])] for row, part in zip(rows, parts, strict=True)]
    is_recipe = 2 * sum(phrase.unit in _KITCHEN for phrase in phrases) >= len(phrases)
    openings = [row.text[slice(*part[0])] for row, part in zip(rows, parts, strict=True)]
    is_ranked = [opening.lstrip("#0") for opening in openings] == [str(k + 1) for k in range(len(rows))]
    is_dated = is_ranked or all(phrase.kind in ("year", "date", "money") for phrase in phrases)
    return parts if is_recipe or (is_alone and is_dated and _are_names(rests)) else None


def _closing(rows: Sequence[Row], spans: list[Span]) -> list[tuple[Span, Span]] | None:
    parts = []
    for row, (start, end) in zip(rows, spans, strict=True):
        *_, phrase = None, *find_phrases(row.text[start:end])
        at = start + phrase.start if phrase else start
        if not phrase or start + phrase.end != end or at == start or not _AFTER_NAME.match(row.text, max(at - 2, 0)):
            return None
        if touches(at - 1, at, titles(row)) or row.text[start : at - 1].rpartition(" ")[2] in (
            "in",
            "de",
            "of",
            "em",
        ):
            return None
        parts.append(((start, at - 1), (at, end)))
    names = [row.text[slice(*part[0])] for row, part in zip(rows, parts, strict=True)]
    return parts if _are_names(names) else None


def _are_names(texts: list[str]) -> bool:
    """Not `2008 Summer Olympics` and its like, which share their words, nor sentences."""
    words = [text.split() for text in texts]
    differ = all(4 * len({each[k] for each in words}) > 2 * len(texts) + 1 for k in (0, -1))
    return len(texts) > 2 and differ and all(not text[0].islower() and text.count(" ") < 7 for text in texts)


def _is_table(rows: Sequence[Row], cells: Cells, *, is_record: bool) -> bool:
    """Whether a column holds nothing but values, or the rows have markup or signs that the network hardly knows."""
    if all(map(_has_special_marks, rows)):
        return len(cells[0]) > 1 or (len(rows) > 2 and _have_unlike_images(rows))
    if len(cells[0]) < 2 or (len(rows) < 3 and not is_record):
        return False
    if all(re.search(f"[、，：｜／・]|[{CJK}](?: |——)", row.text) and not _is_sentence(row.text) for row in rows):
        return True
    return any(_holds_values(rows, column) for column in zip(*cells, strict=True))


def _is_sentence(text: str) -> bool:
    return "。" in text and (text.count("、") < 2 or bool(re.search("[ぁ-ん]。|。.", text)))


def _have_unlike_images(rows: Sequence[Row]) -> bool:
    """The same image in every row is a bullet, and with a name makes no record."""
    return len({row.text[mark.start : mark.end] for row in rows for mark in marked_values(row)}) > 1


def _holds_values(rows: Sequence[Row], column: Sequence[Span | None]) -> bool:
    """Each cell has a value, and most have nothing else but brackets, or a year's month."""
    exact = 0
    for row, span in zip(rows, column, strict=True):
        inside = [value for value in value_spans(row) if span and span[0] <= value[0] and value[1] <= span[1]]
        if not span or not inside:
            return False
        rest = row.text[span[0] : inside[0][0]] + row.text[inside[0][1] : span[1]]
        exact += rest in ("", "()") or rest.rstrip(". ").lower() in MONTHS
    return 3 * exact >= 2 * len(rows)

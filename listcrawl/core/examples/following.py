"""Rows cut as the examples are. The network's evidence decides what the examples leave open."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from listcrawl.core.examples.edges import Edges
from listcrawl.core.examples.scorer import Weights, best_cuts, released, scores
from listcrawl.core.examples.template import Template, slot_ranges
from listcrawl.core.examples.tokens import Grain, Tokens, tokens_of
from listcrawl.core.examples.traits import describe
from listcrawl.core.examples.values import Values
from listcrawl.core.model import CandidateList, Row, Span, Spans
from listcrawl.core.segment import auto
from listcrawl.core.segment.auto.network import Network
from listcrawl.core.segment.auto.reading import read_list
from listcrawl.core.segment.auto.spans import cell_span
from listcrawl.core.segment.meaning.gaps import JOINING_WORDS, with_gaps_closed
from listcrawl.core.vocabulary.names import introduced_by

SURE = 10.0
"""The log odds of a row that is an example itself."""
# The scorer has learned from rows of up to 40 tokens, and its doubt grows with every word of prose.
_ODDS_PER_CHARACTER = 0.01
_BLOCK_CELLS = 120_000
_MOST_COMPARED = 12
_WORD = re.compile(r"\w+")

_Ranges = list[Span | None]


class Cut(NamedTuple):
    """A row's cells."""

    cells: Spans
    odds: float = SURE
    """The log odds that the row is one of the examples' kind."""
    leftover: str | None = None
    """A field that the examples have no place for."""


class Follower(NamedTuple):
    """The learned parts. None stands for the released one."""

    network: Network | None = None
    weights: Weights | None = None

    def follow(self, examples: dict[Row, Spans], candidate: CandidateList) -> list[Cut]:
        """A cut for each of the candidate's rows. One with the text of an example is cut exactly as that is."""
        known = {row.text: cells for row, cells in examples.items()}
        if all(row.text in known for row in candidate.rows):
            return [Cut(known[row.text]) for row in candidate.rows]
        texts = set(candidate.lines)
        rows = (*(row for row in examples if row.text not in texts), *candidate.rows)
        reading = read_list(self.network or auto.released().network, replace(candidate, rows=rows))
        cuts = _cut(tokens_of(rows, reading), known, self.weights or released())
        pairs = zip(candidate.lines, cuts[len(rows) - len(candidate.rows) :], strict=True)
        cuts = [cut._replace(odds=cut.odds + len(line) * _ODDS_PER_CHARACTER) for line, cut in pairs]
        if all(cells == ((0, len(text)),) for text, cells in known.items()):
            return [Cut(((0, len(line)),), cut.odds) for line, cut in zip(candidate.lines, cuts, strict=True)]
        return cuts


def _cut(rows: list[Tokens], known: dict[str, Spans], weights: Weights) -> list[Cut]:
    places = {one.row.text: k for k, one in enumerate(rows) if one.row.text in known}
    grain = Grain([(rows[k], known[text]) for text, k in places.items()])
    rows = list(map(grain.refined, rows))
    examples = [(rows[k], known[text]) for text, k in places.items()]
    ranges, odds = _decoded(Template(examples[:: len(examples) // _MOST_COMPARED + 1]), rows, weights)
    for text, k in places.items():
        ranges[k] = slot_ranges(rows[k], known[text])
    dropped = {slot for k in places.values() for slot, _ in _fields_between(rows[k], ranges[k])}
    apart = [_set_apart(row, runs, dropped) for row, runs in zip(rows, ranges, strict=True)]
    plain, spans = [one.row for one in rows], tuple(map(_spans, rows, ranges, apart))
    values = Values([(plain[k], spans[k]) for k in places.values()])
    spans = with_gaps_closed(plain, tuple(map(values.whole, plain, spans)))
    edges = Edges([(text, spans[k][1::2], known[text]) for text, k in places.items()])
    return [
        Cut(known[text])
        if text in known
        else Cut(edges.moved(text, cells[1::2]), fit, _extra(text, cells, own - dropped))
        for one, cells, fit, own in zip(rows, spans, odds, apart, strict=True)
        for text in [one.row.text]
    ]


def _decoded(template: Template, rows: list[Tokens], weights: Weights) -> tuple[list[_Ranges], list[float]]:
    ranges: list[_Ranges] = [[] for _ in rows]
    odds = [0.0] * len(rows)
    for block in _blocks([len(one.spans) for one in rows], template.width):
        described = describe([rows[k] for k in block])
        scored = scores(weights, template.inputs(described))
        cuts = best_cuts(scored._replace(cells=scored.cells - template.penalties(described)), described.counts)
        for k, firsts, afters, fit in zip(block, *(part.tolist() for part in cuts), strict=True):
            ranges[k], odds[k] = [(a, b) if a < b else None for a, b in zip(firsts, afters, strict=True)], fit
    return ranges, odds


def _blocks(sizes: list[int], slots: int) -> Iterator[list[int]]:
    """Rows of about one length, as many as keep the arrays small."""
    block: list[int] = []
    for k in sorted(range(len(sizes)), key=sizes.__getitem__):
        if block and len(block) * slots * sizes[k] * (sizes[k] + 20) > _BLOCK_CELLS:
            yield block
            block = []
        block.append(k)
    yield block


def _fields_between(tokens: Tokens, ranges: _Ranges) -> Iterator[tuple[int, Span]]:
    """The slots between columns that hold more than joining words."""
    for slot in range(0, len(ranges), 2):
        if run := ranges[slot]:
            start, end = tokens.spans[run[0]][0], tokens.spans[run[1] - 1][1]
            text = tokens.row.text[start:end].lower()
            if not (JOINING_WORDS.issuperset(_WORD.findall(text) or [text]) or introduced_by(text)):
                yield slot, (start, end)


def _set_apart(tokens: Tokens, ranges: _Ranges, dropped: set[int]) -> set[int]:
    """The slots between columns whose words stay out of the cells: dropped fields, and extra ones.

    Words with only a space between them and a cell may limit its value, as `until` does, and are no extra field.
    """
    text, spans = tokens.row.text, tokens.spans

    def touches(slot: int, start: int, end: int) -> bool:
        first, after = ranges[slot] or (0, 0)
        gaps = [
            text[spans[first - 1][1] : start] if first else None,
            text[end : spans[after][0]] if spans[after:] else None,
        ]
        return " " in gaps or "" in gaps or (gaps[1] == ". " and end - start < 5)

    return {slot for slot, span in _fields_between(tokens, ranges) if slot in dropped or not touches(slot, *span)}


def _spans(tokens: Tokens, ranges: _Ranges, apart: set[int]) -> Spans:
    spans: list[Span | None] = [None] * len(ranges)
    taken = 0
    for slot, run in enumerate(ranges):
        if run and (slot % 2 or slot in apart):
            _, taken = spans[slot] = cell_span(tokens.row.text, tokens.spans, *run, taken)
    return tuple(spans)


def _extra(text: str, cells: Spans, slots: set[int]) -> str | None:
    return "; ".join(text[slice(*span)] for slot in sorted(slots) if (span := cells[slot])) or None

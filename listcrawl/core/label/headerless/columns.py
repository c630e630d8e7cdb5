"""Names the columns of data from any extractor, with the help of the pages that it came from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from math import sqrt
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from listcrawl.core.label.evidence.prefixes import Prefix
from listcrawl.core.label.evidence.proposals import Proposal, form_labels
from listcrawl.core.label.evidence.table import ColumnEvidence, TableEvidence, concept_fit
from listcrawl.core.label.headerless.sightings import PageText, Place, Sighting
from listcrawl.core.label.labellers import Labeller, numbered_columns
from listcrawl.core.label.learned.features import table_features
from listcrawl.core.label.learned.network import Model, shipped_model
from listcrawl.core.label.samples import ColumnSample, sample_column, spread
from listcrawl.core.label.wording import as_label, bare_label
from listcrawl.core.model import Column, FormQuery, Row
from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.prefixes import opening_prefix, prefix_length
from listcrawl.core.text.stems import WORD
from listcrawl.core.vocabulary.language import UNKNOWN, declared_language, guess_language
from listcrawl.core.vocabulary.names import Name, introduced_by, names_for

_ENOUGH_PAGES = 100
_ROWS_A_PAGE = 60
_RECURRING = 0.4
_CREDIT: dict[Place, float] = {"header": 0.81, "label": 0.8, "bold": 0.6, "alone": 0.45, "before": 0.2}
_BELIEVED, _CONSIDERED = 0.5, 0.3


class SourcePage(NamedTuple):
    tree: LexborHTMLParser
    language: str | None
    queries: tuple[FormQuery, ...] = ()


class _Tally:
    """What was seen near one column's values."""

    def __init__(self) -> None:
        self._values: set[str] = set()
        self._pages: set[int] = set()
        self._seen: dict[Sighting, set[tuple[int, str]]] = defaultdict(set)

    def add(self, page: int, value: str, sightings: set[Sighting]) -> None:
        self._values.add(value)
        self._pages.add(page)
        for sighting in sorted(sightings):
            self._seen[sighting].add((page, value))

    def recurring(self, *places: Place) -> list[tuple[Sighting, float]]:
        """What stood near many of the values on many of the pages, with that share, the commonest first."""
        least = min(2, max(len(self._values), len(self._pages)))
        shares = [
            (each, self._share(seen))
            for each, seen in self._seen.items()
            if each.place in places and len(seen) >= least
        ]
        return sorted((item for item in shares if item[1] >= _RECURRING), key=lambda item: -item[1])

    def _share(self, seen: set[tuple[int, str]]) -> float:
        pages, values = map(set, zip(*seen, strict=True))
        return float(len(values) / len(self._values) * (len(pages) / len(self._pages)) ** 0.5)


class _Survey:
    """Reads pages until enough of them have shown the data."""

    def __init__(self, columns: Sequence[Sequence[str]], pages: Iterable[SourcePage]) -> None:
        self.tallies = [_Tally() for _ in columns]
        self.queries: list[FormQuery] = []
        self.tags: Counter[str | None] = Counter()
        self.guesses: Counter[str] = Counter()
        self.pages_used = 0
        self._rows = list(zip(*columns, strict=True))
        self._row_of = {value: row for row in self._rows for value in row}
        for page in pages:
            self._read(page)
            if self.pages_used == _ENOUGH_PAGES:
                break

    def _read(self, page: SourcePage) -> None:
        text = PageText(page.tree)
        rows = self._rows
        if len(rows) > _ROWS_A_PAGE:
            shown = sorted((piece for piece in text.pieces if piece in self._row_of), key=len, reverse=True)
            rows = [self._row_of[piece] for piece in shown[:_ROWS_A_PAGE]] + spread(rows, _ROWS_A_PAGE)
        is_used = False
        for tally, values in zip(self.tallies, zip(*rows, strict=True), strict=True):
            for value in filter(None, dict.fromkeys(values)):
                if (sightings := text.sightings(value)) is not None:
                    tally.add(self.pages_used, value, sightings)
                    is_used = True
        self.queries += page.queries
        if is_used:
            self.pages_used += 1
            self.tags[page.language] += 1
            prose = sorted(text.pieces, key=len, reverse=True)[:3] + text.pieces
            self.guesses[declared_language(page.language) or guess_language(prose, ()) or UNKNOWN] += 1


class Labelled(NamedTuple):
    columns: list[Column]
    pages_used: int
    """The number of pages on which some value was found."""


def label_data(
    columns: Sequence[Sequence[str | None]],
    pages: Iterable[SourcePage],
    queries: Sequence[FormQuery],
    labeller: Labeller,
) -> Labelled:
    """A Column for each column of cells, in order. One that is empty keeps its number for a name."""
    named = numbered_columns(len(columns))
    filled = [k for k, cells in enumerate(columns) if any(cells)]
    if not filled:
        return Labelled(named, 0)
    prefixes = [_prefix(columns[k]) for k in filled]
    cells = [
        [(cell or "")[prefix_length(cell or "", prefix.words) if prefix else 0 :] for cell in columns[k]]
        for k, prefix in zip(filled, prefixes, strict=True)
    ]
    survey = _Survey(cells, pages)
    table = _table_evidence(
        list(map(sample_column, cells)), prefixes, survey, [*queries, *survey.queries], shipped_model()
    )
    for k, column in zip(filled, labeller(table), strict=True):
        named[k] = replace(column, name=named[k].name) if column.evidence == "none" else column
    return Labelled(named, survey.pages_used)


def _prefix(cells: Sequence[str | None]) -> Prefix | None:
    words = opening_prefix([(Row(cell), (0, len(cell))) for cell in cells if cell])
    return Prefix(words, not introduced_by(words)) if words else None


def _table_evidence(
    samples: list[ColumnSample], prefixes: list[Prefix | None], survey: _Survey, queries: list[FormQuery], model: Model
) -> TableEvidence:
    language = max(survey.guesses, key=survey.guesses.__getitem__, default=UNKNOWN)
    if language == UNKNOWN:
        rows = zip_longest(*([cell.text for cell in sample.cells] for sample in samples), fillvalue="")
        language = guess_language((), map(" ".join, rows)) or UNKNOWN
    [prediction] = model.predict([table_features(samples, "file", language)])
    forms = form_labels([sample.values for sample in samples], queries)
    values = {value for sample in samples for value in sample.values}
    columns = []
    for form, prefix, tally, concepts in zip(forms, prefixes, survey.tallies, prediction.concepts, strict=True):
        own = [Proposal(prefix.words, "prefix", 1.0)] if prefix else []
        seen = [
            each
            for each in tally.recurring(*_CREDIT)
            if each[0].words not in values and as_label(each[0].words, language)
        ]
        proposals = [*form, *own, *(_proposal(*each) for each in seen)]
        found = _column_evidence(seen, tally, concepts)
        stated = [*form, *(own if prefix and prefix.is_label else found.stated)]
        columns.append(
            found._replace(proposals=proposals, stated=stated, joined=prefix.names if prefix else found.joined)
        )
    tag = max(survey.tags, key=survey.tags.__getitem__, default=None)
    return TableEvidence(samples, prediction, columns, language, tag)


def _proposal(sighting: Sighting, support: float) -> Proposal:
    return Proposal(sighting.words, "table_header" if sighting.place == "header" else "prefix", support)


def _column_evidence(seen: list[tuple[Sighting, float]], tally: _Tally, concepts: Floats) -> ColumnEvidence:
    """Of all that recurs near the values, the one label to believe, and the names that the rest hints at."""
    as_title = max((share for _, share in tally.recurring("title")), default=0.0)
    credible = [(share * _credibility(each, concepts), _proposal(each, share)) for each, share in seen]
    credit, best = max(credible, key=lambda item: item[0], default=(0.0, None))
    offered = [best] if best and credit >= _CONSIDERED and credit >= 0.85 * as_title else []
    is_believed = best is not None and credit / best.support**0.7 >= _BELIEVED
    joined = next((names for each, _ in seen if (names := introduced_by(each.words))), [])
    hinted: dict[str, float] = {}
    for sighting, share in reversed(tally.recurring("markup")):
        hinted.update((name.key, share) for name in names_for(sighting.words))
    stated, suggested = (offered, []) if is_believed else ([], offered)
    return ColumnEvidence((), stated, () if as_title >= 0.7 else joined, suggested, hinted, as_title)


def _credibility(sighting: Sighting, concepts: Floats) -> float:
    """How far words count as a column's name: by how they are set off, and by whether they can name such a column."""
    if introduced_by(sighting.words) and not names_for(sighting.words):
        return 0.0
    credit = _CREDIT[sighting.place]
    if whole := names_for(bare_label(sighting.words)):
        return max(credit, 0.6) * (0.8 + 0.5 * sqrt(concept_fit(whole, concepts)))
    fit = concept_fit(_names_among(sighting.words), concepts)
    return credit * (1 + 0.3 * fit) - 0.07 * sighting.words.count(" ")


def _names_among(words: str) -> Iterator[Name]:
    return (name for word in WORD.findall(words) if len(word) > 2 for name in names_for(word))

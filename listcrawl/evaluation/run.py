"""Extracts the tables of a gold set's pages, and scores them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any, TypeVar

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.find import parse_page
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import CandidateList, Extraction, Page, Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract, tables_from
from listcrawl.evaluation.gold import TOTAL, GoldList, GoldPage
from listcrawl.evaluation.matching import letters, match_table
from listcrawl.evaluation.measures import Figures, Score
from listcrawl.evaluation.pages import Tally, page_figures, score_page
from listcrawl.evaluation.scoring import FoundTable, score_list
from listcrawl.sources import read_pages

Gold = Mapping[str, Sequence[GoldList]]
"""The lists of each collection."""
Results = dict[str, dict[str, Figures]]
"""For each segmenter, the figures of each collection and of their total."""
_Label = TypeVar("_Label", GoldList, GoldPage)


@dataclass(frozen=True, slots=True)
class Evaluation:
    results: Results
    unmatched: list[GoldList] = field(default_factory=list)
    """The gold lists that resemble no list of their page. They are scored as missed."""


def evaluate(
    gold: Gold,
    pages: Path,
    segmenters: Sequence[str],
    options: Options,
    lookups: Lookups = NO_LOOKUPS,
    progress: Callable[[Sequence[Path]], Iterable[Path]] = iter,
) -> Evaluation:
    """Score each segmenter under the same other options. The baselines get single lists, as in the papers."""
    by_page = _by_page(gold, pages)
    scores = {segmenter: dict.fromkeys(gold, Score()) for segmenter in segmenters}
    unmatched = []
    for path in progress(list(by_page)):
        page = _LabelledPage(list(read_pages([path])), [one for _, one in by_page[path]])
        for segmenter in segmenters:
            tables = page.tables(replace(options, segmenter=segmenter), lookups)
            for collection, one in by_page[path]:
                scores[segmenter][collection] += score_list(one, tables)
        unmatched += page.unmatched()
    return Evaluation({segmenter: _with_total(each) for segmenter, each in scores.items()}, unmatched)


def evaluate_pages(
    gold: Mapping[str, Sequence[GoldPage]],
    pages: Path,
    segmenters: Sequence[str],
    options: Options,
    lookups: Lookups = NO_LOOKUPS,
    progress: Callable[[Sequence[Path]], Iterable[Path]] = iter,
) -> Evaluation:
    """The same for labels of whole pages, which judge no names."""
    by_page = _by_page(gold, pages)
    tallies = {segmenter: {name: Tally() for name in (*gold, TOTAL)} for segmenter in segmenters}
    for path in progress(list(by_page)):
        read = list(read_pages([path]))
        for segmenter, tally in tallies.items():
            chosen = replace(options, segmenter=segmenter, labeller="none")
            tables = [FoundTable(one.lines, one.rows) for page in read for one in extract(page, chosen, lookups).tables]
            for collection, one in by_page[path]:
                counts = score_page(one, tables)
                for name in {collection, TOTAL}:
                    tally[name].update(counts)
    return Evaluation({key: {name: page_figures(one) for name, one in each.items()} for key, each in tallies.items()})


def tables_by_page(records: Iterable[Mapping[str, Any]]) -> dict[str, list[FoundTable]]:
    """The tables under the names of their pages' files. Any other name has an empty list."""
    tables = defaultdict(list)
    for record in records:
        tables[PurePath(record["source"]).name].append(FoundTable.from_record(record))
    return tables


def score_records(gold: Gold, records: Iterable[Mapping[str, Any]]) -> dict[str, Figures]:
    """The figures of tables in the form of `extract --format jsonl`. A page is known by its file's name."""
    tables = tables_by_page(records)
    scores = {
        collection: sum((score_list(one, tables[PurePath(one.page).name]) for one in lists), Score())
        for collection, lists in gold.items()
    }
    return _with_total(scores)


def _by_page(gold: Mapping[str, Sequence[_Label]], pages: Path) -> dict[Path, list[tuple[str, _Label]]]:
    """Every page is looked for before any is read, so that a wrong folder fails at once."""
    if not pages.is_dir():
        raise ListcrawlError(f"{pages} is not a folder of pages")
    by_page = defaultdict(list)
    for collection, lists in gold.items():
        for one in lists:
            path = pages / one.page
            if not path.is_file():
                path = pages / one.page.replace("\\", "/")
            if not path.is_file():
                raise ListcrawlError(f"{one.origin}: there is no page {one.page} in {pages}")
            by_page[path].append((collection, one))
    return by_page


def _holds(candidate: CandidateList, gold: GoldList) -> bool:
    return bool(match_table(gold, [(candidate.lines, [()] * len(candidate.rows))]))


class _LabelledPage:
    """Its single lists need a parse of their own, which is made only for a baseline or to look for a missing list."""

    def __init__(self, read: list[Page], labelled: list[GoldList]) -> None:
        self._read, self._labelled = read, labelled
        self._unseen = labelled

    def tables(self, options: Options, lookups: Lookups) -> list[Table]:
        if options.segmenter != "auto":
            return [table for lists in self._lists for table in tables_from(lists, options, lookups).tables]
        extractions = [extract(page, options, lookups) for page in self._read]
        tables = [table for one in extractions for table in one.tables]
        rejected = {letters(rejection.first_line) for one in extractions for rejection in one.rejections}
        unseen = [one for one in self._unseen if letters(one.lines[0][:200]) not in rejected]
        self._unseen = [one for one in unseen if not any(_holds(table.candidate, one) for table in tables)]
        return tables

    def unmatched(self) -> list[GoldList]:
        return [
            one for one in self._unseen if not any(_holds(each, one) for lists in self._lists for each in lists.lists)
        ]

    @cached_property
    def _lists(self) -> list[Extraction]:
        """A baseline judges each list alone, so the many that no gold list resembles can be left out."""
        return [
            replace(parsed, lists=tuple(filter(self._is_labelled, parsed.lists)))
            for parsed in map(parse_page, self._read)
        ]

    def _is_labelled(self, candidate: CandidateList) -> bool:
        return any(_holds(candidate, one) for one in self._labelled)


def _with_total(scores: Mapping[str, Score]) -> dict[str, Figures]:
    return {name: score.figures() for name, score in {**scores, TOTAL: sum(scores.values(), Score())}.items()}

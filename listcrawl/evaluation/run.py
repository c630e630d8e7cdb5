"""Extracts the tables of a gold set's pages, and scores them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any, TypeVar

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.find import parse_page
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import CandidateList, Extraction, Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import STAGES, extract, run_stage
from listcrawl.evaluation.gold import TOTAL, GoldList, GoldPage
from listcrawl.evaluation.matching import match_table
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
        read, labelled = list(read_pages([path])), by_page[path]
        parsed = list(map(parse_page, read))
        lists = [candidate for extraction in parsed for candidate in extraction.lists]
        unmatched += [one for _, one in labelled if not any(_holds(candidate, one) for candidate in lists)]
        for segmenter in segmenters:
            chosen = replace(options, segmenter=segmenter)
            if segmenter == "auto":
                tables = [table for page in read for table in extract(page, chosen, lookups).tables]
            else:
                tables = list(_baseline_tables(parsed, [one for _, one in labelled], chosen, lookups))
            for collection, one in labelled:
                scores[segmenter][collection] += score_list(one, tables)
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


def _baseline_tables(
    parsed: Sequence[Extraction], labelled: Sequence[GoldList], options: Options, lookups: Lookups
) -> Iterator[Table]:
    for extraction in parsed:
        # A baseline judges each list alone, so the many that no gold list resembles can be left out.
        wanted = (each for each in extraction.lists if any(_holds(each, one) for one in labelled))
        extraction = replace(extraction, lists=tuple(wanted))
        for count, stage in enumerate(STAGES):
            extraction = run_stage(stage, STAGES[:count], extraction, options, lookups)
        yield from extraction.tables


def _with_total(scores: Mapping[str, Score]) -> dict[str, Figures]:
    return {name: score.figures() for name, score in {**scores, TOTAL: sum(scores.values(), Score())}.items()}

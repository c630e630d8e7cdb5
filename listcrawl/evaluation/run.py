"""Extracts the tables of a gold set's pages, and scores them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.find import parse_page
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import CandidateList, Extraction, Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import STAGES, run_stage
from listcrawl.evaluation.gold import TOTAL, GoldList
from listcrawl.evaluation.matching import match_table
from listcrawl.evaluation.measures import Figures, Score
from listcrawl.evaluation.scoring import FoundTable, score_list
from listcrawl.sources import read_pages

Gold = Mapping[str, Sequence[GoldList]]
"""The lists of each collection."""
Results = dict[str, dict[str, Figures]]
"""For each segmenter, the figures of each collection and of their total."""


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
    """Score each segmenter under the same other options. Each page is parsed once."""
    by_page = _by_page(gold, pages)
    scores = {segmenter: dict.fromkeys(gold, Score()) for segmenter in segmenters}
    unmatched = []
    for path in progress(list(by_page)):
        parsed, labelled = _parse(path), by_page[path]
        lists = [candidate for extraction in parsed for candidate in extraction.lists]
        unmatched += [one for _, one in labelled if not any(_holds(candidate, one) for candidate in lists)]
        for segmenter in segmenters:
            tables = list(_tables(parsed, [one for _, one in labelled], replace(options, segmenter=segmenter), lookups))
            for collection, one in labelled:
                scores[segmenter][collection] += score_list(one, tables)
    return Evaluation({segmenter: _with_total(each) for segmenter, each in scores.items()}, unmatched)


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


def _by_page(gold: Gold, pages: Path) -> dict[Path, list[tuple[str, GoldList]]]:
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


def _parse(path: Path) -> list[Extraction]:
    return [parse_page(page) for page in read_pages([path])]


def _holds(candidate: CandidateList, gold: GoldList) -> bool:
    return bool(match_table(gold, [(candidate.lines, [()] * len(candidate.rows))]))


def _tables(
    parsed: Sequence[Extraction], labelled: Sequence[GoldList], options: Options, lookups: Lookups
) -> Iterator[Table]:
    for extraction in parsed:
        # A baseline judges each list alone, so the many that no gold list resembles can be left out.
        if options.segmenter != "auto":
            wanted = (each for each in extraction.lists if any(_holds(each, one) for one in labelled))
            extraction = replace(extraction, lists=tuple(wanted))
        for count, stage in enumerate(STAGES):
            extraction = run_stage(stage, STAGES[:count], extraction, options, lookups)
        yield from extraction.tables


def _with_total(scores: Mapping[str, Score]) -> dict[str, Figures]:
    return {name: score.figures() for name, score in {**scores, TOTAL: sum(scores.values(), Score())}.items()}

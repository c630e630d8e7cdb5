"""Measure what each phase of ListExtract gains on joined tables, with and without an index.

    python -m benchmarks.listextract_phases             the figures in docs/baselines.md
    python -m benchmarks.listextract_phases --develop   for tuning, which never looks at ../shared/joined

`--develop` joins a fifth of the corpus's own tables, and leaves their articles' tables out of its index.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from listcrawl.baselines.listextract import OUR_READING, Settings, run_phases
from listcrawl.core.find import parse_html
from listcrawl.core.hashing import digest
from listcrawl.core.lookups import Corpus
from listcrawl.core.model import Page
from listcrawl.core.text.rows import read_row
from listcrawl.evaluation.gold import GoldList, gold_list, read_gold
from listcrawl.evaluation.measures import Score
from listcrawl.evaluation.scoring import FoundTable, score_list
from listcrawl.search.reader import Index, open_index
from listcrawl.search.writer import add_pages
from listcrawl.sources import read_pages
from training.paths import BUILD, SHARED

CORPUS_INDEX = BUILD / "corpus-index"


def corpus_index(folder: Path = CORPUS_INDEX) -> Index:
    """The index of ../shared/corpus, built if it is not there."""
    add_pages(folder, read_pages([SHARED / "corpus"]))
    return open_index(folder)


def development_index(folder: Path = BUILD / "development-index") -> Index:
    add_pages(folder, (page for page in read_pages([SHARED / "corpus"]) if not _is_held_out(page)))
    return open_index(folder)


def development_lists() -> Iterator[GoldList]:
    """The first 20 rows of each held-out table of 3 to 6 columns and short cells, joined by spaces."""
    for page in filter(_is_held_out, read_pages([SHARED / "corpus/tables.warc.gz"])):
        rows = [[read_row(cell).text for cell in row.css("td")] for row in parse_html(page).css("tr")]
        rows = [row for row in rows if any(row)][:20]
        lines = [" ".join(filter(None, row)) for row in rows]
        if len({len(row) for row in rows}) == 1 and 3 <= len(rows[0]) <= 6 and max(map(len, lines)) <= 200:
            yield gold_list({"page": page.url, "lines": lines, "rows": rows})


def score_phases(
    lists: Sequence[GoldList], corpus: Corpus | None, settings: Settings = OUR_READING
) -> dict[str, Score]:
    scores: dict[str, Score] = defaultdict(Score)
    for gold in lists:
        for phase, (cells, _) in run_phases(gold.lines, corpus, settings).items():
            rows = [[span and line[slice(*span)] for span in row] for line, row in zip(gold.lines, cells, strict=True)]
            scores[phase] += score_list(gold, [FoundTable(gold.lines, rows)])
    return scores


def _is_held_out(page: Page) -> bool:
    article, is_table, _ = (page.url or "").partition("&table=")
    return bool(is_table) and int(digest(article), 16) % 5 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--develop", action="store_true", help="score the development lists")
    if parser.parse_args().develop:
        lists, index = list(development_lists()), development_index()
    else:
        lists, index = read_gold(SHARED / "joined")["joined"], corpus_index()
    print(f"{len(lists)} lists\n\n| index | after | `cell_f` | `align_f` | `rows` |\n| --- | --- | --- | --- | --- |")
    for name, corpus in {"yes": index, "no": None}.items():
        for phase, score in score_phases(lists, corpus).items():
            figures = (f"{score.figures()[figure]:.3f}" for figure in ("cell_f", "align_f", "rows"))
            print(f"| {name} | {phase} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main()

"""What a few examples are worth on real pages: python -m benchmarks.examples gold | cards | speed

gold   The gold set's record lists, each read by the network that has not seen its fold, as `make train` leaves them.
       The user gives the fullest row, then the first wrong one, and once more.
cards  The whole pages' tables of cards, given their fullest card; beside autoscraper and mlscraper with --rivals.
speed  The processor time of a page with one example, over that of the page without.
"""

import argparse
import gzip
import json
import subprocess
import sys
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from importlib import import_module
from pathlib import Path
from statistics import quantiles
from typing import Any

import numpy as np

from listcrawl import ListcrawlError, read_lists
from listcrawl.core.examples.following import Follower
from listcrawl.core.examples.given import checked_examples
from listcrawl.core.options import Options
from listcrawl.core.recipes.sheet import Sheet
from listcrawl.core.recipes.teaching import Lesson
from listcrawl.core.segment.auto.network import Network
from listcrawl.sources import read_file
from training.labels import Label, read_labels
from training.paths import SHARED, fold_file

_ROUNDS = 3


def gold(arguments: argparse.Namespace) -> None:
    """A list is right if its table has each labelled row, with every cell as the gold set's scorer accepts it."""
    followers = {k: Follower(Network(dict(np.load(fold_file("network", k))))) for k in arguments.folds}
    by_page: dict[str, list[Label]] = defaultdict(list)
    for label in _labels("gold", arguments.folds):
        by_page[label["page"]] += [label] * (label["kind"] == "record")
    needed: dict[int, Counter[int]] = defaultdict(Counter)
    for name, labels in by_page.items():
        for page in read_file(str(SHARED / "pages" / name)) if labels else ():
            sheet = Sheet(page, Options())
            for label in labels:
                needed[label["fold"]][_examples_needed(sheet, label, followers[label["fold"]], arguments.errors)] += 1
    for name, counts in (*sorted(needed.items()), ("all", sum(needed.values(), Counter[int]()))):
        shares = [sum(counts[n] for n in range(1, most + 1)) / counts.total() for most in range(1, _ROUNDS + 1)]
        print(
            f"fold {name}: {counts.total()} lists; right with at most 1, 2, 3 examples:", *map("{:.3f}".format, shares)
        )


def _examples_needed(sheet: Sheet, label: Label, follower: Follower, errors: bool) -> int:
    """0 if three are not enough."""
    score, wanted = _tool("score"), _cells(label)
    given = [max(wanted, key=lambda cells: sum(map(bool, cells)))]
    for count in range(1, _ROUNDS + 1):
        try:
            (table,) = Lesson(sheet, checked_examples(given), follower).extraction.tables
        except ListcrawlError as error:
            print(*[label["page"], error] * errors, end="\n" * errors)
            return 0
        accepted = map(score.accepted_cells, label["lines"], label["spans"])
        wrong = [
            k for k, keys in enumerate(accepted) if not any(_is_right(row, keys, score.cell_key) for row in table.rows)
        ]
        if not wrong:
            return count
        given.append(wanted[wrong[0]])
    print(*[label["page"], wanted[wrong[0]]] * errors, end="\n" * errors)
    return 0


def _is_right(cells: list[str | None], accepted: dict[int, set[str]], key: Callable[[str], str]) -> bool:
    filled = {k: cell for k, cell in enumerate(cells) if cell}
    return filled.keys() == accepted.keys() and all(key(cell) in accepted[k] for k, cell in filled.items())


def cards(arguments: argparse.Namespace) -> None:
    """A table is whole as the whole pages' own scorer defines it."""
    tasks = list(_card_tasks(arguments.folds))
    results = {"listcrawl": [_listcrawl(path, example) for path, example, _ in tasks]}
    for rival in ("autoscraper", "mlscraper") if arguments.rivals else ():
        results[rival] = [_rival(arguments.rivals, rival, path, example) for path, example, _ in tasks]
    score = _tool("score_pages")
    for name, found in results.items():
        whole = 0
        for (_, _, page), rows in zip(tasks, found, strict=True):
            table = {"rows": rows, "lines": [" ".join(filter(None, row)) for row in rows]}
            whole += score.score_page(deepcopy(page), [table] if rows else [], arguments.errors)["whole"]
        print(f"{name:12} {whole} of {len(tasks)} tables whole: {whole / len(tasks):.2f}")


def _card_tasks(folds: list[int]) -> Iterator[tuple[Path, list[str], Label]]:
    for page in _labels("whole", folds):
        for table in page["tables"]:
            if table["form"] == "cards" and not table["optional"]:
                row = max(table["rows"], key=lambda row: len(row["cells"]))
                yield (
                    SHARED / "whole/pages" / page["page"],
                    [*row["context"], *row["cells"]],
                    {**page, "tables": [table]},
                )


def _listcrawl(path: Path, example: list[str]) -> list[list[str | None]]:
    try:
        return read_lists(path, examples=[example])[0].rows
    except ListcrawlError as error:
        print(error, file=sys.stderr)
        return []


def _rival(python: str, name: str, path: Path, example: list[str]) -> list[list[str | None]]:
    """No rows if it fails, or takes over 5 seconds of the processor."""
    task = json.dumps({"html": gzip.decompress(path.read_bytes()).decode(errors="replace"), "example": example})
    script = Path(__file__).with_name("example_rivals.py")
    done = subprocess.run([python, script, name], input=task, capture_output=True, text=True, check=False)
    return json.loads(done.stdout) if done.returncode == 0 else []


def speed(arguments: argparse.Namespace) -> None:
    labels = [one for one in _labels("gold", arguments.folds) if one["kind"] == "record"][::6]
    lists = [(SHARED / "pages" / one["page"], _cells(one)[0]) for one in labels]
    for name, tasks in (("lists", lists), ("cards", [task[:2] for task in _card_tasks(arguments.folds)])):
        pairs = [(_seconds(path), _seconds(path, examples=[example])) for path, example in tasks]
        pairs = [pair for pair in pairs if all(pair)]
        ratios = [taught / plain for plain, taught in pairs]
        deciles, total = quantiles(ratios, n=10), sum(b for _, b in pairs) / sum(a for a, _ in pairs)
        print(f"{name}: {len(pairs)} pages; in all {total:.2f}, median {deciles[4]:.2f}, ", end="")
        print(f"9 in 10 under {deciles[8]:.2f}, most {max(ratios):.2f}")


def _seconds(path: Path, **arguments: Any) -> float:
    """The better of two runs; 0 if the example is not found."""
    times = []
    for _ in range(2):
        start = time.process_time()
        try:
            read_lists(path, **arguments)
        except ListcrawlError:
            return 0
        times.append(time.process_time() - start)
    return min(times)


def _labels(folder: str, folds: list[int]) -> list[Label]:
    return [label for label in read_labels(sorted((SHARED / folder).glob("*.jsonl"))) if label["fold"] in folds]


def _cells(label: Label) -> list[list[str | None]]:
    pairs = zip(label["lines"], label["spans"], strict=True)
    return [[span and line[slice(*span)] for span in spans] for line, spans in pairs]


def _tool(name: str) -> Any:
    if (tools := str(SHARED / "tools")) not in sys.path:
        sys.path.append(tools)
    return import_module(name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    measures = {measure.__name__: measure for measure in (gold, cards, speed)}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--folds", type=int, nargs="+", default=list(range(5)))
    parser.add_argument("--rivals", metavar="PYTHON", help="an interpreter that has autoscraper and mlscraper")
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    if not (SHARED / "gold").is_dir():
        raise SystemExit(f"this needs the reference data in {SHARED}")
    warnings.simplefilter("ignore")
    measures[arguments.measure](arguments)


if __name__ == "__main__":
    main()
